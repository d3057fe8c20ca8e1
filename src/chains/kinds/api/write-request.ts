import { asText, isObject, type Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import { digestOf } from "../../../base/digest.js";
import { scanJson } from "../../../base/text/scan-json.js";
import { formEncode, isSafeMethod, percentEncode, refusal, withQuery } from "../../../connectors/http/request.js";
import type { Draft } from "../calls/encode-request.js";
import {
  essenceOf,
  formType,
  isXml,
  multipartType,
  type Operation,
  type Parameter,
  type RequestBody,
  type Style,
} from "./operations.js";
import { joined, pairsOf } from "./styles.js";

const unchanged = (text: string) => text;

export function parameterAt({ parameters }: Operation, place: string, name: string): Parameter | undefined {
  const isSame = (other: string) => (place === "header" ? other.toLowerCase() === name.toLowerCase() : other === name);
  return parameters.find((parameter) => parameter.in === place && isSame(parameter.name));
}

/**
 * The draft with each name as the API will see it, so that fixed values can be laid over them: an object that is sent
 * as its fields is replaced by them, and a list that was written into the URL is taken out to be written in its style.
 */
export function withNamesAsSent(draft: Draft, operation: Operation): Draft {
  const { url, body } = draft;
  const styleOf = (name: string) => parameterAt(operation, "query", name);
  const lists = operation.parameters
    .filter(({ in: place, name, explode }) => place === "query" && !explode && url.searchParams.getAll(name).length > 1)
    .map(({ name }) => [name, url.searchParams.getAll(name)]);
  const isForm = isObject(body) && essenceOf(mediaTypeOf(draft, operation.body) ?? "") === formType;
  return {
    ...draft,
    query: spread({ ...Object.fromEntries(lists), ...draft.query }, styleOf),
    body: isForm ? spread(body, (name) => operation.body?.styles.get(name)) : body,
  };
}

function spread(values: Values, styleOf: (name: string) => Style | undefined): Values {
  const entries = Object.entries(values).flatMap(([name, value]) => {
    const { style, explode } = styleOf(name) ?? {};
    return isObject(value) && explode && !["deepObject", "json", "plain"].includes(style ?? "")
      ? Object.entries(value)
      : [[name, value]];
  });
  return Object.fromEntries(entries);
}

/** The draft with its query, headers and body written as the operation says. */
export function inOperationStyle(draft: Draft, operation: Operation): Draft {
  const { method, query = {} } = draft;
  const url = new URL(
    withQuery(
      draft.url,
      Object.keys(query).map((name) => [name, []]),
    ),
  );
  const pairs = encodedPairs(query, (name) => parameterAt(operation, "query", name), percentEncode);
  url.search = [url.search.slice(1), pairs].filter(Boolean).join("&");
  const headers: Values = Object.fromEntries(
    Object.entries(draft.headers ?? {}).map(([name, value]) => [
      name.toLowerCase(),
      value === null ? null : joined(name, value, parameterAt(operation, "header", name), unchanged),
    ]),
  );
  const mediaType = mediaTypeOf(draft, operation.body);
  if (draft.body === undefined || isSafeMethod(method) || mediaType === undefined) {
    return { method, url, headers, body: draft.body };
  }
  const { type, text } = writeBody(draft.body, mediaType, operation.body);
  return { method, url, headers: { ...headers, "content-type": type }, body: text };
}

/** The draft's own type if the operation takes it, and else the operation's best. A wildcard says nothing. */
function mediaTypeOf({ headers = {} }: Draft, body: RequestBody | undefined): string | undefined {
  const [, own] = Object.entries(headers).findLast(([name]) => name.toLowerCase() === "content-type") ?? [];
  const taken = body?.mediaTypes.map(essenceOf) ?? [];
  if (typeof own === "string" && taken.some((type) => type === essenceOf(own) || type.includes("*"))) return own;
  // A parameter may name a version, and the text is always in UTF-8.
  return body?.mediaTypes.find((type) => !type.includes("*"))?.replace(/;\s*(charset|boundary)=[^;]*/gi, "");
}

function writeBody(body: unknown, type: string, described: RequestBody | undefined) {
  const essence = essenceOf(type);
  const styleOf = (name: string) => described?.styles.get(name);
  if (isXml(type) && typeof body !== "string") throw refusal(`The body must be a string of XML, for ${essence}.`);
  if (essence === formType && isObject(body)) return { type, text: encodedPairs(body, styleOf, formEncode) };
  if (essence === multipartType && isObject(body)) return multipart(body, described);
  const isBareText = typeof body === "string" && /[/+]json$/.test(essence) && scanJson(body) !== undefined;
  const isUnlabelled = essence.startsWith("text/") && type === essence;
  return { type: isUnlabelled ? `${type}; charset=utf-8` : type, text: isBareText ? toJson(body) : asText(body) };
}

function encodedPairs(values: Values, styleOf: (name: string) => Style | undefined, encode: (text: string) => string) {
  const pairs = Object.entries(values).flatMap(([name, value]) => pairsOf(name, value, styleOf(name), encode));
  return pairs.map((pair) => pair.join("=")).join("&");
}

/** The boundary comes from the content, which therefore cannot hold it, and is the same when the run is recovered. */
function multipart(fields: Values, described: RequestBody | undefined) {
  const boundary = digestOf(toJson(fields)).slice(0, 40);
  const parts = Object.entries(fields).flatMap(([field, value]) => {
    const given = described?.styles.get(field);
    const fileType = described?.files?.get(field);
    const style = isObject(value) && given?.style !== "deepObject" ? { style: "json", explode: false } : given;
    const type = fileType ?? (style?.style === "json" ? "application/json" : undefined);
    return pairsOf(field, value, style, unchanged).map(([name, text]) => {
      const quoted = name.replace(/["\\\r\n]/g, percentEncode);
      // Servers take a part for a file only if it has a file's name.
      const names = `name="${quoted}"${fileType ? `; filename="${quoted}"` : ""}`;
      const typed = type ? `Content-Type: ${type}\r\n` : "";
      return `--${boundary}\r\nContent-Disposition: form-data; ${names}\r\n${typed}\r\n${text}\r\n`;
    });
  });
  return { type: `${multipartType}; boundary=${boundary}`, text: `${parts.join("")}--${boundary}--\r\n` };
}
