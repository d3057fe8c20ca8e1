import { fetch } from "undici";
import { apiKey } from "./client.mjs";

/** Gives a JSON reply. It may be a 422, since a request at a bound may be refused. */
export async function send(server, namespace, [method, path, payload, type, more]) {
  const headers = { authorization: `Bearer ${apiKey}`, "content-type": type ?? "application/json", namespace, ...more };
  const response = await fetch(server.url + path, { method, headers, body: type ? payload : JSON.stringify(payload) });
  const text = await response.text();
  if (response.status >= 400 && response.status !== 422) throw new Error(`${path}: ${text}`);
  return response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
}

/** Of the request that `prepare` gives. What that sends beforehand counts only from one that `isMeasured`. */
export async function longestStallOf(prepare, server, model) {
  let isMeasuring = false;
  async function sendOne(request, { isMeasured } = {}) {
    if (isMeasured && !isMeasuring) await server.longestStallMs();
    isMeasuring ||= isMeasured;
    return send(server, "default", request);
  }
  await sendOne(await prepare(sendOne, model), { isMeasured: true });
  return server.longestStallMs();
}
