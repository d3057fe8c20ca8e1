import { isObject, type JsonSchema } from "../../../schemas/json.js";

/** The subset: each keyword, and the shape of its value. */
const shapes = {
  type: "types",
  enum: "values",
  const: "any",
  minimum: "number",
  maximum: "number",
  exclusiveMinimum: "number",
  exclusiveMaximum: "number",
  multipleOf: "positive",
  minLength: "count",
  maxLength: "count",
  pattern: "pattern",
  format: "text",
  prefixItems: "schemas",
  items: "schema",
  contains: "schema",
  minContains: "count",
  maxContains: "count",
  minItems: "count",
  maxItems: "count",
  uniqueItems: "flag",
  properties: "namedSchemas",
  patternProperties: "namedSchemas",
  additionalProperties: "schema",
  propertyNames: "schema",
  required: "names",
  dependentRequired: "namedNames",
  dependentSchemas: "namedSchemas",
  minProperties: "count",
  maxProperties: "count",
  allOf: "schemas",
  anyOf: "schemas",
  oneOf: "schemas",
  not: "schema",
  if: "schema",
  // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword; the table is never awaited
  then: "schema",
  else: "schema",
} as const;

const annotationShapes = {
  title: "text",
  description: "text",
  default: "any",
  examples: "list",
  deprecated: "flag",
  readOnly: "flag",
  writeOnly: "flag",
  contentEncoding: "text",
  contentMediaType: "text",
} as const;

export type Shape = (typeof shapes)[keyof typeof shapes] | (typeof annotationShapes)[keyof typeof annotationShapes];

export const keywordShapes: ReadonlyMap<string, Shape> = new Map(Object.entries({ ...shapes, ...annotationShapes }));

/** Whether a keyword can make a value fail. */
export function isConstraint(keyword: string): boolean {
  return Object.hasOwn(shapes, keyword);
}

export function constraintsOf(schema: JsonSchema): string[] {
  return Object.keys(schema).filter((keyword) => isConstraint(keyword) && schema[keyword] !== undefined);
}

const anything: JsonSchema = {};
const nothing: JsonSchema = { not: {} };

/** A subschema as an object: `false` is the schema that nothing fits, and `true` or none is `{}`. */
export function asSchema(subschema: unknown): JsonSchema {
  if (isObject(subschema)) return subschema;
  return subschema === false ? nothing : anything;
}

export function listAt(schema: JsonSchema, keyword: string): readonly unknown[] {
  const list = schema[keyword];
  return Array.isArray(list) ? list : [];
}

/** What one property of an object that fits `schema` is sure to fit. */
export function propertySchema(schema: JsonSchema, name: string): JsonSchema {
  if (isObject(schema.properties) && Object.hasOwn(schema.properties, name)) return asSchema(schema.properties[name]);
  return schema.patternProperties ? anything : asSchema(schema.additionalProperties);
}

/** What every item of a list that fits `schema` is sure to fit. */
export function itemSchema(schema: JsonSchema): JsonSchema {
  return schema.prefixItems ? anything : asSchema(schema.items);
}
