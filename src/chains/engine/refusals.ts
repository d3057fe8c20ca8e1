import { ChainyardError } from "../../base/errors.js";
import type { Context } from "./context.js";
import { type Entry, recordError } from "./entry.js";

/** The refusal is journalled, since a later execution could find the earlier call made up for, and let this one through. */
export function refuseSecondCall(context: Context, { key, started_at }: Entry): ChainyardError {
  const error = new ChainyardError(
    "request_not_allowed",
    "An earlier try made an unsafe call that may have had its effect, and this try would make a different one in its " +
      "place. Make the same call again, retry only the steps after it, or set `idempotent: true` if a second call does no harm.",
  );
  context.execution.journal.add({ key, type: "interruption", error: recordError(error), started_at });
  return error;
}

/** This ends the whole run, since a fallback that hid the refusal would be scored in the chain's place. */
export function refuseEffect({ execution, path }: Context): never {
  const message =
    "This batch makes no call that may change something. Give the step a stand-in with replace, or set allow_effects. " +
    "An http, command or mcp step that changes nothing can say so with `read_only: true`.";
  const refusal = new ChainyardError("request_not_allowed", message, { path, needs: "allow_effects" });
  execution.abort(refusal);
  throw refusal;
}
