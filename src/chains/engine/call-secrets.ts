import { isObject } from "../../../schemas/json.js";
import { createRedactor, type Redactor } from "../../connectors/http/redactor.js";
import { secretsOf, withoutSecrets } from "../../connectors/http/secret-headers.js";
import type { CallEntry, Entry } from "./entry.js";

// The journal keeps a request's headers as they were sent, to know the call again. Whatever shows a call hides them.

/** `other` is a call that it is compared with, whose pinned headers are hidden too. */
export function shownRequest(call: CallEntry, other?: CallEntry): unknown {
  if (call.type !== "http" || !call.request.headers) return call.request;
  const pinned = [...(call.secret_headers ?? []), ...(other?.secret_headers ?? [])];
  return { ...call.request, headers: withoutSecrets(call.request.headers, pinned) };
}

export function shownReply(call: CallEntry): unknown {
  if (call.type === "model") return call.reply && { ...call.reply, released: undefined };
  const headers = responseHeadersOf(call);
  return headers && isObject(call.reply) ? { ...call.reply, headers: withoutSecrets(headers) } : call.reply;
}

const mostSecrets = 64;

/** Removes the values of a run's secret headers from wherever else they stand: a step's inputs, or a model's answer. */
export function redactorOf(entries: readonly Entry[]): Redactor {
  const secrets = entries.flatMap((entry) => {
    if (entry.type !== "http" || !entry.secret_headers) return [];
    return [
      ...secretsOf(entry.request.headers ?? {}, entry.secret_headers),
      ...secretsOf(responseHeadersOf(entry) ?? {}),
    ];
  });
  return createRedactor([...new Set(secrets)].slice(0, mostSecrets));
}

function responseHeadersOf({ type, reply }: CallEntry): Record<string, string> | undefined {
  // Only `response_headers` puts them there.
  return type === "http" && isObject(reply) ? (reply.headers as Record<string, string> | undefined) : undefined;
}
