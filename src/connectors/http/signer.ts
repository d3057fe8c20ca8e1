import type { Credential } from "../../../schemas/settings.js";
import { createRedactor, type Redactor } from "./redactor.js";
import { type Hop, refusal, withQuery } from "./request.js";

/** What a credential adds to a request, and removes from its response. */
export interface Signer extends Pick<Credential, "origin" | "headers" | "query"> {
  redactor: Redactor;
}

const defaultHeaders = [
  ["user-agent", "chainyard"],
  ["accept", "*/*"],
  ["accept-encoding", "gzip, deflate, br"],
] as const;

export function signerOf({ origin, headers, query }: Credential): Signer {
  return { origin, headers, query, redactor: createRedactor([...Object.values(headers), ...Object.values(query)]) };
}

export function withBearer(signer: Signer, token: string): Signer {
  const redactor = withSecrets(signer.redactor, [token]);
  return { ...signer, headers: { ...signer.headers, authorization: `Bearer ${token}` }, redactor };
}

export function withSecrets(redactor: Redactor | undefined, secrets: readonly string[]): Redactor {
  const more = createRedactor(secrets);
  if (!redactor) return more;
  return {
    text: (text, cut) => redactor.text(more.text(text, cut), cut),
    value: (value) => redactor.value(more.value(value)),
  };
}

export function sign(hop: Hop, signer: Signer | undefined): Hop {
  const headers = new Map<string, string>([...defaultHeaders, ...hop.headers]);
  if (!signer) return { ...hop, headers };
  // A part of a response could hold a part of an echoed secret, which would not be recognised.
  headers.delete("range");
  for (const [name, value] of Object.entries(signer.headers)) headers.set(name.toLowerCase(), value);
  const query = Object.entries(signer.query).map(([name, value]) => [name, [value]] as const);
  return { ...hop, headers, url: withQuery(hop.url, query) };
}

/** A server that redirects elsewhere often copies the query along, key and all. */
export function withoutSignature(url: URL, { query, redactor }: Signer): URL {
  const isClean = ({ href }: URL) => redactor.text(href) === href;
  if (isClean(url)) return url;
  const stripped = withQuery(url, new Map(Object.keys(query).map((name) => [name, []])));
  if (isClean(stripped)) return stripped;
  throw refusal("A redirect would carry the credential to another origin.");
}
