import { isObject, type JsonSchema } from "../../../schemas/json.js";
import { isNumeric, toJson } from "../../../schemas/json-text.js";

export const jsonTypes = ["string", "integer", "number", "boolean", "null", "array", "object"] as const;
export type JsonType = (typeof jsonTypes)[number];

export const typePhrases: Record<JsonType, string> = {
  string: "a string",
  integer: "an integer",
  number: "a number",
  boolean: "true or false",
  null: "null",
  array: "a list",
  object: "an object",
};

export function isJsonType(name: unknown): name is JsonType {
  return jsonTypes.some((type) => type === name);
}

/** The narrowest type of a value. */
export function jsonTypeOf(value: unknown): JsonType {
  if (typeof value === "string") return "string";
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "number";
  if (typeof value === "bigint") return "integer";
  if (typeof value === "boolean") return "boolean";
  if (Array.isArray(value)) return "array";
  return isObject(value) ? "object" : "null";
}

/** The only values that a schema allows, if it lists them. */
export function listedValues(schema: JsonSchema): readonly unknown[] | undefined {
  if (Object.hasOwn(schema, "const")) return [schema.const];
  return Array.isArray(schema.enum) ? schema.enum : undefined;
}

/** An enum may be long, and is asked about for each placeholder that reads it. */
const typesOfValues = new WeakMap<readonly unknown[], JsonType[]>();

/** The types that `type`, or else `enum` or `const`, leaves open. Nothing means that they say nothing. */
export function typesOf(schema: JsonSchema): readonly JsonType[] | undefined {
  if (schema.type !== undefined) return [schema.type].flat().filter(isJsonType);
  const values = listedValues(schema);
  if (!values) return undefined;
  const types = typesOfValues.get(values) ?? [...new Set(values.map(jsonTypeOf))];
  typesOfValues.set(values, types);
  return types;
}

export function allowsType(types: readonly JsonType[], type: JsonType): boolean {
  return types.includes(type) || (type === "integer" && types.includes("number"));
}

/** A value in a few words, for a message: `the string "x"`, `a list`. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return `the string ${quote(value)}`;
  if (isNumeric(value)) return `the number ${shorten(String(value))}`;
  return typeof value === "boolean" ? String(value) : typePhrases[jsonTypeOf(value)];
}

/** A value as JSON, cut to fit in a message. */
export function quote(value: unknown): string {
  if (typeof value === "string") return toJson(shorten(value));
  return shorten(toJson(value ?? null));
}

export function quoteSome(values: readonly unknown[]): string {
  const shown = values.slice(0, 12).map(quote).join(", ");
  return values.length > 12 ? `${shown} and ${values.length - 12} more` : shown;
}

export function shorten(text: string, longest = 60): string {
  return text.length > longest ? `${text.slice(0, longest).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
