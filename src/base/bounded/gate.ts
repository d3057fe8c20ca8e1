/** Lets a limited number of callers through at once, in the order they came. */
export class Gate {
  private waiting: Set<() => boolean> | undefined;
  private inside = 0;

  constructor(private readonly room: number) {}

  get isEmpty(): boolean {
    return this.inside === 0;
  }

  /** Gives nothing to wait for where there is room. The signal ends only the wait, and then there is nothing to leave. */
  enter(signal: AbortSignal): Promise<void> | undefined {
    signal.throwIfAborted();
    if (this.inside < this.room) {
      this.inside += 1;
      return undefined;
    }
    return new Promise((resolve, reject) => {
      const stopWaiting = () => {
        this.waiting?.delete(stopWaiting);
        signal.removeEventListener("abort", stopWaiting);
        if (signal.aborted) reject(signal.reason);
        else resolve();
        return !signal.aborted;
      };
      this.waiting = (this.waiting ?? new Set<() => boolean>()).add(stopWaiting);
      signal.addEventListener("abort", stopWaiting);
    });
  }

  leave(): void {
    // A waiter whose signal has aborted may not have been told yet, and would not take the place.
    for (const next of this.waiting ?? []) if (next()) return;
    this.inside -= 1;
  }
}
