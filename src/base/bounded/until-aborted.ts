/** Waits for work until the signal aborts. The work itself goes on, as it must where others share it. */
export function untilAborted<Value>(
  work: Promise<Value>,
  signal: AbortSignal,
  errorOf = (aborted: AbortSignal): unknown => aborted.reason,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(errorOf(signal));
    if (signal.aborted) onAbort();
    else signal.addEventListener("abort", onAbort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}
