import type { Cluster } from "../store/cluster.js";
import type { Client } from "./client.js";

/** Signals are at best effort, so no one waits for one longer than this before reading the row again. */
const longestWaitMs = 2000;

/** Wakes those who wait for a run's row to change, here and on the other replicas. */
export class Changes {
  private readonly waiting = new Map<string, Set<() => void>>();

  constructor(private readonly cluster: Cluster) {
    cluster.listen({
      signalled: (signal, runId) => signal === "changed" && this.wake(runId),
      reconnected: () => this.wakeAll(),
    });
  }

  announce(runId: string): void {
    this.wake(runId);
    this.cluster.signal("changed", runId);
  }

  wakeAll(): void {
    for (const runId of [...this.waiting.keys()]) this.wake(runId);
  }

  /**
   * Looks at a run now and after each change, until `look` gives a value. It gives nothing if the client leaves or
   * the deadline passes first. A change during a look is not missed.
   */
  async until<Value>(
    runId: string,
    client: Client,
    deadline: number,
    look: () => Promise<Value | undefined>,
  ): Promise<Value | undefined> {
    let changed = false;
    let resume = () => {};
    const wake = () => {
      changed = true;
      resume();
    };
    const wakers = this.waiting.get(runId) ?? new Set();
    this.waiting.set(runId, wakers.add(wake));
    const stopWatchingClient = client.onGone(wake);
    try {
      for (;;) {
        changed = false;
        const value = await look();
        if (value !== undefined || client.gone || Date.now() >= deadline) return value;
        if (changed) continue;
        const timer = setTimeout(wake, Math.min(longestWaitMs, deadline - Date.now()));
        await new Promise<void>((resolve) => {
          resume = resolve;
        });
        clearTimeout(timer);
      }
    } finally {
      stopWatchingClient();
      wakers.delete(wake);
      if (wakers.size === 0) this.waiting.delete(runId);
    }
  }

  private wake(runId: string): void {
    for (const wake of this.waiting.get(runId) ?? []) wake();
  }
}
