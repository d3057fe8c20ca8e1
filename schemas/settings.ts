import { z } from "zod";
import { headersSchema, httpUrl } from "./http.js";
import { limitsSchema } from "./limits.js";
import { modelSchema, providerSchema } from "./model-settings.js";
import { nameSchema } from "./names.js";
import type { TracingSettings } from "./tracing.js";

const strings = z.record(z.string(), z.string());
const argv = z.tuple([z.string().min(1)], z.string()).describe("The program and its first arguments");
const namespaces = z.array(nameSchema).default(["default"]).describe("The namespaces whose chains may use it");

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
    headers: headersSchema.default({}).describe("Set on each request, in place of any of the same name"),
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
  z.strictObject({ url: httpUrl, headers: headersSchema.default({}), namespaces }),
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
