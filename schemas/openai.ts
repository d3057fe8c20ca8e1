import { z } from "zod";
import { valuesSchema } from "./json.js";
import { referenceSchema } from "./knowledge.js";
import { callerIdSchema } from "./names.js";
import { runOptionsSchema } from "./run-request.js";

// Clients send null for what they leave out, and many fields that a chain has no use for, so requests are read tolerantly.

const fileFields = {
  file_id: z.string().nullish().describe("The id of an upload"),
  file_data: z.string().nullish().describe("The content, as base64 or as a data: URL"),
  file_url: z.string().nullish().describe("Only a data: URL is taken"),
  filename: z.string().nullish(),
};

const contentPartSchema = z
  .object({
    type: z.string().describe("`text`, `refusal`, `image_url` or `file`, or the like of a response: `input_text`…"),
    text: z.string().nullish(),
    refusal: z.string().nullish(),
    image_url: z
      .union([z.string(), z.object({ url: z.string() })])
      .nullish()
      .describe("A data: URL"),
    file: z.object(fileFields).nullish(),
    ...fileFields,
  })
  .meta({ id: "OpenAiContentPart" });

export const contentSchema = z.union([z.string(), z.array(contentPartSchema)]);

const functionCallSchema = z.object({ name: z.string(), arguments: z.string().nullish() });

const messageSchema = z
  .object({
    role: z.enum(["system", "developer", "user", "assistant", "tool", "function"]),
    content: contentSchema.nullish(),
    refusal: z.string().nullish(),
    name: z.string().nullish(),
    tool_calls: z.array(z.object({ id: z.string().nullish(), function: functionCallSchema.nullish() })).nullish(),
    tool_call_id: z.string().nullish(),
    function_call: functionCallSchema.nullish(),
  })
  .meta({ id: "OpenAiMessage" });

const endUserSchema = z.preprocess((user) => (user === "" ? undefined : user), callerIdSchema.nullish()).optional();
const { metadata, vars, tokens, budget } = runOptionsSchema.shape;

/** What both endpoints take. */
export const requestFields = {
  model: z.string().describe("A chain: `name`, `name@version` or `name@alias`"),
  stream: z.boolean().nullish(),
  tools: z.unknown().optional().describe("Functions that the caller runs. Only a chain with `client_tools` reads them"),
  tool_choice: z.unknown().optional().describe("Without `client_tools`, one that demands a call is refused"),
  parallel_tool_calls: z.unknown().optional().describe("`false` asks for one call of the caller's tools at a time"),
  user: endUserSchema.describe("The end user"),
  safety_identifier: endUserSchema.describe("Stands in for `user`"),
  metadata: metadata.nullish(),
  inputs: valuesSchema.optional().describe("The chain's other inputs"),
  vars,
  tokens,
  budget,
};

const functionFields = {
  name: z.string().max(256).optional(),
  description: z.string().nullish(),
  parameters: valuesSchema.nullish(),
};
const functionSchema = z.object({
  type: z.literal("function"),
  function: z.object(functionFields).optional(),
  ...functionFields,
});

/** A request's tools, as a chain with `client_tools` needs them. */
export const offeredToolsSchema = z.object({
  tools: z.array(functionSchema).max(128).nullish(),
  tool_choice: z.union([z.enum(["auto", "none", "required"]), functionSchema]).nullish(),
  parallel_tool_calls: z.boolean().nullish(),
});

export const completionRequestSchema = z
  .object({
    ...requestFields,
    messages: z.array(messageSchema).min(1),
    stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
    n: z
      .int()
      .refine((choices) => choices === 1, "must be 1: a run has one answer. Send one request for each.")
      .nullish(),
    response_format: z.unknown().optional().describe("A JSON format gets all the outputs as one object"),
  })
  .meta({ id: "OpenAiCompletionRequest", description: "Other fields are ignored" });

const usageSchema = z
  .object({
    prompt_tokens: z.int(),
    completion_tokens: z.int(),
    total_tokens: z.int(),
    prompt_tokens_details: z.object({ cached_tokens: z.int() }).optional(),
    completion_tokens_details: z.object({ reasoning_tokens: z.int() }).optional(),
  })
  .meta({ id: "OpenAiUsage", description: "Of all the run's model calls; left out where no provider said" });

const toolCallSchema = z
  .object({
    index: z.int().optional().describe("Given in a stream"),
    id: z.string(),
    type: z.string(),
    function: z.object({ name: z.string(), arguments: z.string() }),
  })
  .meta({ id: "OpenAiToolCall" });
const toolCalls = z.array(toolCallSchema).optional();

export const referencesSchema = z.array(referenceSchema).optional().describe("The passages that the answer is from");
export const secondsSchema = z.int().meta({ format: "int64", description: "Seconds since 1970" });
const completionFields = {
  id: z.string().describe("`chatcmpl-` and the run's id"),
  object: z.string(),
  created: secondsSchema,
  model: z.string(),
  references: referencesSchema,
  usage: usageSchema.optional(),
};

export const completionSchema = z
  .object({
    ...completionFields,
    choices: z.array(
      z.object({
        index: z.int(),
        message: z.object({
          role: z.string(),
          content: z.string().nullable().describe("Null only beside tool calls"),
          refusal: z.string().nullable(),
          tool_calls: toolCalls,
        }),
        finish_reason: z.string().describe("stop, length, content_filter or tool_calls"),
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
        delta: z.object({ role: z.string().optional(), content: z.string().optional(), tool_calls: toolCalls }),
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

export type OpenAiRequest = z.infer<z.ZodObject<typeof requestFields>>;
export type OpenAiContentPart = z.infer<typeof contentPartSchema>;
export type OpenAiMessage = z.infer<typeof messageSchema>;
export type OpenAiUsage = z.infer<typeof usageSchema>;
export type OpenAiModel = z.infer<typeof modelSchema>;
export type OpenAiError = z.infer<typeof openAiErrorSchema>;
export type Completion = z.infer<typeof completionSchema>;
export type CompletionChunk = z.infer<typeof completionChunkSchema>;
