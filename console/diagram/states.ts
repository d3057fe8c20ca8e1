import type { Step } from "../../schemas/step.js";
import { countPlans, hasFinishedPlanning, isJudging } from "../api/model-calls.js";

// A chain's own state has its pointer as its key. These are the keys of its other states.

/** The chain together with its fallback. */
export const withFallback = (pointer: string) => `whole:${pointer}`;
/** What the chain does first, where it has a closing too. */
export const opening = (pointer: string) => `opening:${pointer}`;
/** What the chain does last, after its children. */
export const closing = (pointer: string) => `closing:${pointer}`;

/** How far a run has come with each part of its spec. Of several rounds or items, the one that says most counts. */
export function statesOf(steps: Step[]): Map<string, string> {
  const states = new Map<string, string>();
  const unfinishedBelow = new Set<string>();
  const telling = new Map<string, Step>();
  for (const step of steps) {
    const { pointer, status } = step;
    if (pointer === undefined) continue;
    if (status !== "succeeded" || !/running|waiting/.test(telling.get(pointer)?.status ?? ""))
      telling.set(pointer, step);
    if (status === "succeeded") continue;
    for (let end = pointer.indexOf("/"); end >= 0; end = pointer.indexOf("/", end + 1)) {
      unfinishedBelow.add(`${status}:${pointer.slice(0, end)}`);
    }
  }
  for (const [pointer, step] of telling) {
    const status = telling.has(`${pointer}/fallback`) ? "failed" : step.status;
    // A chain that only holds the step which runs, waits or failed has been passed through.
    const isPassed = !telling.has(`${pointer}/fallback`) && unfinishedBelow.has(`${status}:${pointer}`);
    const own = isPassed ? "entered" : status;
    const isClosing = hasComeToClosing(step, own, telling.has(`${pointer}/candidates/0`));
    states.set(withFallback(pointer), step.status);
    states.set(pointer, own);
    states.set(opening(pointer), isClosing ? "succeeded" : own);
    if (isClosing) states.set(closing(pointer), status);
    if (step.outputs?.stop_reason === "max_planner_execute_retries") states.set(opening(pointer), "failed");
  }
  return states;
}

function hasComeToClosing(step: Step, status: string, hasCandidates: boolean): boolean {
  if (step.type === "orchestrator")
    return countPlans(step) < step.calls.length || (status === "failed" && hasFinishedPlanning(step));
  return status === "succeeded" || (step.type === "comparison" && isJudging(step, hasCandidates));
}
