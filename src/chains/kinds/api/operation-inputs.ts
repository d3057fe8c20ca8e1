import { isObject, type JsonSchema } from "../../../../schemas/json.js";
import type { ToolApi } from "../../../../schemas/kinds/api.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { small } from "../../compiler/output-shape.js";
import { inlineSchema } from "../../json-schema/inline-schema.js";
import { asSchema, listAt } from "../../json-schema/keywords.js";
import type { OpenApi } from "./openapi.js";
import { isXml, type Operation } from "./operations.js";
import { parametersOf } from "./path-pattern.js";

/** What a planner may give an operation: a parameter, a field of its body, or else the whole body. */
export interface OperationInput {
  name: string;
  place: "path" | "query" | "header" | "cookie" | "field" | "body";
  sentAs: string;
  required: boolean;
  schema: JsonSchema;
}

const places = ["path", "query", "header", "cookie"] as const;
const longestDescription = 300;
const deepestAllOf = 4;

/** Each operation's inputs, without what `fixed`, the credential or the service sets. */
export function inputsOfOperations(
  { document, operations }: OpenApi,
  spec: ToolApi,
  { environment }: CompileContext,
): Map<Operation, OperationInput[]> {
  const { fixed = {}, idempotency_header = "" } = spec;
  const credential = spec.credential === undefined ? undefined : environment.settings.credentials[spec.credential];
  const headers = [...Object.keys({ ...fixed.headers, ...credential?.headers }), idempotency_header];
  const setHeaders = ["accept", "content-type", "authorization", ...headers.map((name) => name.toLowerCase())];
  function isSet({ place, sentAs, schema }: OperationInput): boolean {
    if (place === "header" || place === "cookie")
      return setHeaders.includes(place === "cookie" ? place : sentAs.toLowerCase());
    const values =
      { path: fixed.path, query: { ...fixed.query, ...credential?.query }, field: fixed.body, body: {} }[place] ?? {};
    // An object is merged with what is fixed in it.
    return schema.readOnly === true || (Object.hasOwn(values, sentAs) && !isObject(values[sentAs]));
  }

  // All schemas are read as one, whose root is the document, so that each `$ref` is followed once.
  const prefixItems = operations.map(({ parameters, body }) => ({
    items: body?.schema ?? {},
    prefixItems: [...parameters.map(({ schema }) => schema ?? {}), {}],
  }));
  const inlined = listAt(inlineSchema({ ...document.root, prefixItems }, "").schema, "prefixItems").map(asSchema);
  return new Map(
    operations.map((operation, index) => {
      const schemas = inlined[index] ?? {};
      const parameters = parameterInputs(operation, listAt(schemas, "prefixItems"));
      const all = [...parameters, ...bodyInputs(operation, asSchema(schemas.items))];
      return [operation, withDistinctNames(all.filter((input) => !isSet(input)))];
    }),
  );
}

function parameterInputs({ parameters, pattern }: Operation, schemas: readonly unknown[]): OperationInput[] {
  const declared = parameters.flatMap(({ name, in: where, required, description }, index) => {
    const place = places.find((known) => known === where);
    return place ? inputOf(name, place, required || place === "path", asSchema(schemas[index]), description) : [];
  });
  const inPath = new Set(parametersOf(pattern));
  const undeclared = [...inPath].filter((name) => !declared.some((one) => one.place === "path" && one.name === name));
  return [
    ...undeclared.map((name) => inputOf(name, "path", true, {})),
    ...declared.filter(({ name, place }) => place !== "path" || inPath.has(name)),
  ];
}

/** An object's fields are inputs of their own, since only a whole input can be another action's result. */
function bodyInputs({ body }: Operation, schema: JsonSchema): OperationInput[] {
  if (!body) return [];
  if (isXml(body.mediaTypes[0] ?? "")) {
    const names = Object.keys(asSchema(schema.properties)).join(", ");
    return [inputOf("body", "body", body.required, { type: "string" }, `XML${names && `, with ${names}`}`)];
  }
  const parts = partsOf(schema, deepestAllOf);
  const fields = new Map(parts.flatMap((part) => Object.entries(asSchema(part.properties))));
  const isOpen = parts.some((part) => part.anyOf ?? part.oneOf ?? part.additionalProperties);
  const isEmpty = fields.size === 0 && schema.additionalProperties === false;
  if (isOpen || (fields.size === 0 && !isEmpty)) return [inputOf("body", "body", body.required, schema)];
  const required = new Set(parts.flatMap((part) => listAt(part, "required")));
  return Array.from(fields, ([name, field]) => inputOf(name, "field", required.has(name), asSchema(field)));
}

function partsOf(schema: JsonSchema, depth: number): JsonSchema[] {
  const parts = depth === 0 ? [] : listAt(schema, "allOf").slice(0, 8);
  return [schema, ...parts.flatMap((part) => partsOf(asSchema(part), depth - 1))];
}

function inputOf(
  name: string,
  place: OperationInput["place"],
  required: boolean,
  schema: JsonSchema,
  about = "",
): OperationInput {
  const description = (about || String(schema.description ?? "")).slice(0, longestDescription);
  const { title, examples, ...shown } = small(schema);
  return { name, place, sentAs: name, required, schema: { ...shown, ...(description && { description }) } };
}

/** The second `id` of an operation is called `body_id` or `query_id`. */
function withDistinctNames(inputs: OperationInput[]): OperationInput[] {
  const taken = new Set<string>();
  return inputs.map((input) => {
    let { name } = input;
    while (taken.has(name)) name = `${input.place === "field" ? "body" : input.place}_${name}`;
    taken.add(name);
    return { ...input, name };
  });
}
