import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isObject, type JsonSchema, type Values } from "../../schemas/json.js";
import { ChainyardError, messageOf } from "../base/errors.js";
import type { CheckedChain } from "../chains/compiler/chain.js";
import { holdsFiles, mapFiles, replaceFiles } from "../chains/json-schema/file-type.js";
import { caseOf, type Row } from "../service/datasets/row.js";
import { typedCase } from "../service/datasets/typed-case.js";

/** A file that a program gives where a chain expects one. */
export interface LocalFile {
  name?: string;
  media_type?: string;
  data: Uint8Array;
}

export async function loadFile(path: string | URL): Promise<LocalFile> {
  const located = path instanceof URL ? fileURLToPath(path) : path;
  const data = await readFile(located).catch((cause: unknown) => {
    throw new ChainyardError("invalid_request", `${located} cannot be read: ${messageOf(cause)}`, { cause });
  });
  return { name: basename(located), data };
}

/** Loads each text that stands where the schema expects a file. Only for values that the machine's own user wrote. */
export function loadPaths<Value>(value: Value, schema: JsonSchema, folder: string): Promise<Value> {
  return replaceFiles(value, schema, "", async (given) =>
    typeof given === "string" ? loadFile(resolve(folder, given.trim())) : given,
  );
}

/** The value with the bytes of each file as base64, so that it can be written as JSON. */
export function withBase64<Value>(value: Value): Value {
  const encoded = mapFiles(value, {}, "", (file) => {
    const fields = file instanceof Uint8Array || !isObject(file) ? { data: file } : file;
    return fields.data instanceof Uint8Array ? { ...fields, data: Buffer.from(fields.data).toString("base64") } : file;
  });
  // Base64 is the other form of a file's data.
  return encoded as Value;
}

/** The rows of cases, with the files that they name by a path from `folder`. */
export async function* withCaseFiles(
  rows: Iterable<Row> | AsyncIterable<Row>,
  chain: CheckedChain,
  folder: string,
): AsyncGenerator<Row> {
  const names = chain.inputNames.filter((name) => holdsFiles(chain.requirements.get(name)?.schema ?? {}));
  if (names.length === 0) return yield* rows;
  let number = 0;
  for await (const row of rows) {
    const written = caseOf(row, ++number);
    const { inputs } = typedCase(written, chain);
    const paths: Values = Object.fromEntries(names.flatMap((name) => (name in inputs ? [[name, inputs[name]]] : [])));
    const loaded = await loadPaths(paths, chain.inputSchema, folder).catch((error: unknown) => {
      throw new ChainyardError("invalid_request", `In the case at ${row.place}: ${messageOf(error)}`);
    });
    yield { ...row, value: { ...written, inputs: { ...written.inputs, ...withBase64(loaded) } } };
  }
}
