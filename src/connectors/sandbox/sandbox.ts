import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError } from "../../base/errors.js";
import { type Thread, ThreadPool } from "../../base/threads/thread-pool.js";
import type { CodeJob, CodeReply } from "./code-messages.js";
import { openCommands } from "./commands.js";
import type { CommandCall, CommandResult } from "./run-program.js";

const mostThreads = 16;

export interface CodeCall {
  source: string;
  /** What the code sees as `inputs`. */
  inputs: Values;
}

/** Runs what must not run in the service itself. A deadline is `timeout`, and any other failure `tool_failed`. */
export interface Sandbox {
  /** The JavaScript's last expression as a JSON value, or else what it printed. */
  runCode(call: CodeCall, signal: AbortSignal): Promise<unknown>;
  runCommand(call: CommandCall, signal: AbortSignal): Promise<CommandResult>;
  close(): Promise<void>;
}

export function openSandbox(settings: Pick<Settings, "commands" | "limits">): Sandbox {
  const pool = new ThreadPool("src/connectors/sandbox/code-worker.js", mostThreads, {
    workerData: settings.limits,
    env: {},
    resourceLimits: { stackSizeMb: 16 },
    staysWarm: true,
  });
  const commands = openCommands(settings);
  return {
    async runCode({ source, inputs }, signal) {
      const job = { source, inputs: toJson(inputs) };
      try {
        return await pool.borrow(signal, (thread) => runOn(thread, job, settings.limits.code_ms, signal));
      } catch (cause) {
        signal.throwIfAborted();
        if (cause instanceof ChainyardError) throw cause;
        throw new ChainyardError("tool_failed", "The JavaScript sandbox stopped unexpectedly.", { cause });
      }
    },
    runCommand: commands.run,
    async close() {
      await Promise.all([
        pool.close(new ChainyardError("interrupted", "The service is shutting down.")),
        commands.close(),
      ]);
    },
  };
}

async function runOn(thread: Thread, job: CodeJob, ms: number, signal: AbortSignal): Promise<unknown> {
  const timeOut = () =>
    thread.end(new ChainyardError("timeout", `The code ran longer than limits.code_ms (${ms} ms).`));
  const deadline = setTimeout(timeOut, ms);
  const reply = await thread.ask<CodeReply>(job, signal).finally(() => clearTimeout(deadline));
  if (reply.spent) void thread.end();
  if ("failure" in reply) throw new ChainyardError("tool_failed", reply.failure);
  return fromJson(reply.json);
}
