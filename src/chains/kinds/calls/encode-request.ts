import { asText, isObject, type Values } from "../../../../schemas/json.js";
import { headerProblem, isSafeMethod, type OutboundRequest, withQuery } from "../../../connectors/http/request.js";
import type { CompileContext, Field } from "../../compiler/compile-context.js";

/** A request as a spec or a model gives it, before anything is encoded. */
export interface Draft {
  method: string;
  url: URL;
  query?: Values;
  headers?: Values;
  body?: unknown;
}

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
