import { type Entry, isSettled } from "../../chains/engine/entry.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";

/**
 * Tells whether a step that has made no call of its own only went over what an earlier execution did: either its calls
 * are in the journal, or it ended, by the journal's clock, before that execution had stopped.
 */
export function retracedBy(earlier: Entry[]): (step: StepRecord) => boolean {
  const stepsWithCalls = new Set<string>();
  let stoppedAt = 0;
  for (const entry of earlier) {
    // An approval's answer came after the execution that asked for it had stopped.
    const isCall = entry.type !== "approval" && entry.type !== "interruption";
    stoppedAt = Math.max(stoppedAt, entry.started_at + (isCall ? (entry.duration_ms ?? 0) : 0));
    if (!isCall || !isSettled(entry)) continue;
    for (let at = entry.key.indexOf("/"); at >= 0; at = entry.key.indexOf("/", at + 1))
      stepsWithCalls.add(entry.key.slice(0, at));
  }
  return (step) => stepsWithCalls.has(step.key) || step.started_at + (step.duration_ms ?? 0) <= stoppedAt;
}
