import { z } from "zod";
import { givenFileSchema, runFileSchema } from "./file.js";
import { valuesSchema } from "./json.js";
import { callerIdSchema, chainRefSchema } from "./names.js";
import { pageQuerySchema } from "./page.js";
import { runStatuses } from "./run.js";

const budgetSchema = z
  .strictObject({
    max_model_calls: z.int().min(0).optional(),
    max_tokens: z.int().min(0).optional(),
    max_cost: z.number().min(0).optional(),
    timeout_ms: z.int().min(1).optional(),
  })
  .meta({ id: "Budget" });

const webhookSchema = z
  .strictObject({
    url: z.url({ protocol: /^https?$/ }).max(2048),
    credential: z.string().optional().describe("A configured credential to send along"),
  })
  .meta({ id: "Webhook" });

export const tokensSchema = z
  .record(
    z.string().max(200),
    z
      .string()
      .max(16_384)
      .regex(/^[\x21-\x7e]+$/, 'must be the token alone: ASCII with no spaces, and no "Bearer"'),
  )
  .refine((tokens) => Object.keys(tokens).length <= 32, "must have at most 32 tokens");

const tokens = tokensSchema
  .optional()
  .describe("`{credential: token}`, for credentials with `bearer: caller`. They are kept only until the run ends");

const mostMetadataKeys = 32;

/** What every request that starts a run may say. */
export const runOptionsSchema = z.strictObject({
  response_mode: z.enum(["blocking", "streaming", "background"]).optional().describe("By default, blocking"),
  vars: valuesSchema.optional().describe("Values that the caller vouches for, such as the signed-in customer"),
  tokens,
  user: callerIdSchema.optional().describe("The end user"),
  budget: budgetSchema.optional(),
  on_disconnect: z
    .enum(["cancel", "continue"])
    .optional()
    .describe("What a hang-up does: by default cancel, and continue with an idempotency key"),
  webhook: webhookSchema.optional(),
  store: z.boolean().optional().describe("With `false`, its content is dropped once it has ended and been delivered"),
  metadata: z
    .record(callerIdSchema, z.string().max(512))
    .refine(
      (metadata) => Object.keys(metadata).length <= mostMetadataKeys,
      `must have at most ${mostMetadataKeys} keys`,
    )
    .optional()
    .describe("Strings that are echoed and searchable"),
});

const inputs = valuesSchema.optional();

export const runRequestSchema = runOptionsSchema.extend({ inputs }).meta({ id: "RunRequest" });

export const inlineRunRequestSchema = runOptionsSchema
  .extend({ chain: valuesSchema.describe("The spec"), inputs })
  .meta({ id: "InlineRunRequest" });

export const chatRequestSchema = runOptionsSchema
  .extend({
    message: z.string().describe("Goes to the chain's main input"),
    files: z.array(givenFileSchema).optional().describe("Attached to the message, for as long as it is in the window"),
    conversation_id: callerIdSchema.optional().describe("Left out, or new, it starts a conversation"),
    inputs,
  })
  .meta({ id: "ChatRequest" });

export const runHeadersSchema = z.looseObject({
  "idempotency-key": callerIdSchema.optional().describe("For 24 hours, a repeat of the request gets the first run"),
});

export const resumeRequestSchema = z
  .strictObject({
    approved: z.boolean().optional().describe("The decision on an approval. A question to the user needs none"),
    outputs: valuesSchema.optional().describe("What the person filled in. The reply to a question is `output`"),
    id: z.string().optional().describe("Which approval, where the run waits for several"),
    tokens: tokens.describe("Fresh tokens, in place of those that the run has"),
  })
  .meta({ id: "ResumeRequest" });

export const askedRunSchema = z
  .object({
    inputs: valuesSchema,
    vars: valuesSchema.optional(),
    message: z.string().optional().describe("The chat message that started it"),
    files: z.array(runFileSchema).optional().describe("The files of that message"),
  })
  .meta({ id: "AskedRun" });

export const replayRequestSchema = z
  .strictObject({
    chain: chainRefSchema.optional().describe("The version to run. By default, the recorded run's"),
    offline: z.boolean().optional().describe("Makes no call at all"),
    allow_effects: z.boolean().optional().describe("Allows unsafe calls that were not recorded"),
    tokens,
  })
  .meta({ id: "ReplayRequest" });

const instant = z.iso.datetime({ offset: true });

export const waitQuerySchema = z.object({
  wait_ms: z.coerce.number().int().min(0).max(600_000).optional().describe("Holds the answer until it ends or waits"),
});

export const runFilterSchema = pageQuerySchema.extend({
  status: z.enum(runStatuses).optional(),
  chain: chainRefSchema.optional().describe("A chain's name, or `name@version`"),
  user: callerIdSchema.optional(),
  conversation_id: callerIdSchema.optional(),
  since: instant.optional().describe("Created at or after this time"),
  until: instant.optional().describe("Created before this time"),
  max_score: z
    .preprocess((text) => (text === "" ? Number.NaN : text), z.coerce.number().min(0).max(1))
    .optional()
    .describe("Only those whose feedback has this score or a lower one"),
  metadata: z
    .preprocess((given) => (typeof given === "string" ? [given] : given), z.array(z.string()))
    .optional()
    .describe("`key:value`, once for each pair that must match. `metadata.key=value` means the same"),
});

export type AskedRun = z.infer<typeof askedRunSchema>;
export type Budget = z.infer<typeof budgetSchema>;
export type Tokens = z.infer<typeof tokensSchema>;
export type Webhook = z.infer<typeof webhookSchema>;
export type RunOptions = z.infer<typeof runOptionsSchema>;
export type ResumeRequest = z.infer<typeof resumeRequestSchema>;
export type ReplayRequest = z.infer<typeof replayRequestSchema>;
export type RunFilter = z.infer<typeof runFilterSchema>;
