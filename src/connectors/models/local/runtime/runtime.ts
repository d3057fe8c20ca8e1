import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import type { Logger } from "pino";
import { ChainyardError } from "../../../../base/errors.js";
import type { FromRuntime, Job, Results, ToRuntime } from "./messages.js";

interface Call {
  onText?(text: string): void;
  resolve(result: Results[Job["type"]]): void;
  reject(error: unknown): void;
}

/**
 * llama.cpp, in a child process that starts at the first job. Loading and tokenizing would hold the event loop for
 * seconds, and a thread would not do: llama.cpp aborts its whole process over a damaged file or a lack of memory.
 */
export class Runtime {
  private child?: ChildProcess;
  private readonly calls = new Map<number, Call>();
  private nextId = 0;

  constructor(
    private readonly threads: number | undefined,
    private readonly log: Logger,
  ) {}

  /** The signal stops the job, and this settles once it has stopped, so that the model is free again. */
  async run<J extends Job>(job: J, signal: AbortSignal, onText?: Call["onText"]): Promise<Results[J["type"]]> {
    signal.throwIfAborted();
    const child = this.child ?? this.start();
    const id = this.nextId++;
    // A message can fail only when the process has ended, and that rejects the call.
    const send = (message: ToRuntime) => child.send(message, () => {});
    const stop = () => send({ id });
    signal.addEventListener("abort", stop);
    child.channel?.ref();
    child.ref();
    try {
      const result = await new Promise((resolve, reject) => {
        this.calls.set(id, { onText, resolve, reject });
        send({ id, job });
      });
      // The job's type decides its result's.
      return result as Results[J["type"]];
    } finally {
      signal.removeEventListener("abort", stop);
      this.calls.delete(id);
      if (this.calls.size === 0 && !child.killed) {
        child.channel?.unref();
        child.unref();
      }
    }
  }

  async close(): Promise<void> {
    const { child } = this;
    child?.ref();
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  private start(): ChildProcess {
    const main = createRequire(import.meta.url).resolve("#built/src/connectors/models/local/runtime/main.js");
    const child = fork(main, [String(this.threads ?? "")], {
      execArgv: [],
      // Each context at work takes one of libuv's threads, of which there are four by default.
      env: { ...process.env, UV_THREADPOOL_SIZE: "16" },
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const ended = (how: string) => {
      if (this.child !== child) return;
      this.child = undefined;
      const message = `llama.cpp stopped (${how}). The model's file may be damaged, or memory may have run out.`;
      for (const { reject } of this.calls.values())
        reject(new ChainyardError("model_failed", message, { transient: true }));
    };
    child.on("message", (message: FromRuntime) => this.receive(message));
    child
      .on("exit", (code, signal) => ended(signal ?? `exit code ${code}`))
      .on("error", ({ message }) => ended(message));
    this.child = child;
    return child;
  }

  private receive(message: FromRuntime): void {
    const call = "id" in message ? this.calls.get(message.id) : undefined;
    if ("warning" in message) this.log.warn(message.warning);
    else if ("text" in message) call?.onText?.(message.text);
    else if ("result" in message) call?.resolve(message.result);
    else call?.reject(new ChainyardError(message.code, message.message));
  }
}
