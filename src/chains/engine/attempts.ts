import { setTimeout as sleep } from "node:timers/promises";
import { ChainyardError, type ErrorCode } from "../../base/errors.js";
import { again, type Context, enter } from "./context.js";
import { toRunError } from "./entry.js";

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
  return !context.streamsAnswer || context.execution.answer.retract();
}

const firstPauseMs = 100;
const longestPauseMs = 2000;

/** Tries the work up to `most` times, for as long as it fails in a way that `isWorthRetrying`. */
export async function retrying<Value>(
  context: Context,
  most: number,
  work: (context: Context) => Promise<Value>,
  isWorthRetrying: (error: ChainyardError) => boolean = () => true,
): Promise<Value> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await work(again(context, attempt));
    } catch (error) {
      if (attempt === most || !canRecover(context, error) || !isWorthRetrying(error)) throw error;
      await pauseBeforeRetry(context, error, attempt);
    }
  }
}

/** Runs the work, or else the fallback as a child step of this name, whose templates can read the `error`. */
export async function fallingBack<Value>(
  context: Context,
  work: (context: Context) => Promise<Value>,
  name: string,
  fallback: (context: Context) => Promise<Value>,
): Promise<Value> {
  try {
    return await work(context);
  } catch (failure) {
    if (!canRecover(context, failure)) throw failure;
    const { streamsAnswer, scope, path } = context;
    const error = { ...toRunError(failure), path: failure.details.path ?? path };
    return fallback(enter(context, name, "fallback", { streamsAnswer, scope: { ...scope, error } }));
  }
}

/** Gives a transient fault time to pass, after the try numbered `attempt` from 1. */
async function pauseBeforeRetry(context: Context, error: ChainyardError, attempt: number): Promise<void> {
  if (context.execution.clock.isInThePast) return;
  context.execution.observer?.stepRetried();
  if (!error.details.transient || error.code === "timeout") return;
  const backoff = firstPauseMs * 2 ** (attempt - 1) * (0.5 + Math.random() / 2);
  const pause = Math.min(longestPauseMs, error.details.retryAfterMs ?? backoff);
  await sleep(pause, undefined, { signal: context.signal }).catch(() => context.signal.throwIfAborted());
}
