import { isObject, type Values } from "../../../../schemas/json.js";
import { fromJson, toJson } from "../../../../schemas/json-text.js";

export type Headers = Record<string, string | string[] | undefined>;

interface Particulars {
  /** The HTTP status, or the one that an error inside a 200 reports. */
  status?: number;
  /** The request's field that the server blames. */
  param?: string;
  retryAfterMs?: number;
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
}

const longestMessage = 4000;
const quota = /insufficient_quota|billing_hard_limit|billing_not_active|insufficient_balance/i;
const overflow =
  /context_length_exceeded|exceed_context_size|maximum context length|(prompt|input) is too long|exceeds? .{0,40}context|context (length|size|window).{0,40}(exceed|overflow)|input token count .{0,40}exceeds|reduce the length of the messages|maximum model length/i;

export function parseJson(text: string): unknown {
  try {
    return fromJson(text);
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
  const payload = parseJson(text);
  const error = errorIn(payload);
  if (status < 300 && !error && payload !== undefined) return payload;
  if (status >= 300 && status < 400) {
    throw new ProviderFailure("permanent", `it redirects to ${headers.location}. Correct the provider's base_url.`, {
      status,
    });
  }
  if (status < 300 && !error) {
    throw new ProviderFailure(
      "permanent",
      `its reply is not JSON ("${excerpt(text)}"). Check the provider's base_url.`,
    );
  }
  throw failureOf(error ?? (isObject(payload) ? payload : { message: excerpt(text) }), status, headers);
}

export function failureOf(error: Values, httpStatus = 200, headers: Headers = {}): ProviderFailure {
  const said = error.message ?? error.detail ?? error;
  const message = (typeof said === "string" ? said : toJson(said)).slice(0, longestMessage);
  const labels = [error.type, error.code, error.status].filter((label) => typeof label === "string").join(" ");
  const status = httpStatus >= 400 ? httpStatus : impliedStatus(error.code, labels);
  const param = typeof error.param === "string" ? error.param : undefined;
  const told = status === undefined ? message : `${message || "no reason was given"} (status ${status})`;
  return new ProviderFailure(kindOf(status, labels, message), told, {
    status,
    param,
    retryAfterMs: retryAfter(headers),
  });
}

function kindOf(status: number | undefined, labels: string, message: string): ProviderFailure["kind"] {
  if (status === 402 || quota.test(labels)) return "permanent";
  if (status === 429) return "transient";
  if (overflow.test(labels) || overflow.test(message)) return "overflow";
  return status === 408 || status === 409 || (status !== undefined && status >= 500) ? "transient" : "permanent";
}

function impliedStatus(code: unknown, labels: string): number | undefined {
  const status = typeof code === "string" ? Number(code) : code;
  if (typeof status === "number" && status >= 400 && status < 600) return status;
  if (/rate_limit/i.test(labels)) return 429;
  return /server_error|overloaded|unavailable/i.test(labels) ? 503 : undefined;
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

/** The words of a page or of plain text, on one line. */
function excerpt(text: string): string {
  return text
    .slice(0, longestMessage)
    .replace(/<[^<>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}
