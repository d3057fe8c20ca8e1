import { setTimeout as sleep } from "node:timers/promises";
import { ChainyardError } from "../../base/errors.js";
import type { LiveRun } from "./live-run.js";

const pollMs = 20;
/** The share of the shutdown's time after which runs start no call, and are stopped between unsafe ones. */
const patientShare = 0.8;
/** How long the runs that were stopped last may take to be written. After that they are left to a sweep. */
const lastWritesMs = 2000;

interface LiveRuns {
  readonly size: number;
  all(): { live: LiveRun }[];
}

/**
 * Lets runs finish for as long as is allowed. Of the rest, durable ones are handed back and others fail. A durable run
 * is handed back at its next unsafe call, since no one knows whether that would be answered in time.
 */
export async function drain(runs: LiveRuns, shutdownMs: number): Promise<void> {
  const started = Date.now();
  const reason = new ChainyardError("interrupted", "The service shut down before the run had finished.");
  while (runs.size > 0) {
    const spent = Date.now() - started;
    if (spent >= shutdownMs + lastWritesMs) {
      for (const { live } of runs.all()) live.abandon();
      return;
    }
    const isLate = spent >= shutdownMs * patientShare;
    for (const { live } of runs.all()) {
      if (isLate || live.assignment.durable) live.execution.windDown.begin(reason, isLate ? "any" : "unsafe");
      if (isLate && (spent >= shutdownMs || !live.hasUnsafeCallInFlight)) live.abort(reason);
    }
    await sleep(pollMs);
  }
}
