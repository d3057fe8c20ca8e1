import { setMaxListeners } from "node:events";
import { ChainyardError, toChainyardError } from "../../base/errors.js";
import type { Context } from "./context.js";
import { recall } from "./effect.js";
import { type Interruption, isServiceFault, recordError } from "./entry.js";
import { nextEffectKey } from "./position.js";
import { Waiting } from "./waiting.js";

const inTime = "in time";

/**
 * Runs work that `interrupt` can end early. What ends it first is a matter of timing, so that is journalled, and a
 * later execution fails the same way without starting the work.
 */
export async function interruptible<Value>(
  context: Context,
  work: (context: Context, interrupt: (error: ChainyardError) => void) => Promise<Value>,
): Promise<Value> {
  const { journal, recording } = context.execution;
  const key = nextEffectKey(context.position);
  const known = journal.get(key);
  if (known) return recall(context, known);

  context.signal.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  const passOn = () => controller.abort(context.signal.reason);
  const interrupt = (error: ChainyardError) => {
    if (signal.aborted) return;
    journal.add({ key, type: "interruption", error: recordError(error), started_at: Date.now() });
    controller.abort(error);
  };

  context.signal.addEventListener("abort", passOn);
  const stopFollowing = recording?.follow(key, context.position.key, interrupt);
  try {
    const value = await work({ ...context, signal }, interrupt);
    signal.throwIfAborted();
    return value;
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    context.signal.removeEventListener("abort", passOn);
    stopFollowing?.();
  }
}

/**
 * Runs work under a deadline, whose clock is journalled. It stands still while the run waits for a person, and work
 * that has once ended in time cannot be late when a later execution reads it from the journal.
 */
export function withDeadline<Value>(
  context: Context,
  timeoutMs: number,
  work: (context: Context) => Promise<Value>,
): Promise<Value> {
  const { journal } = context.execution;
  const key = nextEffectKey(context.position);
  const earlier = journal.get(key);
  const countsFrom = Date.now() - (earlier?.duration_ms ?? 0);
  const stopClock = (reply: Interruption["reply"]) =>
    journal.add({ key, type: "interruption", reply, started_at: Date.now(), duration_ms: Date.now() - countsFrom });

  return interruptible(context, async (inner, interrupt) => {
    if (earlier?.reply === inTime) return work(inner);
    const expire = () => {
      const message = `The step did not finish within its timeout_ms (${timeoutMs}).`;
      interrupt(new ChainyardError("timeout", message, { path: context.path, transient: true }));
    };
    const timer = setTimeout(expire, Math.max(0, countsFrom + timeoutMs - Date.now()));
    try {
      const value = await work({ ...inner, deadline: Math.min(inner.deadline, countsFrom + timeoutMs) });
      stopClock(inTime);
      return value;
    } catch (thrown) {
      const goesOn = thrown instanceof Waiting || inner.signal.aborted || isServiceFault(toChainyardError(thrown));
      stopClock(goesOn ? undefined : inTime);
      throw thrown;
    } finally {
      clearTimeout(timer);
    }
  });
}
