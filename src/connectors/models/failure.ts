import { isObject, type Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Limits } from "../../../schemas/limits.js";
import type { Feature } from "../../../schemas/model-settings.js";

export type Headers = Record<string, string | string[] | undefined>;

interface Particulars {
  /** The HTTP status, or the one that an error inside a 200 reports. */
  status?: number;
  /** The request's field that the server blames. */
  param?: string;
  retryAfterMs?: number;
  /** What the protocol added to the request by itself, and could do without. */
  features?: Feature[];
}

/** Why one try failed. Its message may still hold a key: the provider removes that as it reports the failure. */
export class ProviderFailure extends Error {
  constructor(
    readonly kind: "transient" | "permanent" | "overflow",
    message: string,
    readonly particulars: Particulars = {},
  ) {
    super(message);
  }

  get isRateLimit(): boolean {
    return this.kind === "transient" && this.particulars.status === 429;
  }

  get retryAfterMs(): number | undefined {
    return this.particulars.retryAfterMs;
  }
}

const longestMessage = 4000;
const quota = /insufficient_quota|billing_hard_limit|billing_not_active|insufficient_balance/i;
/** No wait would let this one request through, so it must not slow the others. */
const overRateLimit = /request too large/i;
const overflow =
  /context_length_exceeded|exceed_context_size|maximum context length|(prompt|input) is too long|exceeds? .{0,40}context|context (length|size|window).{0,40}(exceed|overflow)|input token count .{0,40}exceeds|reduce the length of the messages|maximum model length/i;

export function jsonOrNothing(text: string, read: (text: string) => unknown = fromJson): unknown {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

/** The error in a reply or a chunk, whatever its status. Gemini wraps it in an array, and vLLM may not wrap it at all. */
export function errorIn(payload: unknown): Values | undefined {
  const body = Array.isArray(payload) ? payload[0] : payload;
  if (!isObject(body)) return undefined;
  if (body.error) return isObject(body.error) ? body.error : { message: body.error };
  return body.object === "error" ? body : undefined;
}

/** The JSON of a successful response. Anything else is thrown as the failure that it is. */
export function readPayload(response: { status: number; headers: Headers; text: string }): unknown {
  const { status, headers, text } = response;
  const payload = jsonOrNothing(text);
  const error = errorIn(payload);
  if (status < 300 && !error && payload !== undefined) return payload;
  throw failureOfResponse(status, headers, payload, text);
}

export function failureOfResponse(status: number, headers: Headers, payload: unknown, text: string): ProviderFailure {
  const error = errorIn(payload);
  const advice = "the provider's base_url.";
  if (status >= 300 && status < 400) {
    return new ProviderFailure("permanent", `it redirects to ${headers.location}. Correct ${advice}`, { status });
  }
  if (status < 300 && !error) {
    return new ProviderFailure("permanent", `its reply is not JSON ("${excerpt(text)}"). Check ${advice}`);
  }
  return failureOf(error ?? (isObject(payload) ? payload : { message: excerpt(text) }), status, headers);
}

export function failureOf(outer: Values, httpStatus = 200, headers: Headers = {}): ProviderFailure {
  const error = unwrapped(outer);
  const said = error.message ?? error.Message ?? error.detail ?? error;
  const message = (typeof said === "string" ? said : toJson(said)).slice(0, longestMessage);
  const labels = [error.type, error.code, error.status].filter((label) => typeof label === "string").join(" ");
  const status = httpStatus >= 400 ? httpStatus : impliedStatus(outer.code, labels);
  const param = typeof error.param === "string" ? error.param : undefined;
  const told = status === undefined ? message : `${message || "no reason was given"} (status ${status})`;
  const retryAfterMs = retryAfter(headers) ?? retryDelay(error);
  return new ProviderFailure(kindOf(status, labels, message), told, { status, param, retryAfterMs });
}

export function silence(limits: Limits, limit: "first_token_ms" | "between_tokens_ms"): ProviderFailure {
  return new ProviderFailure("transient", `it wrote nothing for ${limits[limit]} ms (limits.${limit}).`);
}

export function tooLarge({ response_bytes }: Limits): ProviderFailure {
  return new ProviderFailure("permanent", `its reply is larger than ${response_bytes} bytes (limits.response_bytes).`);
}

export function connectionFailure(error: Error & { code?: unknown }, wasConnected: boolean): ProviderFailure {
  if (error.cause instanceof Error) return connectionFailure(error.cause, wasConnected);
  if (error.code === "UND_ERR_RES_EXCEEDED_MAX_SIZE") {
    return new ProviderFailure("permanent", "its reply is larger than limits.response_bytes.");
  }
  const what = wasConnected ? "the connection was lost" : "it cannot be reached";
  return new ProviderFailure("transient", `${what} (${error.message || error.code}).`);
}

/** OpenRouter says "Provider returned error", and keeps the provider's own as text in `metadata.raw`. */
function unwrapped(error: Values): Values {
  const raw = isObject(error.metadata) ? error.metadata.raw : undefined;
  if (!raw) return error;
  const payload = typeof raw === "string" ? jsonOrNothing(raw) : raw;
  return { ...error, message: raw, ...(errorIn(payload) ?? (isObject(payload) ? payload : {})) };
}

function kindOf(status: number | undefined, labels: string, message: string): ProviderFailure["kind"] {
  if (status === 402 || quota.test(labels)) return "permanent";
  if (status === 429) return overRateLimit.test(message) ? "overflow" : "transient";
  if (overflow.test(labels) || overflow.test(message)) return "overflow";
  return status === 408 || status === 409 || (status !== undefined && status >= 500) ? "transient" : "permanent";
}

function impliedStatus(code: unknown, labels: string): number | undefined {
  const status = typeof code === "string" ? Number(code) : code;
  if (typeof status === "number" && status >= 400 && status < 600) return status;
  if (/rate_limit|resource_exhausted|throttling/i.test(labels)) return 429;
  return /server_?e(rror|xception)|api_error|stream_?error|overloaded|unavailable/i.test(labels) ? 503 : undefined;
}

function retryAfter(headers: Headers): number | undefined {
  const after = String(headers["retry-after"] || undefined);
  const readings = [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** Google's `RetryInfo`, such as `"retryDelay": "1.5s"`. */
function retryDelay({ details }: Values): number | undefined {
  const delay = Array.isArray(details) ? details.find((detail) => detail?.retryDelay)?.retryDelay : undefined;
  const seconds = Number.parseFloat(delay);
  return seconds >= 0 ? seconds * 1000 : undefined;
}

/** The words of a page or of plain text, on one line. */
function excerpt(text: string): string {
  return text
    .slice(0, longestMessage)
    .replace(/<[^<>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}
