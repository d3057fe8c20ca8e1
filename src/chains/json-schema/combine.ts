import type { JsonSchema } from "../../../schemas/json.js";
import { JsonSet } from "../../base/bounded/json-equality.js";
import { Work } from "../../base/bounded/work.js";
import { isFileSchema } from "./file-type.js";
import { allowsType, type JsonType, jsonTypeOf, listedValues, quote, quoteSome, typesOf } from "./json-types.js";
import { asSchema, itemSchema, listAt } from "./keywords.js";
import { sameSchema } from "./same-schema.js";

export { fitsWithin } from "./fits-within.js";
export { sameSchema } from "./same-schema.js";

/** A small schema that every value of any of these fits. */
export function eitherSchema(schemas: JsonSchema[]): JsonSchema {
  const [first = {}] = schemas;
  if (schemas.every((schema) => sameSchema(first, schema))) return first;
  const types = new Set<JsonType>();
  for (const schema of new Set(schemas)) {
    const own = typesOf(schema);
    if (!own) return {};
    for (const type of own) types.add(type);
  }
  if (types.has("number")) types.delete("integer");
  return types.size === 1 ? { type: [...types][0] } : {};
}

/** True only when no value can fit both, judged by `type`, `enum` and `const`. */
export function areDisjoint(a: JsonSchema, b: JsonSchema): boolean {
  const [typesOfA, typesOfB] = [typesOf(a), typesOf(b)];
  if (!typesOfA || !typesOfB) return false;
  const [valuesOfA, valuesOfB] = [listedValues(a), listedValues(b)];
  if (!valuesOfA && !valuesOfB) {
    return !typesOfA.some((type) => allowsType(typesOfB, type)) && !typesOfB.some((type) => allowsType(typesOfA, type));
  }
  const typed = (value: unknown) => allowsType(typesOfA, jsonTypeOf(value)) && allowsType(typesOfB, jsonTypeOf(value));
  const candidates = (valuesOfA ?? valuesOfB ?? []).filter(typed);
  if (!valuesOfA || !valuesOfB) return candidates.length === 0;
  const others = new JsonSet();
  for (const value of valuesOfB) others.add(value, new Work());
  return !candidates.some((value) => others.has(value, new Work()));
}

/** A short phrase for a message or a prompt: `integer`, `list of string`, `one of "a", "b"`. */
export function describeSchema(schema: JsonSchema): string {
  return describe(schema, 3);
}

function describe(schema: JsonSchema, levels: number): string {
  if (isFileSchema(schema)) return "file";
  const values = listedValues(schema);
  if (values) return values.length === 1 ? quote(values[0]) : `one of ${quoteSome(values)}`;
  const types = typesOf(schema);
  if (types) return types.map((type) => (type === "array" ? describeList(schema, levels) : type)).join(" or ");
  const parts = listAt(schema, schema.anyOf ? "anyOf" : "oneOf");
  if (levels === 0 || parts.length === 0 || parts.length > 4) return "any value";
  return [...new Set(parts.map((part) => describe(asSchema(part), levels - 1)))].join(" or ");
}

function describeList(schema: JsonSchema, levels: number): string {
  const items = levels > 0 ? describe(itemSchema(schema), levels - 1) : "any value";
  if (items === "any value") return "list";
  return items.includes(" or ") ? `list of (${items})` : `list of ${items}`;
}
