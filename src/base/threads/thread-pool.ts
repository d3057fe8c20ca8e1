import type { WorkerOptions } from "node:worker_threads";
import { Thread } from "./thread.js";

export { serveJobs, type Thread } from "./thread.js";

/** A queue that has not moved for this long is stuck behind slow jobs, and gets more threads. */
const patienceMs = 25;
const idleMs = 30_000;

export interface PoolOptions extends WorkerOptions {
  /** Whether the last thread stays when it is idle, so that no job waits for one to start. */
  staysWarm?: boolean;
}

interface Waiter {
  resolve(thread: Thread): void;
  reject(reason: unknown): void;
}

/** Up to `size` worker threads, started when they are needed and ended when they have been idle. Jobs take turns. */
export class ThreadPool {
  readonly #threads = new Set<Thread>();
  readonly #idle = new Map<Thread, NodeJS.Timeout>();
  readonly #waiting = new Set<Waiter>();
  readonly #loans = new Set<Promise<unknown>>();
  #starting = 0;
  #growth?: NodeJS.Timeout;
  #refusal?: Error;

  constructor(
    /** The threads' module, under the built folder. */
    private readonly module: string,
    private readonly size: number,
    private readonly options: PoolOptions = {},
  ) {}

  /** Lends a thread that is ready, for as long as `use` takes. The signal ends only the wait for one. */
  async borrow<Result>(signal: AbortSignal, use: (thread: Thread) => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    if (this.#refusal) throw this.#refusal;
    const loan = this.#take(signal).then(async (thread) => {
      try {
        return await use(thread);
      } finally {
        this.#rest(thread);
      }
    });
    this.#loans.add(loan);
    return loan.finally(() => this.#loans.delete(loan));
  }

  /** Waits for the jobs under way. Given a reason, it fails them with that instead, and all later ones. */
  async close(reason?: Error): Promise<void> {
    this.#refusal = reason;
    if (reason) this.#failWaiting(reason);
    else while (this.#loans.size > 0) await Promise.allSettled(this.#loans);
    await Promise.all([...this.#threads].map((thread) => this.#wake(thread).end(reason)));
  }

  #take(signal: AbortSignal): Promise<Thread> {
    let giveUp = () => {};
    return new Promise<Thread>((resolve, reject) => {
      const waiter = { resolve, reject };
      giveUp = () => this.#waiting.delete(waiter) && reject(signal.reason);
      signal.addEventListener("abort", giveUp);
      this.#waiting.add(waiter);
      this.#assign();
    }).finally(() => signal.removeEventListener("abort", giveUp));
  }

  #assign(): void {
    for (const waiter of this.#waiting) {
      // The one that worked last, so that the spare ones can end.
      const thread = [...this.#idle.keys()].findLast(({ hasEnded }) => !hasEnded);
      if (!thread) break;
      clearTimeout(this.#growth);
      this.#growth = undefined;
      this.#waiting.delete(waiter);
      waiter.resolve(this.#wake(thread));
    }
    if (this.#waiting.size === 0 || this.#starting > 0 || this.#threads.size >= this.size) return;
    if (this.#threads.size === 0) this.#start();
    else this.#growth ??= setTimeout(() => this.#grow(), patienceMs);
  }

  /** Doubling reaches a job behind many slow ones in a few steps, yet a lone slow job costs one more thread. */
  #grow(): void {
    this.#growth = undefined;
    const wanted = Math.min(this.#waiting.size, this.#threads.size, this.size - this.#threads.size);
    while (this.#starting < wanted && this.#threads.size < this.size) this.#start();
  }

  #start(): void {
    const thread = new Thread(this.module, this.options);
    this.#threads.add(thread);
    this.#starting += 1;
    void thread.ready
      .catch((error) => this.#failWaiting(error))
      .then(() => {
        this.#starting -= 1;
        this.#rest(thread);
      });
    thread.worker.on("exit", () => {
      this.#threads.delete(this.#wake(thread));
      this.#assign();
    });
  }

  #rest(thread: Thread): void {
    if (!thread.hasEnded) {
      const isSpare = () =>
        !this.options.staysWarm || [...this.#threads].filter(({ hasEnded }) => !hasEnded).length > 1;
      thread.worker.unref();
      this.#idle.set(thread, setTimeout(() => isSpare() && thread.end(), idleMs).unref());
    }
    this.#assign();
  }

  #wake(thread: Thread): Thread {
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
    thread.worker.ref();
    return thread;
  }

  #failWaiting(reason: unknown): void {
    for (const { reject } of this.#waiting) reject(reason);
    this.#waiting.clear();
  }
}
