import { z } from "zod";
import { valuesSchema } from "../json.js";
import { exampleInputSchema, examplesField } from "./examples.js";
import { attachmentsField, childSchema, kindSchema, labelSchema, modelFields, namedChildrenSchema } from "./fields.js";

const labelledSchema = z.strictObject({
  input: exampleInputSchema,
  output: labelSchema,
  action_input: z.unknown().optional().describe("For a tool, the input to write for it"),
});

export const choiceSchema = kindSchema("choice", "One decision, then one branch", {
  choices: namedChildrenSchema.optional().describe("`{label: chain}`: the branches"),
  tools: namedChildrenSchema
    .optional()
    .describe("`{name: chain}`, in place of `choices`: the chosen one gets `action_input` and gives `action_result`"),
  picker: childSchema
    .optional()
    .describe("The chain that chooses; it also gets `choices`. Left out, the model chooses"),
  instructions: z.string().optional().describe("Tells the built-in picker how to choose, a template"),
  attachments: attachmentsField,
  prompt: z.string().optional().describe("What the built-in picker chooses for, a template. By default `{{input}}`"),
  examples: examplesField(
    labelledSchema,
    "Inputs with their right labels, each `{input, output}`, with an `action_input` for a tool",
  ),
  by: z
    .enum(["model", "examples"])
    .optional()
    .describe("Who picks: the model (the default), or the nearest examples by a vote, with no model call"),
  min_confidence: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe("With `by: examples`, the model picks after all where the vote's confidence is below this"),
  choice_key: labelSchema.default("choice").describe("The output that holds the label"),
  default: labelSchema.optional().describe("The label to take when the choice matches none"),
  ignore_keys: z.array(z.string()).default([]).describe("Picker outputs that are returned but not passed on"),
  prep_picker_output: z
    .record(z.string(), valuesSchema)
    .optional()
    .describe(
      "`{label: {name: value}}`, with templates: replaces the picker's other outputs for that branch. It reads the inputs and all of the picker's outputs",
    ),
  strict: z
    .boolean()
    .default(false)
    .describe("Makes it the check error `extra_input` to pass a branch a picker output that it does not take"),
  emit_io_info: z
    .boolean()
    .default(false)
    .describe("Adds the outputs `choice_inputs` and `choice_outputs`: what the branch took and returned"),
  ...modelFields,
});

export type ChoiceSpec = z.infer<typeof choiceSchema>;
