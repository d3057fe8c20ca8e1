import type { Batch } from "../../schemas/batch.js";
import { exitCodes } from "../perform.js";
import { note } from "../terminal/print.js";

/** Shows its warnings, and says why a batch ended before its last case, if it did, or else what is wrong with its results. */
export function exitCodeOf(
  { status, error, warnings = [] }: Pick<Batch, "status" | "error" | "warnings">,
  complaints: string[],
): number {
  for (const { message } of warnings) note(`warning: ${message}`);
  if (status === "cancelled") return exitCodes.interrupted;
  if (status === "waiting") {
    note("Some cases wait for an approval, which only a server can take. Give the step a stand-in with --replace.");
    return exitCodes.waiting;
  }
  for (const complaint of error ? [`${error.message} [${error.code}]`] : complaints) note(`error: ${complaint}`);
  return error || complaints.length > 0 ? exitCodes.failed : exitCodes.done;
}
