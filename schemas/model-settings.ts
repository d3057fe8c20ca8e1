import { z } from "zod";
import { httpUrl } from "./http.js";

const paceFields = {
  max_concurrency: z.int().positive().optional().describe("The most calls at once from one process"),
  requests_per_minute: z.number().positive().optional().describe("The most calls a minute from one process"),
};
const extra_body = z
  .record(z.string(), z.unknown())
  .optional()
  .describe("Merged into each request's body, at any depth. `null` takes a field out");

export const providerSchema = z.strictObject({
  protocol: z
    .enum(["openai", "openai_responses", "anthropic", "google", "bedrock"])
    .default("openai")
    .describe("`openai` is chat completions, which most servers speak"),
  base_url: httpUrl
    .optional()
    .describe(
      "Such as `https://api.groq.com/openai/v1`. Only the protocol `openai` needs one. A query, such as Azure's `api-version`, is kept",
    ),
  api_key: z
    .string()
    .optional()
    .describe("With neither this nor `base_url`, the variable of the protocol's maker is read"),
  headers: z
    .record(z.string(), z.string())
    .optional()
    .describe("Sent with every call, and removed from error messages as the key is"),
  region: z
    .string()
    .regex(/^[a-z\d-]+$/, "must be an AWS region, such as us-east-1")
    .optional()
    .describe("Bedrock's region: by default `AWS_REGION` or `AWS_DEFAULT_REGION`"),
  access_key_id: z.string().optional().describe("Signs Bedrock's calls: by default `AWS_ACCESS_KEY_ID`"),
  secret_access_key: z.string().optional().describe("By default `AWS_SECRET_ACCESS_KEY`"),
  session_token: z.string().optional().describe("By default `AWS_SESSION_TOKEN`"),
  ...paceFields,
  extra_body,
  max_tokens_field: z
    .enum(["max_tokens", "max_completion_tokens"])
    .optional()
    .describe("The field that carries `max_tokens`: by default `max_completion_tokens` for OpenAI and Azure"),
  embedding_batch_size: z
    .int()
    .positive()
    .default(64)
    .describe("The most texts in one embedding call. A batch that the server finds too large is split"),
});

const fileKindSchema = z.enum(["image", "pdf"]);

/** What a server may refuse, and a call can do without. */
const featureSchema = z.enum([
  "temperature",
  "top_p",
  "stop",
  "seed",
  "reasoning_effort",
  "max_tokens",
  "max_completion_tokens",
  "stream",
  "stream_options",
  "json_schema",
  "loose_schema",
  "json_object",
  "cache_marks",
]);

const price = z.number().nonnegative();

export const modelSchema = z.strictObject({
  provider: z
    .string()
    .default("default")
    .describe(
      "A provider's name, `default` for the one that the environment describes, or `local` to run it on this machine",
    ),
  id: z
    .string()
    .min(1)
    .optional()
    .describe("The provider's name for it, or a local one's source; by default its own name"),
  fallbacks: z
    .array(z.string())
    .default([])
    .describe(
      "The models to try in turn when it fails, unless text has reached the caller. Their own fallbacks are not followed",
    ),
  price: z
    .strictObject({ input: price, cached_input: price.optional(), cache_write: price.optional(), output: price })
    .optional()
    .describe(
      "`{input, output, cached_input?, cache_write?}`: the price of a million tokens. Those read from a cache or written to it cost `input` unless set",
    ),
  accepts: z
    .array(fileKindSchema)
    .optional()
    .describe("The files that it takes as they are: by default images, and none for a local model"),
  ...paceFields,
  extra_body,
  unsupported: z.array(featureSchema).optional().describe("What is never sent to it"),
  think_tags: z.boolean().optional().describe("With `false`, `<think>` and `</think>` in its answers are plain text"),
  context_size: z
    .int()
    .min(64)
    .optional()
    .describe("A local model's window in tokens: by default its own, up to 8,192, or 2,048 for embeddings"),
});

export type ProviderSettings = z.infer<typeof providerSchema>;
export type ModelSettings = z.infer<typeof modelSchema>;
export type PaceSettings = z.infer<z.ZodObject<typeof paceFields>>;
export type Feature = z.infer<typeof featureSchema>;
export type FileKind = z.infer<typeof fileKindSchema>;
