import { asText, type Values } from "../../../../schemas/json.js";
import type { ChoiceSpec } from "../../../../schemas/kinds/choice.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { type AvailableValue, type AvailableValues, availableValues } from "../../compiler/output-shape.js";
import { supply } from "../../compiler/required-inputs.js";
import { type Context, enter } from "../../engine/context.js";

/** What a picker said: its choice as text, and its other outputs. */
export interface Pick {
  choice: string;
  others: Values;
}

export interface Picker {
  maxModelCalls: number;
  pick(inputs: Values, context: Context): Promise<Pick>;
}

const labelsOffer = availableValues([["choices", { type: "array", items: { type: "string" } }]]);
const builtInFields = [
  "instructions",
  "prompt",
  "attachments",
  "examples",
  "by",
  "min_confidence",
  "model",
  "temperature",
  "top_p",
  "max_tokens",
  "stop",
  "seed",
  "reasoning_effort",
] as const;

/** The spec's own `picker`, with the outputs that it gives beside its choice. */
export function chainPicker(
  spec: ChoiceSpec,
  labels: string[],
  compiler: CompileContext,
): Picker & { others: AvailableValues } {
  for (const field of builtInFields.filter((name) => spec[name] !== undefined)) {
    compiler.warn(field, "unused_field", "is for the built-in picker, and this choice has a picker of its own.");
  }
  const chain = compiler.child(spec.picker, "picker", labelsOffer);
  compiler.require(supply(chain.requirements, labelsOffer));

  const { outputs, mainName, unknown } = chain.outputShape;
  const named = outputs.get(spec.choice_key);
  // Without its `choice_key`, its main output is renamed to that, and so is no longer among the others.
  const mayBeRenamed = (name: string) => !named?.always && (mainName === undefined || name === mainName);
  const others = new Map<string, AvailableValue>();
  for (const [name, provided] of outputs) {
    if (name === spec.choice_key || (!named && name === mainName)) continue;
    others.set(name, mayBeRenamed(name) ? { ...provided, always: false } : provided);
  }
  if (!named && !unknown && chain.outputShape.main.type === "object") {
    compiler.error(
      "picker",
      "missing_input",
      `gives neither "${spec.choice_key}" nor a main output that could be a label.`,
    );
  }

  return {
    others: { outputs: others, unknown },
    maxModelCalls: chain.maxModelCalls,
    async pick(inputs, context) {
      const result = await chain.run({ ...inputs, choices: labels }, enter(context, chain.name ?? "picker", "picker"));
      const isNamed = Object.hasOwn(result.outputs, spec.choice_key);
      const source = isNamed ? spec.choice_key : result.mainName;
      return {
        choice: asText(isNamed ? result.outputs[spec.choice_key] : result.main),
        others: Object.fromEntries(Object.entries(result.outputs).filter(([name]) => name !== source)),
      };
    },
  };
}
