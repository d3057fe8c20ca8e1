import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command, Settings } from "../../../schemas/settings.js";
import { Gate } from "../../base/bounded/gate.js";
import { abortedUnsent, ChainyardError } from "../../base/errors.js";
import { Reaper } from "./reaper.js";
import { type CommandCall, type CommandResult, notStarted, runProgram } from "./run-program.js";

export const mostCommandsAtOnce = 16;

export function openCommands({ commands, limits }: Pick<Settings, "commands" | "limits">) {
  const configured = new Map(Object.entries(commands));
  const running = new Map<Promise<unknown>, AbortController>();
  const gate = new Gate(mostCommandsAtOnce);
  const reaper = new Reaper();
  let closed = false;

  async function inFreshFolder(command: Command, call: CommandCall, signal: AbortSignal): Promise<CommandResult> {
    await gate.enter(signal)?.catch(() => Promise.reject(abortedUnsent(signal)));
    let folder: string | undefined;
    try {
      folder = await mkdtemp(join(tmpdir(), "chainyard-command-"));
      if (signal.aborted) throw abortedUnsent(signal);
      return await runProgram(command, call, { folder, limits, signal, reaper });
    } finally {
      gate.leave();
      // A program can leave what cannot be removed; that must not hide its result.
      if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 2 }).catch(() => {});
    }
  }

  return {
    async run(call: CommandCall, signal: AbortSignal): Promise<CommandResult> {
      signal.throwIfAborted();
      const command = configured.get(call.command);
      if (!command) throw notStarted(call, "it is not configured");
      if (closed) throw notStarted(call, "the service is shutting down");
      if (call.args.some((argument) => argument.includes("\0"))) throw notStarted(call, "an argument holds a NUL");
      const stop = new AbortController();
      const onAbort = () => stop.abort(signal.reason);
      signal.addEventListener("abort", onAbort);
      const result = inFreshFolder(command, call, stop.signal);
      running.set(result, stop);
      try {
        return await result;
      } finally {
        running.delete(result);
        signal.removeEventListener("abort", onAbort);
      }
    },
    async close(): Promise<void> {
      closed = true;
      for (const stop of running.values())
        stop.abort(new ChainyardError("interrupted", "The service is shutting down."));
      await Promise.allSettled(running.keys());
      reaper.close();
    },
  };
}
