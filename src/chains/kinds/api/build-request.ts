import { firstHop, type OutboundRequest } from "../../../connectors/http/request.js";
import { withoutSecrets } from "../../../connectors/http/secret-headers.js";
import { type Draft, encodeRequest } from "../calls/encode-request.js";
import { objectAt } from "./document.js";
import { applyFixed, type Fixed } from "./fixed.js";
import type { Operation } from "./operations.js";
import { inOperationStyle, withNamesAsSent } from "./write-request.js";

/** The request that was sent, as templates, models and callers see it. */
export interface ApiRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface BuiltRequest {
  request: OutboundRequest;
  shown: ApiRequest;
  /** The names of the headers that `fixed` set, in lower case. */
  pinned: string[];
}

/** What a model asked for, under the fixed values, written as its operation says. It throws `request_not_allowed`. */
export function buildRequest(
  written: Draft,
  operation: Operation | undefined,
  fixed: Fixed,
  credential: string | undefined,
): BuiltRequest {
  const asSent = (draft: Draft) => (operation ? withNamesAsSent(draft, operation) : draft);
  const { query = {}, body } = asSent({
    ...written,
    url: new URL(written.url.origin),
    query: fixed.query,
    body: fixed.body,
  });
  const draft = applyFixed(asSent(written), { ...fixed, query, body: objectAt(body) });
  const request = encodeRequest(operation ? inOperationStyle(draft, operation) : draft, credential);
  // The client would refuse a bad header too, but too late for the model to mend it.
  firstHop(request);
  const pinned = Object.keys(fixed.headers).map((name) => name.toLowerCase());
  const shown: ApiRequest = { method: request.method, url: request.url };
  if (request.headers) shown.headers = withoutSecrets(request.headers, pinned);
  if (request.body !== undefined) shown.body = draft.body;
  return { request, shown, pinned };
}
