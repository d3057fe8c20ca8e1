import { z } from "zod";
import { isObject, pointerTo, type Values } from "./json.js";
import { apiSchema } from "./kinds/api.js";
import { choiceSchema } from "./kinds/choice.js";
import { comparisonSchema } from "./kinds/comparison.js";
import {
  approvalSchema,
  askSchema,
  failSchema,
  loopSchema,
  mapSchema,
  parallelSchema,
  pipelineSchema,
  refSchema,
  transformSchema,
} from "./kinds/flow.js";
import { llmSchema } from "./kinds/llm.js";
import { orchestratorSchema } from "./kinds/orchestrator.js";
import { retrievalQaSchema, retrieveSchema } from "./kinds/retrieval.js";
import { codeSchema, commandChainSchema, fetchSchema, httpSchema, mcpSchema, readSchema } from "./kinds/tools.js";

export const specSchemas = {
  llm: llmSchema,
  transform: transformSchema,
  pipeline: pipelineSchema,
  choice: choiceSchema,
  comparison: comparisonSchema,
  api: apiSchema,
  retrieve: retrieveSchema,
  retrieval_qa: retrievalQaSchema,
  orchestrator: orchestratorSchema,
  http: httpSchema,
  fetch: fetchSchema,
  read: readSchema,
  code: codeSchema,
  command: commandChainSchema,
  mcp: mcpSchema,
  parallel: parallelSchema,
  map: mapSchema,
  loop: loopSchema,
  fail: failSchema,
  approval: approvalSchema,
  ask: askSchema,
  ref: refSchema,
};

export type ChainType = keyof typeof specSchemas;
export type Specs = { [Type in ChainType]: z.infer<(typeof specSchemas)[Type]> };

/** A spec as it is written, for typing a literal. */
export type Spec = { [Type in ChainType]: WithChildren<z.input<(typeof specSchemas)[Type]>> }[ChainType];

/** The schemas leave each child `unknown`, so that it is parsed by itself. */
type WithChildren<Fields> = {
  [Field in keyof Fields]: Field extends (typeof fieldsOfMany)[number]
    ? NonNullable<Fields[Field]> extends unknown[]
      ? readonly Spec[]
      : { [name: string]: Spec }
    : Field extends (typeof fieldsOfOne)[number]
      ? unknown extends Fields[Field]
        ? Spec
        : Fields[Field]
      : Fields[Field];
};

export function isChainType(type: unknown): type is ChainType {
  return typeof type === "string" && Object.hasOwn(specSchemas, type);
}

/** The JSON Schema of a spec, for editors. */
export function specJsonSchema(): Values {
  const schema = z.toJSONSchema(z.union(Object.values(specSchemas)), {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
  return { title: "Chainyard chain", ...schema };
}

// A field that holds chains has the same name and form in every kind.
const fieldsOfOne = ["picker", "chain", "fallback"] as const;
const fieldsOfMany = ["steps", "candidates", "choices", "tools", "branches"] as const;

/** A copy of an unchecked spec with each of its own children replaced. */
export function mapChildren(
  spec: Values,
  pointer: string,
  replace: (child: Values, pointer: string) => unknown,
): Values {
  const visit = (child: unknown, ...at: PropertyKey[]) =>
    isObject(child) ? replace(child, pointerTo(pointer, ...at)) : child;
  const copy = { ...spec };
  for (const field of fieldsOfOne) if (field in spec) copy[field] = visit(spec[field], field);
  for (const field of fieldsOfMany) {
    const children = spec[field];
    if (Array.isArray(children)) copy[field] = children.map((child, index) => visit(child, field, index));
    else if (isObject(children)) {
      copy[field] = Object.fromEntries(
        Object.entries(children).map(([name, child]) => [name, visit(child, field, name)]),
      );
    }
  }
  return copy;
}
