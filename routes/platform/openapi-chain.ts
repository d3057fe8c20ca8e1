import type { ChainSummary } from "../../schemas/chain.js";
import { isObject, type Values } from "../../schemas/json.js";
import { listAt } from "../../src/chains/json-schema/keywords.js";
import { Lowering } from "./openapi-lowering.js";

/** The document of the routes of runs, narrowed to one chain: its ref is in the paths, and its schemas in the bodies. */
export function describeChain(untyped: Values, ref: string, chain: ChainSummary): Values {
  const document = structuredClone(untyped);
  const schemas = objectAt(document, "components", "schemas");
  const lowering = new Lowering(schemas);
  const { name, version, description, input_schema, output_schema } = chain;

  objectAt(schemas, "RunRequest", "properties").inputs = lowering.component(input_schema, "Inputs");
  if (listAt(input_schema, "required").length > 0) {
    objectAt(schemas, "RunRequest").required = ["inputs"];
    objectAt(document, "paths", "/v1/chains/{ref}/runs", "post", "requestBody").required = true;
  }
  // The message stands for one of the inputs, and which one depends on those that come with it.
  schemas.ChatInputs = { ...objectAt(schemas, "Inputs"), required: undefined };
  objectAt(schemas, "ChatRequest", "properties").inputs = { $ref: "#/components/schemas/ChatInputs" };
  objectAt(schemas, "Run", "properties").outputs = lowering.component(output_schema, "Outputs");

  const paths = Object.entries(objectAt(document, "paths")).map(([path, item]) => {
    for (const operation of Object.values(objectAt(item)).filter(isObject)) {
      operation.parameters = listAt(operation, "parameters").filter((parameter) => objectAt(parameter).name !== "ref");
    }
    return [path.replace("{ref}", ref), item];
  });
  return {
    ...document,
    info: { title: name, version: String(version), description },
    paths: Object.fromEntries(paths),
  };
}

function objectAt(root: unknown, ...path: string[]): Values {
  const found = path.reduce((value, key) => (isObject(value) ? value[key] : undefined), root);
  if (isObject(found)) return found;
  throw new Error(`The OpenAPI document has no object at ${path.join(".")}.`);
}
