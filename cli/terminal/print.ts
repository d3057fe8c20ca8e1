import { toJson } from "../../schemas/json-text.js";

/** Control characters in a file's name or a model's text must not drive the terminal. */
export function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

/** A line of the result. */
export function say(line: string): void {
  process.stdout.write(`${harmless(line)}\n`);
}

/** A line about the work, which stays out of a pipe. */
export function note(line: string): void {
  process.stderr.write(`${harmless(line)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${toJson(value, null, 2)}\n`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
