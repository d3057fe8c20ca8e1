import type { JsonSchema } from "../../../../schemas/json.js";
import { inlineSchema } from "../../json-schema/inline-schema.js";
import type { OpenApi } from "./openapi.js";
import type { Operation } from "./operations.js";

const schemas = new WeakMap<Operation, JsonSchema>();

/** The `query` and the `body` that an operation's document describes, as the schema of one object. */
export function requestSchemaOf(operation: Operation, { document }: OpenApi): JsonSchema {
  let schema = schemas.get(operation);
  if (!schema) {
    const inQuery = operation.parameters.filter((parameter) => parameter.in === "query");
    const query = { properties: Object.fromEntries(inQuery.map(({ name, schema }) => [name, schema ?? {}])) };
    // The document is its root, for the sake of the `$ref`s.
    schema = inlineSchema({ ...document.root, properties: { query, body: operation.body?.schema ?? {} } }, "").schema;
    schemas.set(operation, schema);
  }
  return schema;
}
