import { createRequire } from "node:module";
import { parentPort, Worker, type WorkerOptions } from "node:worker_threads";
import { ChainyardError, type ErrorCode } from "../errors.js";

type Reply = { result: unknown } | { code: ErrorCode; message: string } | { bug: unknown };

/** A worker thread whose module calls `serveJobs`. It does one job at a time. */
export class Thread {
  readonly worker: Worker;
  /** Settles once its module has loaded. */
  readonly ready: Promise<void>;
  #pending?: { resolve(reply: Reply): void; reject(reason: unknown): void };
  #ending?: { reason: unknown };

  /** `module` is a path under the built folder. */
  constructor(module: string, options: WorkerOptions) {
    this.worker = new Worker(createRequire(import.meta.url).resolve(`#built/${module}`), { execArgv: [], ...options });
    this.worker
      .on("message", (reply: Reply) => this.#ending || this.#pending?.resolve(reply))
      .on("error", (error) => void this.end(error))
      .on("exit", () => void this.end());
    this.ready = this.#nextResult();
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  /** Sends one job. If the signal aborts first, the thread is ended. The `moved` buffers are no longer this side's. */
  async ask<Result>(job: unknown, signal?: AbortSignal, moved?: ArrayBuffer[]): Promise<Result> {
    signal?.throwIfAborted();
    if (this.#ending) throw this.#ending.reason;
    this.worker.postMessage(job, moved);
    const stop = () => this.end(signal?.reason);
    signal?.addEventListener("abort", stop);
    try {
      return await this.#nextResult();
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  }

  /** The one stop that no code can outlast. A job under way rejects with the first reason given. */
  async end(reason: unknown = new Error("A worker thread has ended.")): Promise<void> {
    this.#ending ??= { reason };
    await this.worker.terminate();
    this.#pending?.reject(this.#ending.reason);
  }

  async #nextResult<Result>(): Promise<Result> {
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.#pending = { resolve, reject };
    });
    this.#pending = undefined;
    // Whoever sent the job knows what it gives.
    if ("result" in reply) return reply.result as Result;
    throw "code" in reply ? new ChainyardError(reply.code, reply.message) : reply.bug;
  }
}

/** The other side of a thread: what its module calls once it is ready for jobs. */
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
  reply({ result: undefined });
}
