import { setTimeout as sleep } from "node:timers/promises";
import { ChainyardError, type ErrorCode } from "../../base/errors.js";
import type { Context } from "./context.js";

const final: ReadonlySet<ErrorCode> = new Set([
  "cancelled",
  "budget_exceeded",
  "rejected",
  "replay_diverged",
  "interrupted",
  "storage_unavailable",
  "internal_error",
]);

/**
 * Whether a retry, a fallback or a planner may deal with this failure. If so, whatever the failed work wrote of the
 * answer has been withdrawn; text that has reached the caller cannot be, and makes the failure final.
 */
export function canRecover(context: Context, error: unknown): error is ChainyardError {
  if (!(error instanceof ChainyardError) || final.has(error.code) || context.signal.aborted) return false;
  return !context.streamsAnswer || context.execution.progress.retract();
}

const firstPauseMs = 100;
const longestPauseMs = 2000;

/** Gives a passing fault time to pass, after the try numbered `attempt` from 1. */
export async function pauseBeforeRetry(context: Context, error: ChainyardError, attempt: number): Promise<void> {
  if (context.execution.progress.isRecalling) return;
  context.execution.observer.stepRetried();
  if (!error.details.transient || error.code === "timeout") return;
  const backoff = firstPauseMs * 2 ** (attempt - 1) * (0.5 + Math.random() / 2);
  const pause = Math.min(longestPauseMs, error.details.retryAfterMs ?? backoff);
  await sleep(pause, undefined, { signal: context.signal }).catch(() => context.signal.throwIfAborted());
}
