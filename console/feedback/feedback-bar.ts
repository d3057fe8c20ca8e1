import type { Feedback } from "../../schemas/feedback.js";
import type { Run } from "../../schemas/run.js";
import { get, route, send } from "../api/request.js";
import { labelled, selectOf } from "../forms/controls.js";
import { openDialog } from "../forms/dialog.js";
import { actionButton, buttonRow } from "../view/action-button.js";
import { createOutlet, element, fill } from "../view/dom.js";
import { formatScore } from "../view/gauges.js";
import { readable } from "../view/values.js";
import { askForDataset } from "./case-dialog.js";
import { createExpectedField } from "./expected-field.js";

/** Rates a run's answer, and keeps it as a case. `known` is the feedback that it has, where the page has read the run. */
export function feedbackBar(id: string, known?: Feedback): HTMLElement {
  const [outlet, remarks] = [createOutlet(), element("p", { class: "outlet hint" })];
  // Feedback replaces the last, so each change starts from what the run has now.
  const withRun = (act: (run: Run) => unknown) => async () => act(await get<Run>(route`/runs/${id}`));
  const button = (text: string, act: (run: Run) => unknown, tone = "") =>
    actionButton(text, outlet, withRun(act), { style: `small ${tone}` });
  const good = button("Good", ({ feedback }) => save({ ...feedback, score: 1 }), "good");
  const bad = button("Bad", ({ feedback }) => save({ ...feedback, score: 0 }), "bad");

  function show({ score, comment, expected }: Partial<Feedback> = {}) {
    good.ariaPressed = String(score === 1);
    bad.ariaPressed = String(score === 0);
    const told = [
      isGraded(score) && `Scored ${formatScore(score)}`,
      comment,
      expected !== undefined && `Expected: ${readable(expected)}`,
    ].filter(Boolean);
    fill(remarks, told.length > 0 && told.join(" · "));
  }

  async function save(feedback: Feedback) {
    show(await send<Feedback>("POST", route`/runs/${id}/feedback`, feedback));
  }

  show(known);
  const buttons = buttonRow(
    good,
    bad,
    button("Comment", ({ feedback }) => askForRemarks(feedback, save)),
    button("Add to a data set", askForDataset),
  );
  return element("div", { class: "feedback", role: "group", "aria-label": "Feedback" }, buttons, remarks, outlet);
}

const isGraded = (score: number | undefined) => score !== undefined && score > 0 && score < 1;

function askForRemarks(earlier: Feedback | undefined, save: (feedback: Feedback) => Promise<void>): void {
  const scores: [string, string][] = [
    ["0", "Bad"],
    ["1", "Good"],
  ];
  if (isGraded(earlier?.score)) scores.push([String(earlier?.score), formatScore(earlier?.score)]);
  const score = selectOf(scores, String(earlier?.score));
  const comment = element("textarea", { rows: 2 }, earlier?.comment);
  const expected = createExpectedField(earlier?.expected);
  openDialog(
    "Feedback on this answer",
    "Save",
    async () => save({ score: Number(score.value), comment: comment.value || undefined, expected: expected.read() }),
    labelled("The answer is", score),
    labelled("Comment", comment),
    expected.view,
  );
}
