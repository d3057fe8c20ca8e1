import { ChainyardError, hasCode } from "../../../base/errors.js";
import { parseLargeData } from "../../../base/text/parse-data.js";
import { parseJson } from "../../../base/text/parse-json.js";
import type { OutboundResponse } from "../../../connectors/http/outbound.js";
import { isSafeMethod, type OutboundRequest } from "../../../connectors/http/request.js";
import type { Context } from "../../engine/context.js";
import type { CallRules } from "./call-rules.js";

/** What the journal keeps of a response. Its other headers may hold a session's cookie. */
export interface HttpReply {
  status: number;
  content_type?: string;
  retry_after?: string;
  /** Those that the spec asked for. */
  headers?: Record<string, string>;
  body: string;
  cut: boolean;
}

const quotedCharacters = 500;
const charactersInAnEscape = 6;

/** `maxChars` is for a body that a model will read. */
export function toReply(
  { status, headers, body, cut }: Omit<OutboundResponse, "redirected">,
  maxChars?: number,
): HttpReply {
  const reply = { status, content_type: headers["content-type"], retry_after: headers["retry-after"], body, cut };
  if (maxChars === undefined) return reply;
  const start = body.slice(0, (maxChars + 1) * charactersInAnEscape);
  const text = saysJson(reply) || /^\s*[[{]/.test(start) ? withoutEscapes(start) : start;
  // The copy lets go of the whole body, which a slice would keep alive, and mends a pair that the cut has split.
  return { ...reply, body: Buffer.from(text.slice(0, maxChars)).toString(), cut: cut || text.length > maxChars };
}

/** The same JSON, with `\u5317` as the character that it stands for. Models read those badly, and pay for each digit. */
function withoutEscapes(json: string): string {
  return json.replace(/\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}/gi, (written) => {
    if (written[1] !== "u") return written;
    const codes = written
      .split(/\\u/i)
      .slice(1)
      .map((digits) => Number.parseInt(digits, 16));
    const character = String.fromCharCode(...codes);
    // A letter or digit of ASCII stays, since it could complete a secret that the redactor did not see.
    return /["\\\w\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(character) ? written : character;
  });
}

/** The API says that the request was wrong, and so that it did nothing. */
export function isRejection({ status }: HttpReply): boolean {
  return status === 400 || status === 422;
}

/** The body of a reply that succeeded, or whose status is accepted. */
export async function outputOf(
  request: OutboundRequest,
  reply: HttpReply,
  rules: CallRules,
  context: Context,
  accepted: readonly number[] = [],
): Promise<unknown> {
  const { method } = request;
  if (reply.status >= 400 && !accepted.includes(reply.status)) {
    const mayRepeat = isSafeMethod(method) || rules.idempotent || rules.idempotencyHeader !== undefined;
    throw statusFailure(method, new URL(request.url), reply, mayRepeat);
  }
  if (reply.cut) throw tooLong(new URL(request.url), context);
  const { body, content_type } = reply;
  const isJson = content_type === undefined ? /^\s*[[{]/.test(body) : saysJson(reply);
  if (!isJson) return body;
  const maxDepth = context.execution.resources.limits.json_depth;
  try {
    return await (parseLargeData(body, { format: "json", maxDepth }) ?? parseJson(body, maxDepth));
  } catch (error) {
    if (hasCode(error, "invalid_request")) return body;
    throw error;
  }
}

function saysJson({ content_type = "" }: HttpReply): boolean {
  return /^[^;]*[/+]json\s*(;|$)/i.test(content_type);
}

/** A status that may be another when the same request is sent later. */
export function isPassing(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

/** The error for a status of 400 or more. Only a call that may be made again can fail in a way that may pass. */
export function statusFailure(method: string, url: URL, reply: HttpReply, mayRepeat: boolean): ChainyardError {
  const { status, body } = reply;
  const excerpt = body.slice(0, quotedCharacters).trim();
  const message = `${method} ${url.origin}${url.pathname} was answered with status ${status}${excerpt ? `: ${excerpt}` : "."}`;
  const transient = mayRepeat && isPassing(status);
  return new ChainyardError("tool_failed", message, {
    transient,
    retryAfterMs: transient ? retryAfterOf(reply) : undefined,
  });
}

/** `Retry-After`, which is a number of seconds or a date, in milliseconds from now. */
export function retryAfterOf({ retry_after = "" }: HttpReply): number | undefined {
  const ms = /^\d{1,6}(\.\d+)?$/.test(retry_after) ? Number(retry_after) * 1000 : Date.parse(retry_after) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

export function tooLong(url: URL, { execution }: Context): ChainyardError {
  const limit = `limits.response_bytes (${execution.resources.limits.response_bytes})`;
  return new ChainyardError("tool_failed", `The response from ${url.host} is larger than ${limit}.`);
}
