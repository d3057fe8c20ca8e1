import { z } from "zod";
import { toJson } from "./json-text.js";

/** Named JSON values: a chain's inputs, its outputs, a request's `vars`. */
export type Values = Record<string, unknown>;

/** A JSON Schema with no `$ref` left in it. `{}` is any value. */
export type JsonSchema = Readonly<Record<string, unknown>>;

/** Any object, as it is. A zod record would copy it, and drop a key `__proto__`. */
export const valuesSchema = z
  .custom<Values>(isObject, "must be an object")
  .meta({ type: "object", additionalProperties: {} });

export function isObject(value: unknown): value is Values {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : toJson(value ?? null);
}

/** Extends a JSON Pointer (RFC 6901). */
export function pointerTo(base: string, ...segments: PropertyKey[]): string {
  return segments.reduce<string>(
    (pointer, segment) => `${pointer}/${String(segment).replaceAll("~", "~0").replaceAll("/", "~1")}`,
    base,
  );
}
