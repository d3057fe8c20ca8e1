import type { JsonSchema } from "../../../../schemas/json.js";
import { aString } from "../../compiler/output-shape.js";
import { keyPrefix } from "./notebook.js";
import type { Tool, Tools } from "./tools.js";

const aReference = { type: "string", pattern: `^([$]|${keyPrefix})[A-Za-z0-9_.-]+$` };

/** Spelt out, because llama.cpp's server reads `{}` as any object. */
const scalars = ["string", "number", "boolean", "object"].map((type) => ({ type }));
export const anyValue = { anyOf: [...scalars, { type: "array", items: { anyOf: scalars } }] };

/** The shape of a plan, for a provider or a grammar to hold the model to. The plan is checked all the same. */
export function planSchema(tools: Tools, mostActions: number, saysDone: boolean): JsonSchema {
  const actions =
    tools.size === 0
      ? { type: "array", items: aString, maxItems: 0 }
      : { type: "array", items: { anyOf: Array.from(tools.values(), actionSchema) }, maxItems: mostActions };
  const fields = { thought: aString, actions, ...(saysDone && { done: { type: "boolean" } }) };
  return closedObject(fields, ["thought", "actions"]);
}

function actionSchema({ name, inputs, required }: Tool): JsonSchema {
  const fields = Object.fromEntries(Array.from(inputs, ([input, schema]) => [input, orReference(schema)]));
  return closedObject({
    id: { type: "string", pattern: "^[A-Za-z0-9_-]{1,24}$" },
    tool: { type: "string", enum: [name] },
    inputs: closedObject(fields, required),
  });
}

export function orReference({ description, title, default: _, ...schema }: JsonSchema): JsonSchema {
  const keywords = Object.keys(schema);
  if (keywords.length === 0) return anyValue;
  return keywords.length === 1 && schema.type === "string" ? aString : { anyOf: [schema, aReference] };
}

function closedObject(properties: Record<string, JsonSchema>, required = Object.keys(properties)): JsonSchema {
  return { type: "object", properties, required, additionalProperties: false };
}
