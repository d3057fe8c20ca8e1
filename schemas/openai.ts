import { z } from "zod";
import { valuesSchema } from "./json.js";
import { callerIdSchema } from "./names.js";
import { runOptionsSchema } from "./run-request.js";

// Clients send null for what they leave out, and many fields that a chain has no use for, so requests are read tolerantly.

const contentPartSchema = z
  .object({
    type: z.string().describe("`text` or `refusal`; any other is refused"),
    text: z.string().nullish(),
    refusal: z.string().nullish(),
  })
  .meta({ id: "OpenAiContentPart" });

const functionCallSchema = z.object({ name: z.string(), arguments: z.string().nullish() });

const messageSchema = z
  .object({
    role: z.enum(["system", "developer", "user", "assistant", "tool", "function"]),
    content: z.union([z.string(), z.array(contentPartSchema)]).nullish(),
    refusal: z.string().nullish(),
    name: z.string().nullish(),
    tool_calls: z.array(z.object({ id: z.string().nullish(), function: functionCallSchema.nullish() })).nullish(),
    tool_call_id: z.string().nullish(),
    function_call: functionCallSchema.nullish(),
  })
  .meta({ id: "OpenAiMessage" });

const endUserSchema = z.preprocess((user) => (user === "" ? undefined : user), callerIdSchema.nullish()).optional();
const { metadata, vars, tokens, budget } = runOptionsSchema.shape;

export const completionRequestSchema = z
  .object({
    model: z.string().describe("A chain: `name`, `name@version` or `name@alias`"),
    messages: z.array(messageSchema).min(1),
    stream: z.boolean().nullish(),
    stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
    n: z
      .int()
      .refine((choices) => choices === 1, "must be 1: a run has one answer. Send one request for each.")
      .nullish(),
    user: endUserSchema.describe("The end user"),
    safety_identifier: endUserSchema.describe("Stands in for `user`"),
    metadata: metadata.nullish(),
    inputs: valuesSchema.optional().describe("The chain's other inputs"),
    vars,
    tokens,
    budget,
  })
  .meta({ id: "OpenAiCompletionRequest", description: "Other fields are ignored" });

const usageSchema = z
  .object({ prompt_tokens: z.int(), completion_tokens: z.int(), total_tokens: z.int() })
  .meta({ id: "OpenAiUsage", description: "Of all the run's model calls; left out where no provider said" });

const secondsSchema = z.int().meta({ format: "int64", description: "Seconds since 1970" });
const completionFields = {
  id: z.string().describe("`chatcmpl-` and the run's id"),
  object: z.string(),
  created: secondsSchema,
  model: z.string(),
  usage: usageSchema.optional(),
};

export const completionSchema = z
  .object({
    ...completionFields,
    choices: z.array(
      z.object({
        index: z.int(),
        message: z.object({ role: z.string(), content: z.string(), refusal: z.string().nullable() }),
        finish_reason: z.string().describe("stop, length or content_filter"),
      }),
    ),
  })
  .meta({ id: "OpenAiCompletion" });

export const completionChunkSchema = z
  .object({
    ...completionFields,
    choices: z.array(
      z.object({
        index: z.int(),
        delta: z.object({ role: z.string().optional(), content: z.string().optional() }),
        finish_reason: z.string().nullable(),
      }),
    ),
  })
  .meta({ id: "OpenAiCompletionChunk" });

export const modelSchema = z
  .object({
    id: z.string(),
    object: z.string(),
    created: secondsSchema,
    owned_by: z.string().describe("The namespace"),
    description: z.string().optional(),
  })
  .meta({ id: "OpenAiModel" });

export const modelListSchema = z
  .object({ object: z.string(), data: z.array(modelSchema) })
  .meta({ id: "OpenAiModelList" });

export const openAiErrorSchema = z
  .object({
    error: z.object({
      message: z.string(),
      type: z.string(),
      param: z.string().nullable(),
      code: z.string().describe("A code of the error catalogue"),
    }),
  })
  .meta({ id: "OpenAiError" });

export type OpenAiMessage = z.infer<typeof messageSchema>;
export type OpenAiUsage = z.infer<typeof usageSchema>;
export type OpenAiModel = z.infer<typeof modelSchema>;
export type OpenAiError = z.infer<typeof openAiErrorSchema>;
export type Completion = z.infer<typeof completionSchema>;
export type CompletionChunk = z.infer<typeof completionChunkSchema>;
