import { toJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";

/** Plain data that is journalled as it stands: it names its credential, and holds no secret. */
export interface OutboundRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  credential?: string;
}

/** One request on the wire: the first, or one that a redirect leads to. Header names are in lower case. */
export interface Hop {
  method: string;
  url: URL;
  headers: Map<string, string>;
  body?: string;
}

export const httpMethods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;

const longestUrl = 32 * 1024;
const headerName = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;
const headerValue = /^[\t\x20-\x7e\u00a0-\uffff]*$/;
/** These steer the connection or the routing, or would let a GET stand for another method. */
const reservedHeader =
  /^(host|connection|keep-alive|upgrade|te|trailer|expect|transfer-encoding|content-length|proxy-.*|x-(http-)?method(-override)?|x-(original|rewrite)-url)$/i;

export function isSafeMethod(method: string): boolean {
  return method === "GET" || method === "HEAD";
}

export function refusal(message: string): ChainyardError {
  return new ChainyardError("request_not_allowed", message, { undelivered: true });
}

/** Why a header may not be sent, if it may not. */
export function headerProblem(name: string, value: string): string | undefined {
  if (!headerName.test(name)) return `${toJson(name.slice(0, 80))} is not a valid header name.`;
  if (reservedHeader.test(name)) return `The header "${name}" is the service's to set. Leave it out.`;
  if (!headerValue.test(value)) return `The header "${name}" holds a line break or another control character.`;
  return undefined;
}

/** An http or https URL with no user name or password, or else `request_not_allowed`. */
export function parseHttpUrl(text: string, base?: URL): URL {
  if (text.length > longestUrl) throw refusal(`The URL is longer than ${longestUrl} characters.`);
  const url = URL.parse(text, base?.href);
  if (!url) throw refusal(`${toJson(text.slice(0, 200))} is not a URL. Write it whole, from https:// on.`);
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw refusal(`Only http and https URLs can be requested, not ${url.protocol.slice(0, 40)} ones.`);
  }
  if (url.username || url.password) throw refusal("A URL may not hold a user name or password. Use a credential.");
  url.hash = "";
  return url;
}

/** Checks all that can be known of a request without the network. */
export function firstHop({ method, url, headers = {}, body }: OutboundRequest): Hop {
  if (!httpMethods.some((known) => known === method)) {
    throw refusal(`The method ${toJson(method.slice(0, 40))} is not one of ${httpMethods.join(", ")}.`);
  }
  const checked = new Map<string, string>();
  for (const [name, value] of Object.entries(headers)) {
    const problem = headerProblem(name, value);
    if (problem) throw refusal(problem);
    checked.set(name.toLowerCase(), value);
  }
  return { method, url: parseHttpUrl(url), headers: checked, body: isSafeMethod(method) ? undefined : body };
}

/** The URL with these parameters in place of any of the same name. The rest of its query stays as it was written. */
export function withQuery(url: URL, query: Iterable<readonly [name: string, values: readonly string[]]>): URL {
  const given = new Map(query);
  if (given.size === 0) return url;
  const pairs = url.search
    .slice(1)
    .split("&")
    .filter((pair) => pair !== "" && !given.has(new URLSearchParams(pair).keys().next().value ?? ""));
  for (const [name, values] of given) {
    for (const value of values) pairs.push(`${percentEncode(name)}=${percentEncode(value)}`);
  }
  const merged = new URL(url);
  merged.search = pairs.join("&");
  return merged;
}

/** `encodeURIComponent`, but a lone surrogate becomes U+FFFD where that would throw. */
export function percentEncode(text: string): string {
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, "\ufffd"));
}

/** As a form has a name or a value, with `+` for a space. */
export function formEncode(text: string): string {
  return new URLSearchParams({ "": text }).toString().slice(1);
}
