import { accessSync, constants, createWriteStream, existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { type CaseResult, caseResultSchema } from "../../schemas/batch.js";
import { ChainyardError, messageOf } from "../../src/base/errors.js";
import { decodeText } from "../../src/base/text/decode.js";
import { faultsOf, summaryOf } from "../../src/base/text/zod-faults.js";
import { jsonRows } from "../../src/service/datasets/json-rows.js";
import { mostDepth } from "../read-arguments.js";
import { readFile } from "../read-file.js";

export function formatOf(path: string): "csv" | "jsonl" {
  return /\.csv$/i.test(path) ? "csv" : "jsonl";
}

/** Where the calls behind a file of results are kept, for a later evaluation to reuse. */
export function callsFileOf(resultsPath: string): string {
  return `${resultsPath}.calls`;
}

/** Refuses, before any call is paid for, a file that could not be written afterwards or that is one of the inputs. */
export function requireWritable(path: string | undefined, inputs: string[]): void {
  if (path === undefined) return;
  try {
    if (inputs.some((input) => resolve(input) === resolve(path))) throw new Error("it is one of the inputs");
    if (existsSync(path) && statSync(path).isDirectory()) throw new Error("it is a folder");
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (cause) {
    throw new ChainyardError("invalid_request", `${path} cannot be written: ${messageOf(cause)}.`);
  }
}

export async function writeLines(path: string, lines: AsyncIterable<string>): Promise<void> {
  await pipeline(lines, createWriteStream(path));
}

/** The results that an earlier `--out` wrote. */
export function readResults(path: string): CaseResult[] {
  const text = decodeText(readFile(path));
  try {
    return Array.from(jsonRows(text, mostDepth), ({ value, place }) => {
      const { data, error } = caseResultSchema.safeParse(value);
      if (data) return data;
      throw new Error(`At ${place}: ${summaryOf(faultsOf(caseResultSchema, value, error, ""))}`);
    });
  } catch (cause) {
    const message = `${path} is not the JSON Lines that chainyard eval --out writes. ${messageOf(cause)}`;
    throw new ChainyardError("invalid_request", message);
  }
}
