import { once } from "node:events";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import { parentPort, Worker, type WorkerOptions } from "node:worker_threads";
import { Gate } from "../bounded/gate.js";
import { ChainyardError, type ErrorCode } from "../errors.js";

const idleMs = 30_000;

type Reply = { result: unknown } | { code: ErrorCode; message: string } | { bug: unknown };

export interface Thread {
  /** Sends one job. If the signal aborts first, the thread is ended. */
  ask<Result>(job: unknown, signal?: AbortSignal): Promise<Result>;
}

/** A few worker threads, started when they are needed and ended when they have been idle. Jobs take turns. */
export class ThreadPool {
  readonly #idle = new Map<Worker, NodeJS.Timeout>();
  readonly #busy = new Set<Promise<unknown>>();
  readonly #gate: Gate;

  constructor(
    /** The thread's module, under the built folder. */
    private readonly module: string,
    size: number,
    private readonly options: WorkerOptions,
  ) {
    this.#gate = new Gate(size);
  }

  /** Lends a thread for as long as `use` takes. The signal ends only the wait for one. */
  async borrow<Result>(signal: AbortSignal, use: (thread: Thread) => Promise<Result>): Promise<Result> {
    await this.#gate.enter(signal);
    const work = this.#lend(use);
    this.#busy.add(work);
    try {
      return await work;
    } finally {
      this.#busy.delete(work);
      this.#gate.leave();
    }
  }

  /** Waits for the jobs under way. */
  async close(): Promise<void> {
    while (!this.#gate.isEmpty) await Promise.allSettled([...this.#busy, setImmediate()]);
    await Promise.all([...this.#idle.keys()].map((worker) => this.#wake(worker).terminate()));
  }

  async #lend<Result>(use: (thread: Thread) => Promise<Result>): Promise<Result> {
    const rested = [...this.#idle.keys()].at(-1);
    const worker = rested ? this.#wake(rested) : this.#start();
    try {
      return await use({ ask: (job, signal) => ask(worker, job, signal) });
    } finally {
      // A thread that has ended has no id.
      if (worker.threadId !== -1) this.#rest(worker);
    }
  }

  #start(): Worker {
    const file = createRequire(import.meta.url).resolve(`#built/${this.module}`);
    const worker = new Worker(file, { execArgv: [], ...this.options });
    // A failure during a job reaches that job; one between jobs only costs the thread.
    return worker.on("error", () => this.#wake(worker));
  }

  #rest(worker: Worker): void {
    worker.unref();
    this.#idle.set(worker, setTimeout(() => this.#wake(worker).terminate(), idleMs).unref());
  }

  #wake(worker: Worker): Worker {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
    worker.ref();
    return worker;
  }
}

async function ask<Result>(worker: Worker, job: unknown, signal?: AbortSignal): Promise<Result> {
  worker.postMessage(job);
  const [reply]: Reply[] = await once(worker, "message", { signal }).catch(async (error) => {
    await worker.terminate();
    throw signal?.aborted ? signal.reason : error;
  });
  // Whoever sent the job knows what it gives.
  if (reply && "result" in reply) return reply.result as Result;
  throw reply && "code" in reply ? new ChainyardError(reply.code, reply.message) : reply?.bug;
}

/** The other side of a pool: what a thread's module calls. */
export function serveJobs<Job, Result>(
  work: (job: Job) => Result | Promise<Result>,
  buffersToMove: (result: Result) => ArrayBuffer[] = () => [],
): void {
  const reply = (message: Reply, moved?: ArrayBuffer[]) => parentPort?.postMessage(message, moved);
  parentPort?.on("message", async (job: Job) => {
    try {
      const result = await work(job);
      reply({ result }, buffersToMove(result));
    } catch (error) {
      reply(error instanceof ChainyardError ? { code: error.code, message: error.message } : { bug: error });
    }
  });
}
