import type { JsonSchema } from "../../../schemas/json.js";
import { jsonSize } from "../../base/bounded/json-size.js";
import { type JsonType, jsonTypeOf, typesOf } from "../json-schema/json-types.js";
import { itemSchema } from "../json-schema/keywords.js";

export const typed: Record<JsonType, JsonSchema> = {
  string: { type: "string" },
  integer: { type: "integer" },
  number: { type: "number" },
  boolean: { type: "boolean" },
  null: { type: "null" },
  array: { type: "array" },
  object: { type: "object" },
};

/** A step may wrap what the step before it gave, twice over, so without bounds a schema could double at each. */
const bounds = { characters: 64 * 1024, depth: 48 };
const oversized = new WeakSet<JsonSchema>();

function sizeOf(schema: JsonSchema): number {
  const size = oversized.has(schema) ? Number.POSITIVE_INFINITY : jsonSize(schema, bounds);
  if (size > bounds.characters) oversized.add(schema);
  return size;
}

/** The one type that a schema allows, if it allows just one. */
export function soleType(schema: JsonSchema): JsonType | undefined {
  const types = typesOf(schema);
  return types?.length === 1 ? types[0] : undefined;
}

function bareType(schema: JsonSchema): JsonSchema {
  const type = soleType(schema);
  return type ? typed[type] : {};
}

export function scalarSchema(value: unknown): JsonSchema {
  return typed[jsonTypeOf(value)];
}

/** Arithmetic on whole numbers stays whole. */
export function wholeIfAllAre(...schemas: JsonSchema[]): JsonSchema {
  return schemas.every((schema) => soleType(schema) === "integer") ? typed.integer : typed.number;
}

export function itemsOf(list: JsonSchema): JsonSchema {
  return soleType(list) === "array" ? itemSchema(list) : {};
}

export function listOf(items: JsonSchema): JsonSchema {
  const kept = sizeOf(items) <= bounds.characters ? items : bareType(items);
  return Object.keys(kept).length === 0 ? typed.array : { type: "array", items: kept };
}

/** Its names are always kept, since they are no larger than the spec that lists them. */
export function objectOf(properties: [string, JsonSchema][]): JsonSchema {
  const required = [...new Set(properties.map(([name]) => name))];
  let room = bounds.characters * 4;
  const kept = properties.map(([name, schema]) => {
    const size = sizeOf(schema);
    if (size > room) return [name, bareType(schema)];
    room -= size;
    return [name, schema];
  });
  return { type: "object", properties: Object.fromEntries(kept), required };
}
