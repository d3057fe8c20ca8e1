import { z } from "zod";
import { contentSchema, referencesSchema, requestFields, secondsSchema } from "./openai.js";

const inputItemSchema = z
  .object({
    type: z.string().nullish().describe("`message`, `function_call`, `function_call_output` or `item_reference`"),
    id: z.string().nullish(),
    role: z.enum(["system", "developer", "user", "assistant"]).nullish(),
    content: contentSchema.nullish(),
    call_id: z.string().nullish(),
    name: z.string().nullish(),
    arguments: z.string().nullish(),
    output: contentSchema.nullish(),
  })
  .meta({ id: "OpenAiInputItem" });

const refusedState = z
  .unknown()
  .refine((given) => !given, "cannot be used, since no state is kept. Send the earlier items in input.")
  .optional()
  .describe("Refused: no state is kept");

export const responseRequestSchema = z
  .object({
    ...requestFields,
    input: z.union([z.string(), z.array(inputItemSchema)]),
    instructions: z.string().nullish().describe("System text"),
    text: z.object({ format: z.unknown().optional().describe("A JSON format gets all the outputs") }).nullish(),
    previous_response_id: refusedState,
    conversation: refusedState,
  })
  .meta({ id: "OpenAiResponseRequest", description: "Other fields are ignored" });

const outputItemSchema = z
  .object({
    type: z.string().describe("`message` or `function_call`"),
    id: z.string(),
    status: z.string(),
    role: z.string().optional(),
    content: z.array(z.object({ type: z.string(), text: z.string(), annotations: z.array(z.unknown()) })).optional(),
    call_id: z.string().optional(),
    name: z.string().optional(),
    arguments: z.string().optional(),
  })
  .meta({ id: "OpenAiOutputItem" });

export const responseSchema = z
  .object({
    id: z.string().describe("`resp_` and the run's id"),
    object: z.string(),
    created_at: secondsSchema,
    model: z.string(),
    status: z.string().describe("`completed` or `incomplete`; in a stream also `in_progress` and `failed`"),
    output: z.array(outputItemSchema),
    references: referencesSchema,
    error: z.object({ code: z.string(), message: z.string() }).nullable(),
    incomplete_details: z.object({ reason: z.string() }).nullable(),
    instructions: z.string().nullable(),
    metadata: z.record(z.string(), z.string()),
    tools: z.array(z.unknown()),
    tool_choice: z.unknown(),
    parallel_tool_calls: z.boolean(),
    store: z.boolean(),
    usage: z
      .object({
        input_tokens: z.int(),
        input_tokens_details: z.object({ cached_tokens: z.int() }),
        output_tokens: z.int(),
        output_tokens_details: z.object({ reasoning_tokens: z.int() }),
        total_tokens: z.int(),
      })
      .optional(),
  })
  .meta({ id: "OpenAiResponse" });

export const responseEventSchema = z
  .looseObject({
    type: z.string(),
    sequence_number: z.int(),
    delta: z.string().optional(),
    response: responseSchema.optional(),
  })
  .meta({ id: "OpenAiResponseEvent" });

export type ResponseRequest = z.infer<typeof responseRequestSchema>;
export type ResponseInputItem = z.infer<typeof inputItemSchema>;
export type ResponseOutputItem = z.infer<typeof outputItemSchema>;
export type OpenAiResponse = z.infer<typeof responseSchema>;
