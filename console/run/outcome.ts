import type { Run } from "../../schemas/run.js";
import type { FollowedRun } from "../api/followed-run.js";
import type { Trouble } from "../api/service-error.js";
import { feedbackBar } from "../feedback/feedback-bar.js";
import { createOutlet, element, slot } from "../view/dom.js";
import { attempt, problemView } from "../view/problem.js";
import { approvalsOf } from "./approval.js";
import { createCitedAnswer } from "./citations.js";
import { effectsNotice } from "./effects.js";

/** What a run has to say: its text as it is written, its approvals, its error, and a way to cancel it. */
export function outcomeOf(followed: FollowedRun, { isInChat = false } = {}): HTMLElement {
  const answer = createCitedAnswer();
  const notes = createOutlet();
  const outlet = createOutlet();
  const cancelRun = () => attempt(outlet, () => followed.act("cancel"));
  const cancel = element("button", { class: "small", click: cancelRun }, "Cancel run");
  const showNotes = slot(
    notes,
    ({ error, warnings, trouble }: Pick<Run, "error" | "warnings"> & { trouble?: Trouble }) => [
      warnings?.map(({ message, path }) => element("p", { class: "notice" }, message, path && ` (at ${path})`)),
      error && problemView({ ...error, detail: error.message }),
      trouble && problemView(trouble),
    ],
  );

  const rating = createOutlet();
  const showRating = slot(rating, (isDue: boolean) => isDue && feedbackBar(followed.run.id, followed.run.feedback));

  answer.paragraph.ariaLive = "polite";
  followed.watch(() => {
    const { run, trouble, isActive } = followed;
    answer.show(followed.text, followed.steps);
    // A screen reader waits for the whole answer, and is not told each piece.
    answer.paragraph.ariaBusy = String(isActive);
    cancel.hidden = !isActive && run.status !== "waiting";
    showNotes({ error: run.error, warnings: run.warnings, trouble });
    showRating(run.status === "succeeded" || (run.status === "failed" && !isInChat));
  });
  const waits = approvalsOf(followed, isInChat);
  return element(
    "div",
    { class: "outcome" },
    effectsNotice(followed),
    answer.view,
    waits,
    notes,
    cancel,
    outlet,
    rating,
  );
}
