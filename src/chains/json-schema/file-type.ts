import type { RunFile } from "../../../schemas/file.js";
import { isObject, type JsonSchema, pointerTo } from "../../../schemas/json.js";
import { asSchema, itemSchema, keywordShapes, propertySchema } from "./keywords.js";

const text = { type: "string" };

/** A schema as written loses its `x-` keywords, so only `type: file` can set this one. */
const mark = "x-file";

/** What `type: file` stands for. Both a file as callers give it and a file as runs have it fit. */
export const aFile: JsonSchema = {
  type: "object",
  [mark]: true,
  properties: {
    file_id: { ...text, description: "The id of an upload" },
    data: { ...text, description: "In place of an id: the content, as base64" },
    name: text,
    media_type: text,
    bytes: { type: "integer", readOnly: true },
    sha256: { ...text, readOnly: true },
  },
};

export const someFiles: JsonSchema = { ...aFile, type: ["object", "array", "null"], items: aFile };

export function isFileSchema(schema: JsonSchema): boolean {
  return schema[mark] === true;
}

/** A prompt asks this of each of its fields at each run. */
const holding = new WeakMap<JsonSchema, boolean>();

export function holdsFiles(schema: JsonSchema): boolean {
  const holds = holding.get(schema) ?? (isFileSchema(schema) || hasPartWithFiles(schema));
  holding.set(schema, holds);
  return holds;
}

function hasPartWithFiles(schema: JsonSchema): boolean {
  return Object.entries(schema).some(([keyword, value]) => {
    const shape = keywordShapes.get(keyword);
    if (shape === "schema") return holdsFiles(asSchema(value));
    const parts = shape === "schemas" || shape === "namedSchemas" ? Object.values(Object(value)) : [];
    return parts.some((part) => holdsFiles(asSchema(part)));
  });
}

/** Whether it is a file as runs have it. */
export function isRunFile(value: unknown): value is RunFile {
  return isObject(value) && typeof value.sha256 === "string" && typeof value.media_type === "string";
}

/** Whether it has the fields of a file, in any of its forms, and no others. */
function looksLikeFile(value: unknown): boolean {
  if (value instanceof Uint8Array) return true;
  if (!isObject(value) || !Object.keys(value).every((key) => Object.hasOwn(asSchema(aFile.properties), key)))
    return false;
  const { file_id, data } = value;
  return typeof file_id === "string" || typeof data === "string" || data instanceof Uint8Array || isRunFile(value);
}

const deepest = 32;

/**
 * A copy of the value in which `replace` has been applied wherever the schema expects a file. Under a schema that says
 * nothing, and among alternatives, a file is known by its fields.
 */
export function mapFiles(
  value: unknown,
  schema: JsonSchema,
  pointer: string,
  replace: (given: unknown, pointer: string) => unknown,
  depth = 0,
): unknown {
  if (value === null || value === undefined) return value;
  const isOpen = schema.type === undefined;
  if (isFileSchema(schema) ? !(Array.isArray(value) && schema.items) : isOpen && looksLikeFile(value))
    return replace(value, pointer);
  const isPlain = Array.isArray(value) || (isObject(value) && !("toJSON" in value));
  if (!isPlain || depth === deepest || !(isOpen || holdsFiles(schema))) return value;
  const inside = (part: unknown, key: string | number, own: JsonSchema) =>
    isOpen || holdsFiles(own) ? mapFiles(part, own, pointerTo(pointer, key), replace, depth + 1) : part;
  if (Array.isArray(value)) {
    const tuple = Array.isArray(schema.prefixItems) ? schema.prefixItems : [];
    return value.map((item, index) =>
      inside(item, index, index in tuple ? asSchema(tuple[index]) : itemSchema(schema)),
    );
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, inside(part, key, propertySchema(schema, key))]),
  );
}

/** As `mapFiles`, for a replacement that takes time. They are made one after the other. */
export async function replaceFiles<Value>(
  value: Value,
  schema: JsonSchema,
  pointer: string,
  replace: (given: unknown, pointer: string) => Promise<unknown>,
): Promise<Value> {
  const found: [given: unknown, pointer: string][] = [];
  mapFiles(value, schema, pointer, (given, at) => found.push([given, at]));
  const replaced: unknown[] = [];
  for (const [given, at] of found) replaced.push(await replace(given, at));
  // Only files are replaced, each by another of its forms.
  return found.length === 0 ? value : (mapFiles(value, schema, pointer, () => replaced.shift()) as Value);
}
