import type { Run } from "../../schemas/run.js";
import type { FollowedRun } from "../api/followed-run.js";
import type { Diagram } from "../diagram/diagram.js";
import { type Child, createOutlet, element, slot } from "../view/dom.js";
import { formatRunTime, spendingOf } from "../view/format.js";
import { folded, panel, textBlock } from "../view/panel.js";
import { readable } from "../view/values.js";
import { outcomeOf } from "./outcome.js";
import { differencesView } from "./replay.js";
import { runBadge } from "./run-badge.js";
import { createWaterfall } from "./waterfall.js";

const tickMs = 100;

/** The run's status and what it spent, kept up to date. */
export function runFacts(followed: FollowedRun): HTMLElement {
  const view = element("div", { class: "facts", role: "status" });
  const show = slot(view, (run: Run) => {
    const facts = [formatRunTime(run), ...spendingOf(run.usage)];
    return [runBadge(run), !followed.isActive && facts.map((fact) => !!fact && element("span", {}, fact))];
  });
  followed.watch(() => show(followed.run));
  return view;
}

export function answerPanel(followed: FollowedRun, aside?: Child): HTMLElement {
  const outputs = createOutlet();
  const show = slot(outputs, (values: Run["outputs"]) => values && folded("Outputs", textBlock(readable(values))));
  const differences = createOutlet();
  const showDifferences = slot(differences, differencesView);
  followed.watch(() => {
    show(followed.run.outputs);
    showDifferences(followed.run.differences);
  });
  return panel("Answer", aside, element("div", { class: "body" }, differences, outcomeOf(followed), outputs));
}

/** The run's waterfall. It lights the diagram, and a chain that is picked there opens here. */
export function tracePanel(followed: FollowedRun, diagram: Diagram | undefined, aside?: Child): HTMLElement {
  const waterfall = createWaterfall();
  let shown: unknown;
  let tick: number | undefined;
  // The bars of running steps grow between events.
  const draw = () => {
    waterfall.show(followed.steps, followed.run);
    clearTimeout(tick);
    if (followed.isActive && waterfall.view.isConnected) tick = setTimeout(draw, tickMs);
  };
  followed.watch(() => {
    if (shown === followed.steps) return;
    shown = followed.steps;
    diagram?.light(followed.steps, followed.run);
    draw();
  });
  if (diagram) diagram.onPick = waterfall.reveal;
  return panel("Trace", aside, waterfall.view);
}
