import { z } from "zod";
import { feedbackSchema } from "./feedback.js";
import { valuesSchema } from "./json.js";
import { pageSchemaOf } from "./page.js";

export const runStatuses = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"] as const;
export type RunStatus = (typeof runStatuses)[number];

export function hasEnded(status: string): boolean {
  return status === "succeeded" || status === "failed" || status === "cancelled";
}

/** Whether the run is neither executing nor about to: it has ended, or it waits for a person. */
export function isAtRest(status: string): boolean {
  return status !== "queued" && status !== "running";
}

export const timeSchema = z.string().meta({ format: "date-time" });

export const runErrorSchema = z
  .object({
    code: z.string().describe("A code of the error catalogue; more may be added"),
    message: z.string(),
    path: z.string().optional().describe("The path of the step that it comes from"),
    retry_at: timeSchema.optional().describe("When the key's `max_cost`, which it ran into, is renewed"),
    needs: z
      .string()
      .optional()
      .describe("What would have let it go on: a batch's `allow_effects`, or a limit such as `budget.max_tokens`"),
  })
  .meta({ id: "RunError" });

const usageSchema = z
  .object({
    model_calls: z.int(),
    input_tokens: z.int().optional().describe("Left out where no provider said"),
    cached_input_tokens: z.int().optional().describe("The part of `input_tokens` that came from a provider's cache"),
    output_tokens: z.int().optional(),
    reasoning_tokens: z.int().optional().describe("The part of `output_tokens` that was spent on reasoning"),
    cost: z.number().optional().describe("Left out where no model that was called has a price"),
  })
  .meta({ id: "Usage" });

const pendingApprovalSchema = z
  .object({
    id: z.string(),
    type: z.string().describe("`approval`, or `ask` for a question to the user; more may be added"),
    path: z.string(),
    message: z.string(),
    outputs: valuesSchema.describe(
      "`{name: JSON Schema}`: what the person may fill in. A `default` is the prefilled value",
    ),
  })
  .meta({ id: "PendingApproval" });

const differenceSchema = z
  .object({ path: z.string().describe("The path of the step, or `/` for the whole run"), message: z.string() })
  .meta({ id: "Difference" });

const clientToolCallSchema = z
  .object({ id: z.string(), name: z.string(), arguments: z.string().describe("A JSON object, as text") })
  .meta({ id: "ClientToolCall" });

export const runSchema = z
  .object({
    id: z.string(),
    chain: z
      .object({ name: z.string(), version: z.int() })
      .meta({ id: "ChainVersionRef" })
      .optional()
      .describe("Left out for an inline spec"),
    status: z.string().describe(`One of ${runStatuses.join(", ")}; more may be added`),
    conversation_id: z.string().optional(),
    user: z.string().optional(),
    key_id: z.string().optional().describe("The id of the key that started it, or the name of a key of the settings"),
    metadata: z.record(z.string(), z.string()).optional(),
    store: z.boolean().optional().describe("Given as `false` where its content is dropped once delivered"),
    batch_id: z.string().optional().describe("The batch that it is a case or a scorer of"),
    replay_of: z.string().optional().describe("The run that this one replays"),
    differences: z
      .array(differenceSchema)
      .optional()
      .describe("Where a replay went otherwise than the recorded run. Empty when it matched"),
    text: z
      .string()
      .optional()
      .describe("The main output, as JSON where it is not a string. While it waits, its question to the user"),
    outputs: valuesSchema.optional(),
    finish_reason: z
      .string()
      .optional()
      .describe("Given when the answer is not finished: length, content_filter, refusal, incomplete or tool_calls"),
    tool_calls: z
      .array(clientToolCallSchema)
      .optional()
      .describe("The calls of an OpenAI client's own tools that ended the run, which then has no outputs"),
    warnings: z
      .array(runErrorSchema)
      .optional()
      .describe("Model calls that were cut, filtered or refused, and files that were only partly read"),
    error: runErrorSchema.optional(),
    had_effects: z.boolean().optional().describe("It made an unsafe call, which may have had its effect"),
    waiting_for: z.array(pendingApprovalSchema).optional(),
    usage: usageSchema,
    feedback: feedbackSchema.optional(),
    created_at: timeSchema,
    finished_at: timeSchema.optional(),
  })
  .meta({ id: "Run" });

export const runPageSchema = pageSchemaOf(runSchema, "RunPage");

export type Run = z.infer<typeof runSchema>;
export type ClientToolCall = z.infer<typeof clientToolCallSchema>;
export type RunError = z.infer<typeof runErrorSchema>;
export type Difference = z.infer<typeof differenceSchema>;
export type Usage = z.infer<typeof usageSchema>;
export type PendingApproval = z.infer<typeof pendingApprovalSchema>;
