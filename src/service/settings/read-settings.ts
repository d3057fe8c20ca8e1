import { isIP, isIPv6 } from "node:net";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { httpUrl } from "../../../schemas/http.js";
import { bearerKeySchema, logLevelSchema, type Settings, webhookSecretSchema } from "../../../schemas/settings.js";
import { faultsOf } from "../../base/text/zod-faults.js";
import { checkSettings } from "./check-settings.js";
import { readEnvironment, type Variables } from "./read-environment.js";
import { readProviders, readProxies } from "./read-providers.js";
import { readSettingsFile } from "./read-settings-file.js";
import { readTracing } from "./read-tracing.js";
import { wrongSetting } from "./setting-source.js";

const hostName = /^[\p{L}\d_]([\p{L}\d_.-]*)$/u;
const isPort = (text: string) => /^\d{1,5}$/.test(text) && Number(text) <= 65_535;

const variablesSchema = z.object({
  HOST: z
    .string()
    .transform((host) => host.replace(/^\[(.*)\]$/, "$1"))
    .refine(
      (host) => isIP(host) !== 0 || hostName.test(host),
      "must be an address or a host's name, with no scheme or port",
    )
    .default("127.0.0.1"),
  PORT: z.string().refine(isPort, "must be a number from 0 to 65535").transform(Number).default(8081),
  LOG_LEVEL: z.string().toLowerCase().pipe(logLevelSchema).default("info"),
  OPENAI_BASE_URL: httpUrl.optional(),
  OPENAI_API_KEY: bearerKeySchema.optional(),
  CHAINYARD_API_KEY: bearerKeySchema.optional(),
  CHAINYARD_WEBHOOK_SECRET: webhookSecretSchema.optional(),
  CHAINYARD_LOCAL_THREADS: z
    .string()
    .regex(/^[1-9]\d{0,2}$/, "must be a number from 1 to 999")
    .transform(Number)
    .optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://; leave it unset for the embedded SQLite database")
    .optional(),
});

/** The environment over `.env`, with the settings file. A wrong setting throws, with one line that says which. */
export function readSettings(environment: NodeJS.ProcessEnv, folder: string): Settings {
  const variables = readEnvironment(environment, folder);
  const given = Object.fromEntries(variables);
  const { data, error } = variablesSchema.safeParse(given);
  // The fault's message starts with the variable's JSON Pointer.
  if (error) throw wrongSetting(faultsOf(variablesSchema, given, error, "")[0]?.message.slice(1) ?? "");
  const { contents, wrongAt } = readSettingsFile(variables, folder);
  const pathOf = (path: string) =>
    resolve(
      folder,
      path.replace(/^~(?=$|[/\\])/, () => homeOf(variables)),
    );

  const settings: Settings = {
    ...contents,
    providers: readProviders(contents, variables),
    proxies: readProxies(variables),
    host: data.HOST,
    port: data.PORT,
    log_level: data.LOG_LEVEL,
    production: variables.get("NODE_ENV") === "production",
    data: pathOf(variables.get("CHAINYARD_DATA") ?? "data"),
    model_cache: pathOf(variables.get("CHAINYARD_MODEL_CACHE") ?? join(cacheFolder(variables), "chainyard", "models")),
    local_threads: data.CHAINYARD_LOCAL_THREADS ?? contents.local_threads,
    database_url: data.DATABASE_URL,
    api_key: data.CHAINYARD_API_KEY,
    webhook_secret: data.CHAINYARD_WEBHOOK_SECRET,
    allow_hosts: allowedHosts(variables.get("CHAINYARD_ALLOW_HOSTS") ?? ""),
    default_model: variables.get("CHAINYARD_MODEL"),
    default_embedding_model: variables.get("CHAINYARD_EMBEDDING_MODEL"),
    tracing: readTracing(variables),
  };
  checkSettings(settings, wrongAt);
  return settings;
}

function allowedHosts(list: string): string[] {
  const entries = list
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const wrong = entries.findIndex((entry) => !isHostAndPort(entry));
  if (wrong === -1) return entries;
  throw wrongSetting(
    `CHAINYARD_ALLOW_HOSTS: entry ${wrong + 1} must be a host or host:port, such as 10.0.0.5 or [::1]:8080, with no scheme, path or wildcard.`,
  );
}

function isHostAndPort(entry: string): boolean {
  if (isIPv6(entry)) return true;
  const [, address, name = "", port] = /^(?:\[(.+)\]|([^:]+))(?::(.*))?$/.exec(entry) ?? [];
  const isHost = address === undefined ? hostName.test(name) && URL.canParse(`http://${name}`) : isIPv6(address);
  return isHost && (port === undefined || (isPort(port) && Number(port) > 0));
}

function homeOf(variables: Variables): string {
  return variables.get("HOME") ?? homedir();
}

function cacheFolder(variables: Variables): string {
  const usual = process.platform === "darwin" ? "Library/Caches" : ".cache";
  return variables.get("XDG_CACHE_HOME") ?? variables.get("LOCALAPPDATA") ?? join(homeOf(variables), usual);
}
