import { setMaxListeners } from "node:events";
import { ChainyardError } from "../errors.js";
import { type Context, nextEffectKey } from "./context.js";
import { recall } from "./effect.js";
import { recordError } from "./entry.js";

/**
 * Runs work that `interrupt` can end early. What ends it first is a matter of timing, so that is journalled, and a
 * later execution fails the same way without starting the work.
 */
export async function interruptible<Value>(
  context: Context,
  work: (context: Context, interrupt: (error: ChainyardError) => void) => Promise<Value>,
): Promise<Value> {
  const { journal } = context.execution;
  const key = nextEffectKey(context);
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
  try {
    const value = await work({ ...context, signal }, interrupt);
    signal.throwIfAborted();
    return value;
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    context.signal.removeEventListener("abort", passOn);
  }
}

export function withDeadline<Value>(
  context: Context,
  timeoutMs: number,
  work: (context: Context) => Promise<Value>,
): Promise<Value> {
  return interruptible(context, async (inner, interrupt) => {
    const expire = () => {
      const message = `The step did not finish within its timeout_ms (${timeoutMs}).`;
      interrupt(new ChainyardError("timeout", message, { path: context.path, transient: true }));
    };
    const timer = setTimeout(expire, timeoutMs);
    try {
      return await work({ ...inner, deadline: Math.min(inner.deadline, Date.now() + timeoutMs) });
    } finally {
      clearTimeout(timer);
    }
  });
}
