import type { Call, Step } from "../../schemas/step.js";
import { listOf, valuesOf } from "../view/values.js";

/** How many of an orchestrator's own calls are its planner's. Those that follow them are for its response. */
export function countPlans({ calls, status }: Step): number {
  const plans = calls.findLastIndex(isPlan) + 1;
  // A `tree_of_thought` first weighs its options, in a call that looks like any other.
  return plans === 0 && status !== "succeeded" && !calls.some(offersTools) ? Math.min(1, calls.length) : plans;
}

/** A written plan has a schema. A native planner is offered tools, and its reply that calls none is the response. */
function isPlan(call: Call): boolean {
  const { schema, tool_choice } = valuesOf(call.request);
  if (schema !== undefined) return true;
  const callsTools = listOf(valuesOf(call.reply).parts).some((part) => valuesOf(part).type === "tool_call");
  return offersTools(call) && tool_choice !== "none" && (call.reply === undefined || callsTools);
}

const offersTools = ({ request }: Call) => valuesOf(request).tools !== undefined;

/** Whether a comparison has come to the call that judges its attempts, and has no answer from that. */
export function isJudging({ calls }: Step, hasCandidates: boolean): boolean {
  const [last, ...attempts] = calls.toReversed();
  if (!last || last.reply !== undefined) return false;
  const endedBefore = ({ started_at, duration_ms = Infinity }: Call) =>
    Date.parse(started_at) + duration_ms <= Date.parse(last.started_at);
  return hasCandidates || (attempts.some(({ reply }) => reply !== undefined) && attempts.every(endedBefore));
}

/** Whether its planner's last word was that nothing is left to do. A response may then fail before any call is made. */
export function hasFinishedPlanning({ calls }: Step): boolean {
  return /"actions"\s*:\s*\[\s*\]|"done"\s*:\s*true/.test(String(valuesOf(calls.at(-1)?.reply).text));
}
