/** Rejects as soon as the signal aborts, and leaves the work to go on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener("abort", onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Runs one job at a time. Callers, told apart by their signals, take turns: a wide `map` does not hold up a chat. */
export class Turns {
  private readonly waiting = new Map<AbortSignal, (() => Promise<void>)[]>();
  private working?: Promise<void>;

  take<T>(signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    const result = new Promise<T>((resolve, reject) => {
      const jobs = this.waiting.get(signal) ?? [];
      jobs.push(async () => (signal.aborted ? reject(signal.reason) : job().then(resolve, reject)));
      this.waiting.set(signal, jobs);
    });
    this.working ??= this.work();
    return unlessAborted(result, signal);
  }

  private async work(): Promise<void> {
    // A Map's iterator reaches what is added meanwhile, so setting a caller again sends it to the back.
    for (const [signal, jobs] of this.waiting) {
      await jobs.shift()?.();
      this.waiting.delete(signal);
      if (jobs.length > 0) this.waiting.set(signal, jobs);
    }
    this.working = undefined;
  }
}
