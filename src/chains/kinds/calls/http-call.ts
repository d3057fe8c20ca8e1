import { asText, isObject, type Values } from "../../../../schemas/json.js";
import { ChainyardError } from "../../../base/errors.js";
import type { OutboundResponse, SendOptions } from "../../../connectors/http/outbound.js";
import { headerProblem, isSafeMethod, type OutboundRequest, withQuery } from "../../../connectors/http/request.js";
import type { CompileContext, Field } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import { effect } from "../../engine/effect.js";

/** A request as a spec or a model gives it, before anything is encoded. */
export interface Draft {
  method: string;
  url: URL;
  query?: Values;
  headers?: Values;
  body?: unknown;
}

/** What the journal keeps of a response. Its other headers may hold a session's cookie. */
export interface HttpReply {
  status: number;
  content_type?: string;
  retry_after?: string;
  body: string;
  cut: boolean;
}

interface CallOptions extends Pick<SendOptions, "allows" | "followRedirects"> {
  idempotent: boolean;
  /** The most characters of the body to keep. */
  maxChars?: number;
}

const quotedCharacters = 500;

export function checkHeaderNames(headers: Values | undefined, field: Field, compiler: CompileContext): void {
  for (const name of Object.keys(headers ?? {})) {
    const problem = headerProblem(name, "");
    if (problem) compiler.error([...[field].flat(), name], "invalid_field", `cannot be sent. ${problem}`);
  }
}

/** Encodes each part exactly once. A null is left out, and a list in a query or a form repeats its name. */
export function encodeRequest(
  { method, url, query = {}, headers = {}, body }: Draft,
  credential?: string,
): OutboundRequest {
  const given = Object.entries(headers).filter(([, value]) => value !== null);
  const texts = Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), asText(value)]));
  const request: OutboundRequest = { method, url: withQuery(url, parametersOf(query)).href, credential };
  if (body !== undefined && !isSafeMethod(method)) {
    texts["content-type"] ??= typeof body === "string" ? "text/plain; charset=utf-8" : "application/json";
    const isForm = /^application\/x-www-form-urlencoded/i.test(texts["content-type"]) && isObject(body);
    request.body = isForm ? formOf(body) : asText(body);
  }
  if (Object.keys(texts).length > 0) request.headers = texts;
  return request;
}

function parametersOf(values: Values): [string, string[]][] {
  return Object.entries(values).map(([name, value]) => [name, [value ?? []].flat().map(asText)]);
}

function formOf(values: Values): string {
  const form = new URLSearchParams();
  for (const [name, texts] of parametersOf(values)) for (const text of texts) form.append(name, text);
  return form.toString();
}

/** The API says that the request was wrong, and so that it did nothing. */
export function isRejection({ status }: HttpReply): boolean {
  return status === 400 || status === 422;
}

export function callHttp(context: Context, request: OutboundRequest, options: CallOptions): Promise<HttpReply> {
  const { idempotent, maxChars = Number.POSITIVE_INFINITY, ...bounds } = options;
  return effect(context, {
    type: "http",
    request,
    unsafe: !idempotent && !isSafeMethod(request.method),
    refused: isRejection,
    perform: async ({ signal, traceparent }) =>
      toReply(await context.execution.resources.outbound.send(request, { ...bounds, signal, traceparent }), maxChars),
  });
}

export function toReply({ status, headers, body, cut }: OutboundResponse, maxChars: number): HttpReply {
  const isLong = body.length > maxChars;
  return {
    status,
    content_type: headers["content-type"],
    retry_after: headers["retry-after"],
    // The copy lets go of the whole body, which a slice would keep alive, and mends a pair that the cut has split.
    body: isLong ? Buffer.from(body.slice(0, maxChars)).toString() : body,
    cut: cut || isLong,
  };
}

/** The error for a status of 400 or more. Only a call that may be made again can fail in a way that may pass. */
export function statusFailure(method: string, url: URL, reply: HttpReply, mayRepeat: boolean): ChainyardError {
  const { status, body, retry_after } = reply;
  const excerpt = body.slice(0, quotedCharacters).trim();
  const message = `${method} ${url.origin}${url.pathname} was answered with status ${status}${excerpt ? `: ${excerpt}` : "."}`;
  const transient = mayRepeat && (status === 408 || status === 429 || (status >= 500 && status !== 501));
  const retryAfterMs = transient && /^\d{1,6}$/.test(retry_after ?? "") ? Number(retry_after) * 1000 : undefined;
  return new ChainyardError("tool_failed", message, { transient, retryAfterMs });
}

export function tooLong(url: URL, { execution }: Context): ChainyardError {
  const limit = `limits.response_bytes (${execution.resources.limits.response_bytes})`;
  return new ChainyardError("tool_failed", `The response from ${url.host} is larger than ${limit}.`);
}
