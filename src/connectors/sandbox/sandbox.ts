import type { Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Settings } from "../../../schemas/settings.js";
import { CodePool } from "./code-pool.js";
import { openCommands } from "./commands.js";
import type { CommandCall, CommandResult } from "./run-program.js";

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
  const pool = new CodePool(settings.limits);
  const commands = openCommands(settings);
  return {
    runCode: ({ source, inputs }, signal) => pool.run({ source, inputs: toJson(inputs) }, signal),
    runCommand: commands.run,
    async close() {
      await Promise.all([pool.close(), commands.close()]);
    },
  };
}
