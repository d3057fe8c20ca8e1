import { ChainyardError, messageOf } from "../src/base/errors.js";
import { note, printJson } from "./terminal/print.js";

export const exitCodes = { done: 0, failed: 1, usage: 2, noServer: 3, waiting: 4, interrupted: 130, noReader: 141 };

export interface OutputOptions {
  json?: boolean;
}

/** Runs a command, which gives its exit code. Whatever it throws is told in a line, never as a stack trace. */
export async function perform({ json }: OutputOptions, command: () => Promise<number>): Promise<void> {
  // Leaving through `exit` lets the temporary store be removed. A command may listen too, to wind down first.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => process.listenerCount(signal) > 1 || process.exit(exitCodes.interrupted));
  }
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => process.exit(exitCodes.noReader));

  process.exitCode = await command().catch((thrown: unknown) => {
    const error = thrown instanceof ChainyardError ? thrown : new ChainyardError("internal_error", messageOf(thrown));
    if (json) printJson({ error: { code: error.code, message: error.message, errors: error.details.errors } });
    else note(`error: ${error.message} [${error.code}]`);
    if (isServerUnusable(error)) return exitCodes.noServer;
    return error.code === "invalid_request" ? exitCodes.usage : exitCodes.failed;
  });
}

/** Whether the error is about the server or the key, so that no other file would fare better. */
export function isServerUnusable({ code, details }: ChainyardError): boolean {
  return (
    details.undelivered === true ||
    ["unauthorized", "forbidden", "rate_limited", "overloaded", "storage_unavailable"].includes(code)
  );
}
