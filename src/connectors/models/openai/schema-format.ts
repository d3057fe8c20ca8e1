import type { ResponseFormatJSONSchema } from "openai/resources/shared";
import { isObject, type JsonSchema, type Values } from "../../../../schemas/json.js";

const plainKeywords = new Set(["type", "description", "title", "enum", "const", "required"]);

const formats = new WeakMap<JsonSchema, ResponseFormatJSONSchema>();

/** The `response_format` for a schema: strict only where strict mode can express it. */
export function schemaFormat(schema: JsonSchema): ResponseFormatJSONSchema {
  let format = formats.get(schema);
  if (!format) {
    const strict = schema.type === "object" ? toStrict(schema) : undefined;
    format = { type: "json_schema", json_schema: { name: "answer", strict: !!strict, schema: strict ?? schema } };
    formats.set(schema, format);
  }
  return format;
}

/** The schema with its objects closed, or nothing where it has an optional field, a free-form part or a rarer keyword. */
function toStrict(schema: unknown): Values | undefined {
  if (!isObject(schema)) return undefined;
  const { properties, additionalProperties, items, anyOf, ...strict } = schema;
  if (additionalProperties || !Object.keys(strict).every((keyword) => plainKeywords.has(keyword))) return undefined;
  if (Array.isArray(anyOf)) {
    const members = anyOf.map(toStrict);
    return members.every(Boolean) && !strict.type ? { ...strict, anyOf: members } : undefined;
  }
  if (!strict.type) {
    const labels = Array.isArray(strict.enum) && strict.enum.every((label) => typeof label === "string");
    return labels ? { type: "string", ...strict } : undefined;
  }
  const types = [strict.type].flat();
  if (types.includes("array")) {
    strict.items = toStrict(items);
    if (!strict.items) return undefined;
  }
  if (types.includes("object")) {
    const required = new Set(Array.isArray(strict.required) ? strict.required : []);
    const fields = Object.entries(isObject(properties) ? properties : {}).map(([name, field]) => [
      name,
      toStrict(field),
    ]);
    if (fields.length === 0 || fields.length !== required.size) return undefined;
    if (!fields.every(([name, field]) => field && required.has(name))) return undefined;
    return { ...strict, properties: Object.fromEntries(fields), additionalProperties: false };
  }
  return strict;
}
