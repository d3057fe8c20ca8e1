import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { constants } from "node:os";
import { resolve as resolvePath } from "node:path";
import type { Readable } from "node:stream";
import type { Limits } from "../../../schemas/limits.js";
import type { Command } from "../../../schemas/settings.js";
import { ChainyardError } from "../../base/errors.js";
import type { Reaper } from "./reaper.js";

export interface CommandCall {
  /** A name under `commands` in the settings. */
  command: string;
  args: string[];
  stdin: string;
}

export interface CommandResult {
  stdout: string;
  stderr: string;
  /** As a shell gives it: 128 plus the signal's number for a program that a signal ended. */
  exit_code: number;
}

/** How long the pipes may stay open after the program's end, held by a child that left its process group. */
const drainMs = 250;

/** Runs a program in a process group of its own, none of which outlives the call. */
export function runProgram(
  { argv: [program, ...first] }: Command,
  call: CommandCall,
  { folder, limits, signal, reaper }: { folder: string; limits: Limits; signal: AbortSignal; reaper: Reaper },
): Promise<CommandResult> {
  const file = program.includes("/") ? resolvePath(program) : program;
  let child: ChildProcessWithoutNullStreams;
  try {
    const options = { cwd: folder, env: { PATH: process.env.PATH }, detached: true };
    child = reaper.guard(() => spawn(file, [...first, ...call.args], options));
  } catch (error) {
    throw notStarted(call, codeOf(error));
  }

  return new Promise((resolve, reject) => {
    child.on("error", (error) => reject(notStarted(call, codeOf(error))));
    const { pid } = child;
    if (pid === undefined) return;
    let failure: unknown;
    let size = 0;

    const endGroup = () => {
      try {
        process.kill(-pid, "SIGKILL");
      } catch {
        child.kill("SIGKILL");
      }
    };
    const fail = (reason: unknown) => {
      if (failure !== undefined) return;
      failure = reason;
      endGroup();
    };
    const collect = (stream: Readable) => {
      const chunks: Buffer[] = [];
      stream.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= limits.tool_output_bytes) chunks.push(chunk);
        else
          fail(stopped("tool_failed", call, `wrote more than limits.tool_output_bytes (${limits.tool_output_bytes})`));
      });
      return () => Buffer.concat(chunks).toString();
    };
    const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
    let timer = setTimeout(() => {
      fail(stopped("timeout", call, `ran longer than limits.command_ms (${limits.command_ms} ms)`));
    }, limits.command_ms);
    const onAbort = () => fail(signal.reason);
    signal.addEventListener("abort", onAbort);

    // A program need not read its input.
    child.stdin.on("error", () => {}).end(call.stdin);
    child.on("exit", () => {
      endGroup();
      clearTimeout(timer);
      // The immediate lets a busy event loop read what is in the pipes first.
      timer = setTimeout(() => setImmediate(() => [child.stdout.destroy(), child.stderr.destroy()]), drainMs);
    });
    child.on("close", (code, ender) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      if (failure !== undefined) reject(failure);
      else
        resolve({
          stdout: stdout(),
          stderr: stderr(),
          exit_code: code ?? 128 + (ender ? constants.signals[ender] : 0),
        });
    });
  });
}

/** Only the system's code is shown, since the message holds the program's path. */
function codeOf(error: unknown): string {
  const code = error instanceof Error && "code" in error ? error.code : "no reason given";
  return code === "ENOENT"
    ? "its program was not found; check its argv in the settings"
    : `the system refused (${code})`;
}

export function notStarted({ command }: CommandCall, reason: string): ChainyardError {
  return new ChainyardError("tool_failed", `The command "${command}" was not started: ${reason}.`, {
    undelivered: true,
  });
}

function stopped(code: "timeout" | "tool_failed", { command }: CommandCall, reason: string): ChainyardError {
  return new ChainyardError(code, `The command "${command}" ${reason}, and was ended.`);
}
