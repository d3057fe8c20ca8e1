import type { RunEvent } from "../../../schemas/event.js";
import { isObject } from "../../../schemas/json.js";
import type { Rights } from "../../../schemas/rights.js";
import type { Run, RunError } from "../../../schemas/run.js";
import { ChainyardError, hasCode, titleOf } from "../../base/errors.js";

// A key that is bound to a user is held by that user, who is shown a run's answer and nothing of how it came about.

/** Whether it is an output in which a kind tells of its own steps and calls. A spec may use the plainer names too. */
function isTrace(name: string, value: unknown): boolean {
  const [first] = Array.isArray(value) ? value : [];
  if (name === "actions") return isObject(first) && "tool" in first && "inputs" in first;
  if (name === "attempts") return isObject(first);
  return name === "api_request" || name === "choice_inputs" || name === "choice_outputs";
}

/** A spec's author writes the message of `fail` for the user. The others quote no spec, prompt or call. */
const toldCodes = new Set(["chain_failed", "cancelled", "interrupted", "budget_exceeded"]);

export function shownRun(key: Rights | undefined, run: Run): Run {
  if (key?.user === undefined) return run;
  const { outputs, error, warnings, waiting_for, feedback } = run;
  const mayApprove = key.scopes.includes("approve");
  return {
    ...run,
    outputs: outputs && Object.fromEntries(Object.entries(outputs).filter(([name, value]) => !isTrace(name, value))),
    error: error && shownFailure(error),
    warnings: warnings?.map(({ code }) => ({ code, message: "The run's trace has the details." })),
    differences: undefined,
    // The remarks may be a reviewer's.
    feedback: feedback && { score: feedback.score },
    waiting_for: waiting_for?.map((pending) =>
      pending.type === "approval" && !mayApprove
        ? { id: pending.id, type: pending.type, path: "", message: "", outputs: {} }
        : { ...pending, path: "" },
    ),
  };
}

/** Nothing, for an event that the key is not shown. */
export function shownEvent(key: Rights | undefined, event: RunEvent): RunEvent | undefined {
  if (key?.user === undefined) return event;
  if ("run" in event) return { ...event, run: shownRun(key, event.run) };
  return "text" in event ? event : undefined;
}

/** Why a run was not accepted. Only a stored spec that no longer passes its check is quoted in such an error. */
export function shownRefusal(key: Rights | undefined, error: unknown): unknown {
  if (key?.user === undefined || !hasCode(error, "invalid_chain")) return error;
  return new ChainyardError(error.code, "The chain cannot be run under the service's settings.");
}

function shownFailure({ path, ...error }: RunError): RunError {
  if (toldCodes.has(error.code)) return error;
  return { ...error, message: `${titleOf(error.code)}. ${adviceOn(error) ?? "The run's trace has the details."}` };
}

/** The user's own token is the one cause that the user can mend. */
function adviceOn({ code, message }: RunError): string | undefined {
  if (code === "missing_input" && message.startsWith("The credential ")) return message;
  const isRefusal = code === "tool_failed" && /^\S+ \S+ was answered with status 401\b/.test(message);
  return isRefusal
    ? 'An API answered with status 401. If it takes a token from "tokens", send a fresh one.'
    : undefined;
}
