import { untilAborted } from "../../../base/bounded/until-aborted.js";
import type { ModelCaller } from "../model.js";

/** Runs one job at a time. Callers, told apart by their signals, take turns: a wide `map` does not hold up a chat. */
export class Turns {
  private readonly waiting = new Map<AbortSignal, (() => Promise<void>)[]>();
  private working?: Promise<void>;

  take<T>(signal: AbortSignal, job: () => Promise<T>, caller?: ModelCaller): Promise<T> {
    let endWait = () => {};
    caller?.clock?.standStill(
      new Promise<void>((resolve) => {
        endWait = resolve;
      }),
    );
    const result = new Promise<T>((resolve, reject) => {
      const jobs = this.waiting.get(signal) ?? [];
      jobs.push(async () => {
        endWait();
        return signal.aborted ? reject(signal.reason) : job().then(resolve, reject);
      });
      this.waiting.set(signal, jobs);
    });
    this.working ??= this.work();
    return untilAborted(result, signal).finally(endWait);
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
