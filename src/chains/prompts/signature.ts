import type { JsonSchema } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { aFile, holdsFiles } from "../json-schema/file-type.js";

export interface SignatureField {
  name: string;
  /** Left out where the signature gives no type. */
  schema: JsonSchema | undefined;
}

export interface Signature {
  inputs: SignatureField[];
  outputs: SignatureField[];
}

const scalars = new Map([
  ["str", "string"],
  ["int", "integer"],
  ["float", "number"],
  ["bool", "boolean"],
]);

const deepestList = 8;

/** Reads `question, hint -> reasoning, answer: int`, or says what is wrong with it. */
export function parseSignature(text: string): Signature | string {
  const sides = text.split("->");
  if (sides.length !== 2) return 'must have one "->" between its inputs and its outputs, as in "question -> answer".';
  const [inputs, outputs] = sides.map(parseFields);
  if (typeof inputs === "string") return inputs;
  if (typeof outputs === "string") return outputs;
  const file = outputs?.find(({ schema }) => schema && holdsFiles(schema));
  if (file) return `gives the output ${quoted(file.name)} the type file, which only an input can have.`;
  return inputs && outputs?.length ? { inputs, outputs } : 'must name at least one output after "->".';
}

function parseFields(side: string): SignatureField[] | string {
  const fields = new Map<string, SignatureField>();
  for (const part of side.trim() === "" ? [] : side.split(",")) {
    const [name = "", type, ...rest] = part.split(":").map((piece) => piece.trim());
    if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) || name === "__proto__" || rest.length > 0) {
      return `has ${quoted(part.trim())} where a field should be: a name, or "name: type".`;
    }
    if (fields.has(name)) return `names ${quoted(name)} twice on one side.`;
    const schema = type === undefined ? undefined : parseType(type, 0);
    if (type !== undefined && !schema) {
      return `gives ${quoted(name)} the type ${quoted(type)}. The types are str, int, float, bool, file and list[T].`;
    }
    fields.set(name, { name, schema });
  }
  return [...fields.values()];
}

function parseType(text: string, depth: number): JsonSchema | undefined {
  const scalar = scalars.get(text);
  if (scalar) return { type: scalar };
  if (text === "file") return aFile;
  if (depth === deepestList || !text.startsWith("list[") || !text.endsWith("]")) return undefined;
  const items = parseType(text.slice("list[".length, -1).trim(), depth + 1);
  return items && { type: "array", items };
}

function quoted(text: string): string {
  return toJson(text.slice(0, 60));
}
