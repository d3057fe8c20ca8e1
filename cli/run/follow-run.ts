import type { PendingApproval, Run } from "../../schemas/run.js";
import { hasCode } from "../../src/base/errors.js";
import { patientClient } from "../../src/service/runs/client.js";
import type { Runs } from "../../src/service/runs/runs.js";
import type { Started } from "../../src/service/runs/start-run.js";
import { note } from "../terminal/print.js";
import { askApproval } from "./ask-approval.js";
import type { RunDisplay } from "./run-display.js";

/** Shows a run until it ends, or waits for an approval that nobody can give. A signal cancels it. */
export async function followRun(runs: Runs, started: Started, display: RunDisplay, approve = false): Promise<Run> {
  const { namespace } = started;
  const { id } = started.run;
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  // A run that has just ended by itself can no longer be cancelled, and needs no word.
  const cancel = () => runs.cancel(namespace, id).catch(() => runs.get(namespace, id));
  interrupted.signal.addEventListener("abort", cancel);
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);

  async function answer(approval: PendingApproval): Promise<unknown> {
    const terminal = { input: process.stdin, output: process.stderr, signal: interrupted.signal };
    const reply = approve ? { id: approval.id, approved: true } : await askApproval(approval, terminal);
    if (!reply) return cancel();
    return runs.resume(namespace, id, reply, undefined).catch((error: unknown) => {
      if (approve || !hasCode(error, "invalid_input")) throw error;
      note(error.message);
      return answer(approval);
    });
  }

  try {
    for (let following = started; ; following = { namespace, run: await runs.get(namespace, id) }) {
      await runs.stream(following, display.take, patientClient);
      const run = await runs.get(namespace, id);
      display.rest(run);
      const approval = run.status === "waiting" ? run.waiting_for?.[0] : undefined;
      if (!approval || !(approve || (process.stdin.isTTY && process.stderr.isTTY))) return run;
      await answer(approval);
    }
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
