import type { Case } from "../schemas/dataset.js";
import { nameSchema } from "../schemas/names.js";
import { ChainyardError } from "../src/base/errors.js";
import type { Runtime } from "../src/library/runtime.js";
import { type CasesFile, readRows } from "../src/service/datasets/read-rows.js";
import { casesOf } from "../src/service/datasets/row.js";
import { required, splitPair } from "./read-arguments.js";
import { readFile } from "./read-file.js";
import { note } from "./terminal/print.js";

export function casesFile(path: string): CasesFile {
  return { bytes: readFile(path), warn: (message) => note(`warning: ${path}: ${message}`) };
}

/** Gives a runtime the data sets of `--dataset name=file`. */
export async function readDatasets({ datasets, resources }: Runtime, pairs: string[]): Promise<void> {
  for (const [name, path] of pairs.map((pair) => splitPair(pair, "--dataset"))) {
    const rows = readRows(casesFile(path), resources.documents, resources.limits.json_depth);
    const cases: Case[] = [];
    try {
      for await (const placed of casesOf(rows)) cases.push(placed.case);
    } catch (error) {
      throw error instanceof ChainyardError ? new ChainyardError(error.code, `${path}: ${error.message}`) : error;
    }
    datasets.set(required(nameSchema, name, "The data set's name"), cases);
  }
}
