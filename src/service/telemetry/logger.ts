import { createRequire } from "node:module";
import { type DestinationStream, type Logger, pino } from "pino";
import { toJson } from "../../../schemas/json-text.js";
import type { Settings } from "../../../schemas/settings.js";

/** A shorter value is more likely a word such as `v2` than a secret, and hiding it would garble every line. */
const shortestSecret = 8;

/** Readable in a terminal and JSON elsewhere. Every secret in the settings is removed from every line. */
export function createLogger(settings: Settings, destination: DestinationStream | undefined = terminal()): Logger {
  const secrets = secretsOf(settings);
  const redact = (line: string) => secrets.reduce((text, secret) => text.replaceAll(secret, "[redacted]"), line);
  return pino(
    {
      level: settings.log_level,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: (error) => describeError(error, 5) },
      hooks: { streamWrite: redact },
    },
    destination,
  );
}

function terminal(): DestinationStream | undefined {
  if (!process.stdout.isTTY) return undefined;
  const pretty: typeof import("pino-pretty") = createRequire(import.meta.url)("pino-pretty");
  return pretty({ ignore: "pid,hostname", translateTime: "SYS:HH:MM:ss", singleLine: true, sync: true });
}

/** Only these fields: libraries hang whole requests, rows and headers on their errors. */
function describeError(error: unknown, causes: number): unknown {
  if (!(error instanceof Error)) return String(error);
  const { name, message, stack, cause } = error;
  const code = "code" in error ? error.code : undefined;
  return {
    type: name,
    code,
    message,
    stack,
    cause: cause && causes > 0 ? describeError(cause, causes - 1) : undefined,
  };
}

/** Each secret as it would stand in a line of JSON, longest first, since one may hold another. */
function secretsOf(settings: Settings): string[] {
  const { api_key, keys, providers, credentials, mcp_servers, database_url } = settings;
  const values = [
    api_key,
    ...[settings, ...Object.values(credentials)].map(({ webhook_secret }) => webhook_secret),
    /^[^:]+:\/\/[^:]*:(.+)@/.exec(database_url ?? "")?.[1],
    ...keys.map(({ key }) => key),
    ...Object.values(settings.tracing?.headers ?? {}),
    ...Object.values(providers).flatMap((provider) => [provider.api_key, ...Object.values(provider.headers ?? {})]),
    ...Object.values(credentials).flatMap(({ headers, query }) => [...Object.values(headers), ...Object.values(query)]),
    ...Object.values(credentials).map(({ oauth2 }) => oauth2?.client_secret),
    ...Object.values(mcp_servers).flatMap((server) => Object.values("url" in server ? server.headers : server.env)),
  ];
  const forms = values
    .flatMap((value) => (value === undefined ? [] : [value, value.replace(/^(Bearer|Basic|Token) +/i, "")]))
    .filter((value) => value.length >= shortestSecret)
    .flatMap((value) => [toJson(value).slice(1, -1), new URLSearchParams({ "": value }).toString().slice(1)]);
  return [...new Set(forms)].sort((a, b) => b.length - a.length);
}
