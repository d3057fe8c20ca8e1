import type { PendingApproval, Run } from "../../schemas/run.js";
import { hasCode } from "../../src/base/errors.js";
import type { MemoryRun } from "../../src/library/memory-run.js";
import { note } from "../terminal/print.js";
import { askApproval } from "./ask-approval.js";
import type { RunDisplay } from "./run-display.js";

/**
 * Shows a run until it ends, or waits for an approval that nobody can give. `interruption` holds the run's own signal,
 * and is aborted when the process is told to stop or the person leaves.
 */
export async function followRun(
  memoryRun: MemoryRun,
  display: RunDisplay,
  interruption: AbortController,
  approve = false,
): Promise<Run> {
  const interrupt = () => interruption.abort();
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);

  const isApproved = ({ type }: PendingApproval) => approve && type === "approval";

  async function answer(approval: PendingApproval): Promise<void> {
    const terminal = { input: process.stdin, output: process.stderr, signal: interruption.signal };
    const reply = isApproved(approval) ? { id: approval.id, approved: true } : await askApproval(approval, terminal);
    if (!reply) return interrupt();
    try {
      memoryRun.answer(reply);
    } catch (error) {
      if (isApproved(approval) || !hasCode(error, "invalid_input")) throw error;
      note(error.message);
      await answer(approval);
    }
  }

  try {
    for (;;) {
      const run = await memoryRun.execute();
      display.rest(run);
      const approval = run.waiting_for?.find(({ type }) => type === "ask") ?? run.waiting_for?.[0];
      if (!approval || !(isApproved(approval) || (process.stdin.isTTY && process.stderr.isTTY))) return run;
      await answer(approval);
    }
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}
