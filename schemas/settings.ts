import { z } from "zod";
import { limitsSchema } from "./limits.js";
import { nameSchema } from "./names.js";
import type { TracingSettings } from "./tracing.js";

export const httpUrl = z.url({ protocol: /^https?$/ });
const strings = z.record(z.string(), z.string());
const headers = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "cannot be an HTTP header's"),
  z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, "must be one line of Latin-1 text, as an HTTP header is"),
);
const argv = z.tuple([z.string().min(1)], z.string()).describe("The program and its first arguments");
const namespaces = z.array(nameSchema).default(["default"]).describe("The namespaces whose chains may use it");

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
  headers: strings.optional().describe("Sent with every call, and removed from error messages as the key is"),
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

export const webhookSecretSchema = z
  .string()
  .regex(
    /^whsec_(?:[A-Za-z0-9+/]{4}){8,}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
    "must be whsec_ and then 24 or more random bytes in base64, such as `openssl rand -base64 32` writes",
  );

const oauth2Schema = z.strictObject({
  token_url: httpUrl,
  client_id: z.string().min(1),
  client_secret: z.string().min(1),
  scope: z.string().optional().describe("Scopes, separated by spaces"),
  audience: z.string().optional().describe("The API's identifier, for servers that ask for one"),
});

export const credentialSchema = z
  .strictObject({
    origin: httpUrl.transform((url) => new URL(url).origin).describe("The only origin that it is sent to"),
    headers: headers.default({}).describe("Set on each request, in place of any of the same name"),
    query: strings.default({}).describe("Query parameters that are set in the same way"),
    oauth2: oauth2Schema
      .optional()
      .describe(
        "`{token_url, client_id, client_secret, scope?, audience?}`: gets its bearer token by the client-credentials grant",
      ),
    bearer: z.literal("caller").optional().describe("Its bearer token is the one in the run's `tokens`"),
    webhook_secret: webhookSecretSchema.optional().describe("Signs the webhooks that name this credential"),
    namespaces,
  })
  .refine(({ oauth2, bearer }) => !(oauth2 && bearer), "may have oauth2 or bearer, but not both");

export const commandSchema = z.strictObject({ argv, namespaces });

export const mcpServerSchema = z.union([
  z.strictObject({ url: httpUrl, headers: headers.default({}), namespaces }),
  z.strictObject({ argv, env: strings.default({}), namespaces }),
]);

export const scopeSchema = z.enum(["run", "read", "write", "approve", "keys"]);

export const logLevelSchema = z.enum(["fatal", "error", "warn", "info", "debug", "trace", "silent"]);

export const bearerKeySchema = z
  .string()
  .regex(/^[\x21-\x7e]+$/, "must be ASCII letters, digits and punctuation, with no spaces");

export const keySchema = z.strictObject({
  key: bearerKeySchema.describe("The secret, which should be long and random"),
  name: z
    .string()
    .min(1)
    .optional()
    .describe("What logs, approvals and its runs' `key_id` call it: by default `key-` and eight digits of its SHA-256"),
  namespace: nameSchema.default("default").describe("The only namespace that it can use"),
  scopes: z.array(scopeSchema).min(1).default(["run", "read"]).describe("What it may do"),
  requests_per_minute: z
    .int()
    .positive()
    .optional()
    .describe("Counted by each process in one-minute windows. Past it, the answer is 429 with `Retry-After`"),
  store: z.boolean().optional().describe("With `false`, its runs' content is dropped once it has been delivered"),
});

const originSchema = z
  .string()
  .refine(
    (text) => text === "*" || (/^[a-z][a-z\d+.-]*:\/\/[^/?#@*\s]+\/?$/i.test(text) && URL.canParse(text)),
    'must be an origin with no path, such as https://app.example.com, or "*"',
  )
  // As a browser writes it. An app's own scheme, such as capacitor://, has no origin for `URL` to give.
  .transform((text) => (/^https?:/i.test(text) ? new URL(text).origin : text.replace(/\/$/, "")));

/** The contents of `chainyard.yaml`. */
export const settingsFileSchema = z.strictObject({
  providers: z
    .record(z.string(), providerSchema)
    .default({})
    .describe("The servers that models are called at, by name"),
  models: z.record(z.string(), modelSchema).default({}).describe("The models that a spec may name"),
  local_threads: z
    .int()
    .positive()
    .optional()
    .describe("Threads for local models: by default a chat leaves one core free"),
  credentials: z.record(z.string(), credentialSchema).default({}).describe("The keys and tokens for APIs, by name"),
  commands: z
    .record(z.string(), commandSchema)
    .default({})
    .describe("`{name: {argv, namespaces?}}`: the programs that a `command` chain may run"),
  mcp_servers: z
    .record(z.string(), mcpServerSchema)
    .default({})
    .describe("By name, each `{url, headers?, namespaces?}` or `{argv, env?, namespaces?}`"),
  outbound_proxy: z.boolean().default(false).describe("Sends chains' requests and webhooks through the proxy too"),
  keys: z.array(keySchema).default([]).describe("Who may call the service"),
  cors: z
    .strictObject({ origins: z.array(originSchema) })
    .default({ origins: [] })
    .describe("`{origins}`: the web pages that may call the API"),
  limits: limitsSchema.prefault({}).describe("Sizes, counts and times"),
});

export type ProviderSettings = z.infer<typeof providerSchema>;
export type ModelSettings = z.infer<typeof modelSchema>;
export type PaceSettings = z.infer<z.ZodObject<typeof paceFields>>;
export type Feature = z.infer<typeof featureSchema>;
export type FileKind = z.infer<typeof fileKindSchema>;
export type Credential = z.infer<typeof credentialSchema>;
export type OAuth2 = z.infer<typeof oauth2Schema>;
export type Command = z.infer<typeof commandSchema>;
export type McpServer = z.infer<typeof mcpServerSchema>;
export type Scope = z.infer<typeof scopeSchema>;

/** `HTTP_PROXY`, `HTTPS_PROXY`, and the entries of `NO_PROXY`. */
export interface Proxies {
  http?: string;
  https?: string;
  except: string[];
}

/** The file and the environment together. `OPENAI_BASE_URL` and `OPENAI_API_KEY` become the provider `default`. */
export interface Settings extends z.infer<typeof settingsFileSchema> {
  host: string;
  port: number;
  log_level: z.infer<typeof logLevelSchema>;
  production: boolean;
  /** The folder of the SQLite database, as an absolute path. */
  data: string;
  /** The folder that local models are downloaded to, as an absolute path. */
  model_cache: string;
  database_url?: string;
  /** The bearer key with every right in every namespace. */
  api_key?: string;
  /** Signs every namespace's webhooks, in place of a secret for each. */
  webhook_secret?: string;
  /** Private or loopback hosts that chains may reach, as `host` or `host:port`. */
  allow_hosts: string[];
  proxies?: Proxies;
  default_model?: string;
  default_embedding_model?: string;
  /** Absent unless an exporter is set. */
  tracing?: TracingSettings;
}
