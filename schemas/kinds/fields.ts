import { z } from "zod";
import { valuesSchema } from "../json.js";

/** A chain inside a chain. Each is parsed by itself, so that one wrong step does not hide the problems of the others. */
export const childSchema = z.unknown().meta({ $ref: "#" });

export const labelSchema = z.string().min(1).max(200);

export const namedChildrenSchema = z
  .record(labelSchema, childSchema)
  .refine((children) => Object.keys(children).length > 0, "must have at least one entry");

const memorySchema = z.strictObject({
  scope: z
    .enum(["conversation", "own", "none"])
    .default("conversation")
    .describe("Whose earlier exchanges the model calls see"),
  window: z.int().min(0).max(1000).default(10).describe("The most exchanges to show"),
  max_tokens: z.int().positive().optional().describe("Drops the oldest whole exchanges until the rest fit"),
});

export type Memory = z.infer<typeof memorySchema>;

export const commonFields = {
  $schema: z.string().optional().describe("Ignored: it tells an editor where the JSON Schema of specs is"),
  name: labelSchema.optional().describe("Names a step in its path and in `steps.NAME`; unique among siblings"),
  description: z.string().optional().describe("What it is for; pickers, planners, OpenAPI and MCP show it"),
  inputs: valuesSchema
    .optional()
    .describe("`{name: JSON Schema}`. One with a `default` is optional. Left out, the inputs are inferred"),
  outputs: valuesSchema.optional().describe("`{name: JSON Schema}`: what it gives, validated. Left out, it is derived"),
  with: valuesSchema.optional().describe("Inputs to add or override before it runs, with templates"),
  memory: memorySchema.optional().describe("Which earlier exchanges the model calls inside it see"),
  remember: valuesSchema
    .optional()
    .describe(
      "`{name: template}` over its inputs and outputs: kept with the conversation as `run.state.NAME`. `null` forgets one",
    ),
  timeout_ms: z.int().positive().max(86_400_000).optional().describe("A deadline for each try"),
  max_attempts: z.int().min(1).max(100).default(1).describe("Tries in all"),
  fallback: childSchema.optional().describe("Runs after the last try; may read `error.code` and `error.message`"),
};

export type CommonSpec = z.infer<z.ZodObject<typeof commonFields>> & { type: string };

export const modelFields = {
  model: z.string().min(1).optional().describe("A configured model's name. Left out, the default model"),
  temperature: z.number().min(0).max(2).optional().describe("Sampling temperature"),
  top_p: z.number().min(0).max(1).optional().describe("Nucleus sampling"),
  max_tokens: z.int().positive().optional().describe("The most tokens in one answer"),
  stop: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("Text at which the model stops"),
  seed: z.int().optional().describe("Asks the provider for repeatable sampling"),
  reasoning_effort: z
    .enum(["none", "minimal", "low", "medium", "high", "xhigh"])
    .optional()
    .describe("How much a reasoning model thinks before it answers"),
};

export type ModelFields = z.infer<z.ZodObject<typeof modelFields>>;

export const idempotentField = z
  .boolean()
  .default(false)
  .describe("Says that making the call twice does no harm, so that it may be made again");

/** The schema of one kind: its `type`, its own fields, and those that every chain has. */
export function kindSchema<Type extends string, Fields extends z.ZodRawShape>(
  type: Type,
  description: string,
  fields: Fields,
) {
  return z.strictObject({ type: z.literal(type), ...fields, ...commonFields }).describe(description);
}

export const attachmentsField = z
  .array(z.string())
  .max(100)
  .optional()
  .describe('Files to send with the prompt: templates that each give a file or a list of them, such as `"{{scan}}"`');
