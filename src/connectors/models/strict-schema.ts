import { isObject, type JsonSchema, type Values } from "../../../schemas/json.js";
import type { Feature } from "../../../schemas/model-settings.js";

export type Format = { type: "json_schema"; strict: boolean; schema: JsonSchema } | { type: "json_object" };

const plainKeywords = new Set(["type", "description", "title", "enum", "const", "required"]);

const formats = new WeakMap<JsonSchema, Format & { strict: boolean }>();

/** The firmest way to ask for a schema's object that the server takes. It is strict where strict mode can express it. */
export function formatOf(schema: JsonSchema | undefined, unsupported: ReadonlySet<Feature>): Format | undefined {
  if (!schema) return undefined;
  let format = formats.get(schema);
  if (!format) {
    const strict = schema.type === "object" ? toStrict(schema) : undefined;
    format = { type: "json_schema", strict: strict !== undefined, schema: strict ?? schema };
    formats.set(schema, format);
  }
  if (!unsupported.has("json_schema") && (format.strict || !unsupported.has("loose_schema"))) return format;
  return unsupported.has("json_object") ? undefined : { type: "json_object" };
}

/** Whether some part of it may be any value, or an object with fields that it does not name. */
export function hasOpenPart(schema: unknown): boolean {
  if (!isObject(schema)) return true;
  const members = schema.anyOf ?? schema.oneOf ?? schema.allOf;
  if (Array.isArray(members)) return members.some(hasOpenPart);
  if (!schema.type) return !schema.enum && !("const" in schema);
  const types = [schema.type].flat();
  if (types.includes("array") && hasOpenPart(schema.items)) return true;
  if (!types.includes("object")) return false;
  const fields = Object.values(isObject(schema.properties) ? schema.properties : {});
  return fields.length === 0 || Boolean(schema.additionalProperties) || fields.some(hasOpenPart);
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
