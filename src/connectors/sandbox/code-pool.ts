import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { fromJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";
import type { CodeJob, CodeLimits, CodeReply } from "./code-messages.js";

const mostWorkers = 16;
/** A queue that has not moved for this long is stuck behind slow calls, and gets another worker. */
const patienceMs = 25;
const idleMs = 30_000;

interface Call {
  job: CodeJob;
  resolve(value: unknown): void;
  reject(reason: unknown): void;
}

interface CodeThread {
  worker: Worker;
  state: "starting" | "idle" | Call;
  /** The call's deadline, or the end of a spare worker's idle time. */
  timer?: NodeJS.Timeout;
}

/** Worker threads that run one call each at a time. Ending the thread is the only stop that no code can outlast. */
export class CodePool {
  readonly #threads = new Set<CodeThread>();
  readonly #queue = new Set<Call>();
  #growth: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(private readonly limits: CodeLimits) {}

  async run(job: CodeJob, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    if (this.#closed) throw shuttingDown();
    let onAbort = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const call = { job, resolve, reject };
        onAbort = () => this.#cancel(call, signal.reason);
        signal.addEventListener("abort", onAbort);
        this.#queue.add(call);
        this.#assign();
      });
    } finally {
      signal.removeEventListener("abort", onAbort);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#failQueue(shuttingDown());
    await Promise.all([...this.#threads].map((thread) => this.#end(thread, shuttingDown())));
  }

  #assign(): void {
    for (const thread of this.#threads) {
      const [call] = this.#queue;
      if (call && thread.state === "idle") this.#begin(thread, call);
    }
    if (this.#queue.size === 0 || this.#threads.size >= mostWorkers) return;
    if (this.#threads.size === 0) this.#start();
    else this.#growth ??= setTimeout(() => this.#grow(), patienceMs);
  }

  #grow(): void {
    this.#growth = undefined;
    // Doubling reaches a call behind many slow ones in a few steps, yet a lone slow call costs one more worker.
    const threads = [...this.#threads];
    if (threads.some(({ state }) => state === "starting")) return;
    const wanted = Math.min(this.#queue.size, threads.length, mostWorkers - threads.length);
    for (let count = 0; count < wanted; count += 1) this.#start();
  }

  #start(): void {
    const file = createRequire(import.meta.url).resolve("#built/src/connectors/sandbox/code-worker.js");
    const resourceLimits = { stackSizeMb: 16 };
    const worker = new Worker(file, { workerData: this.limits, env: {}, execArgv: [], resourceLimits });
    const thread: CodeThread = { worker, state: "starting" };
    this.#threads.add(thread);
    worker.on("message", (reply: CodeReply) => this.#receive(thread, reply));
    worker.on("error", (cause) => {
      const error = new ChainyardError("tool_failed", "The JavaScript sandbox stopped unexpectedly.", { cause });
      if (thread.state === "starting") this.#failQueue(error);
      void this.#end(thread, error);
    });
  }

  #begin(thread: CodeThread, call: Call): void {
    clearTimeout(this.#growth);
    this.#growth = undefined;
    this.#queue.delete(call);
    thread.state = call;
    const { code_ms } = this.limits;
    clearTimeout(thread.timer);
    thread.timer = setTimeout(() => {
      void this.#end(thread, new ChainyardError("timeout", `The code ran longer than limits.code_ms (${code_ms} ms).`));
    }, code_ms);
    thread.worker.postMessage(call.job);
  }

  #receive(thread: CodeThread, reply: CodeReply): void {
    if (!this.#threads.has(thread)) return;
    const call = thread.state;
    thread.state = "idle";
    clearTimeout(thread.timer);
    // From here on, the deadline's timer is what keeps the process alive during a call.
    if (reply === "ready") thread.worker.unref();
    else if (typeof call === "object") {
      if ("json" in reply) call.resolve(fromJson(reply.json));
      else call.reject(new ChainyardError("tool_failed", reply.failure));
    }
    if (reply !== "ready" && reply.spent) {
      void this.#end(thread);
      return;
    }
    if (this.#threads.size > 1) thread.timer = setTimeout(() => this.#end(thread), idleMs).unref();
    this.#assign();
  }

  #cancel(call: Call, reason: unknown): void {
    this.#queue.delete(call);
    call.reject(reason);
    for (const thread of this.#threads) if (thread.state === call) void this.#end(thread);
  }

  #failQueue(error: ChainyardError): void {
    for (const call of this.#queue) call.reject(error);
    this.#queue.clear();
  }

  async #end(thread: CodeThread, error?: ChainyardError): Promise<void> {
    if (!this.#threads.delete(thread)) return;
    clearTimeout(thread.timer);
    if (error && typeof thread.state === "object") thread.state.reject(error);
    this.#assign();
    await thread.worker.terminate();
  }
}

function shuttingDown(): ChainyardError {
  return new ChainyardError("interrupted", "The service is shutting down.");
}
