import { buffer } from "node:stream/consumers";
import type { ZodType } from "zod";
import { isObject, type Values } from "../schemas/json.js";
import { ChainyardError, messageOf } from "../src/base/errors.js";
import { decodeText } from "../src/base/text/decode.js";
import { type ParseOptions, parseData } from "../src/base/text/parse-data.js";
import { readFile } from "./read-file.js";

/** How deep data may nest where the server's own limit is not known. */
export const mostDepth = 256;

/** The argument, if it fits the schema. */
export function required(schema: ZodType<string>, argument: string, title: string): string {
  const rule = schema.safeParse(argument).error?.issues[0]?.message;
  if (rule) throw new ChainyardError("invalid_request", `${title} "${argument}" ${rule}.`);
  return argument;
}

/** The two halves of `name=value`. */
export function splitPair(pair: string, option: string): [name: string, value: string] {
  const at = pair.indexOf("=");
  if (at < 1) throw new ChainyardError("invalid_request", `${option} takes name=value, and got "${pair}".`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

export async function readStandardInput(): Promise<string> {
  if (process.stdin.readableEnded) throw new ChainyardError("invalid_request", "Only one argument can be -.");
  return decodeText(await buffer(process.stdin));
}

/** An object that is written in place, or is in a file, or with `-` on standard input. */
export async function readObject(argument: string, option: string, maxDepth: number): Promise<Values> {
  const isInPlace = /^\s*[{[]/.test(argument);
  const text = isInPlace ? argument : argument === "-" ? await readStandardInput() : decodeText(readFile(argument));
  const value = parseArgument(text, isInPlace ? option : `${option} ${argument}`, { maxDepth });
  if (isObject(value)) return value;
  throw new ChainyardError("invalid_request", `${option} must be an object, such as {"name": "value"}.`);
}

export function parseArgument(text: string, title: string, options: ParseOptions): unknown {
  try {
    return parseData(text, options);
  } catch (cause) {
    throw new ChainyardError("invalid_request", `${title}: ${messageOf(cause)}`, { cause });
  }
}
