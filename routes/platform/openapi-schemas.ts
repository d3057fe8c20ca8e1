import { type core, globalRegistry, type ZodType, z } from "zod";
import { isObject, type Values } from "../../schemas/json.js";
import { fromJson, toJson } from "../../schemas/json-text.js";

const componentPath = "#/components/schemas/";

export interface ConvertedSchemas {
  /** Each schema that was given, in OpenAPI 3.0's dialect. */
  schemas: Map<ZodType, Values>;
  /** The schemas that `.meta({ id })` names. */
  components: Record<string, Values>;
}

/** Converts requests' schemas (`input`) or responses' (`output`) in one go, so that they share their components. */
export function convertSchemas(given: ZodType[], io: "input" | "output"): ConvertedSchemas {
  const { properties = {}, definitions } = z.toJSONSchema(z.object(Object.fromEntries(given.entries())), {
    target: "openapi-3.0",
    io,
    unrepresentable: "any",
    override: ({ zodSchema, jsonSchema }) => {
      removeNoise(jsonSchema);
      addDiscriminator(zodSchema, jsonSchema);
      // A client generated today must still read a response that has gained a field.
      if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  const defined = isObject(definitions) ? definitions : {};
  const named = Object.keys(defined).filter((name) => !isAnonymous(name));
  return {
    schemas: new Map(given.map((schema, index) => [schema, relink(properties[index], defined)])),
    components: Object.fromEntries(named.map((name) => [name, relink(defined[name], defined)])),
  };
}

/** Zod's own name for a schema that it met in a cycle. */
const isAnonymous = (name: string) => name.startsWith("__schema");

/** Points references at the components, and writes the anonymous ones in place. */
function relink(schema: unknown, definitions: Values, inlining: string[] = []): Values {
  const text = toJson(schema ?? {}, (_key, node) => {
    if (!isObject(node) || typeof node.$ref !== "string") return node;
    const name = node.$ref.replace("#/definitions/", "");
    if (!isAnonymous(name)) return { ...node, $ref: componentPath + name };
    if (inlining.includes(name)) throw new Error("A recursive schema needs a name: give it .meta({ id }).");
    return relink(definitions[name], definitions, [...inlining, name]);
  });
  return fromJson(text);
}

function removeNoise(schema: core.JSONSchema.BaseSchema): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.format === "date-time" || schema.format === "uuid") delete schema.pattern;
  // Generators make a plain `number` a 32-bit float, which would round a cost.
  if (schema.type === "number") schema.format ??= "double";
  if (Array.isArray(schema.examples)) schema.example = schema.examples[0];
  for (const keyword of ["id", "examples", "contentEncoding", "contentMediaType", "propertyNames"])
    delete schema[keyword];
}

/** Without a mapping, generated clients would take the components' names for the tags. */
function addDiscriminator({ _zod: { def } }: core.$ZodTypes, schema: core.JSONSchema.BaseSchema): void {
  if (def.type !== "union" || !("discriminator" in def) || !schema.oneOf) return;
  const propertyName = String(def.discriminator);
  const mapping: Record<string, string> = {};
  for (const option of def.options) {
    const id = globalRegistry.get(option)?.id;
    if (id === undefined) return;
    for (const tag of option._zod.propValues?.[propertyName] ?? []) mapping[String(tag)] = componentPath + id;
  }
  schema.discriminator = { propertyName, mapping };
}

/** The schema itself, where it is only a reference to a component. */
export function dereference(schema: Values, components: Record<string, Values>): Values {
  return typeof schema.$ref === "string" ? (components[schema.$ref.slice(componentPath.length)] ?? schema) : schema;
}
