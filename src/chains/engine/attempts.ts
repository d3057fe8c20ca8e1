import { setTimeout as sleep } from "node:timers/promises";
import { ChainyardError, type ErrorCode } from "../../base/errors.js";
import { again, type Context, enter, inRetryScope } from "./context.js";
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
      const inner = inRetryScope(again(context, attempt), { follows: attempt === 1 ? [] : [context.position.key] });
      const value = await work(inner);
      if (attempt > 1) warnOfUnrepeated(inner);
      return value;
    } catch (error) {
      context.execution.state.withdraw(context.position.key);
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
    context.execution.state.withdraw(context.position.key);
    const { streamsAnswer, scope, path } = context;
    const error = { ...toRunError(failure), path: failure.details.path ?? path };
    const inner = enter(context, name, "fallback", { streamsAnswer, scope: { ...scope, error } });
    return fallback(inRetryScope(inner, { follows: [context.position.key], isFallback: true }));
  }
}

/** A try may succeed on another path than the one before it, and its outputs then say nothing of what that one did. */
function warnOfUnrepeated({ execution, position, path }: Context): void {
  if (!position.retryScope || execution.unsafeCalls.unrepeated(position.retryScope).length === 0) return;
  const message =
    "An earlier try made an unsafe call that the try which succeeded did not. It may have had its effect: see the trace.";
  execution.warn({ code: "earlier_effect", message, path });
}

/** Gives a transient fault time to pass, after the try numbered `attempt` from 1. */
async function pauseBeforeRetry(context: Context, error: ChainyardError, attempt: number): Promise<void> {
  if (context.execution.clock.isInThePast) return;
  context.execution.observer?.stepRetried();
  if (!error.details.transient || error.code === "timeout") return;
  const backoff = firstPauseMs * 2 ** (attempt - 1) * (0.5 + Math.random() / 2);
  const { retryAfterMs = backoff, undelivered } = error.details;
  // A status in `retry_status` is waited out in full, unless the deadline would come first.
  const isTurnedAway = error.code === "tool_failed" && undelivered && error.details.retryAfterMs !== undefined;
  const leftMs = Math.min(context.deadline - Date.now(), context.execution.runClock.leftMs);
  if (isTurnedAway && retryAfterMs > leftMs) throw error;
  const pause = isTurnedAway ? retryAfterMs : Math.min(longestPauseMs, retryAfterMs);
  await sleep(pause, undefined, { signal: context.signal }).catch(() => context.signal.throwIfAborted());
}
