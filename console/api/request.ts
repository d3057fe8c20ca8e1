import type { Page } from "../../schemas/page.js";
import { currentAccess, renewAccess } from "./access.js";
import { parseExactly } from "./json.js";
import { refusalIn, unreachable } from "./service-error.js";

/** A path of the API with its values escaped. It is relative, so the console also works under a proxy's prefix. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  return `v1${String.raw(parts, ...values.map(encodeURIComponent))}`;
}

/** Gives a response that succeeded, or throws a `ServiceError`. A string is sent as it is, for the service to read. */
export async function request(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const { key, namespace } = currentAccess();
  const headers = new Headers();
  if (key) headers.set("authorization", `Bearer ${key}`);
  if (namespace) headers.set("namespace", namespace);
  if (typeof body === "object") headers.set("content-type", "application/json");
  const sent = typeof body === "string" ? body : JSON.stringify(body);
  const response = await fetch(path, { method, headers, body: sent, signal, cache: "no-store" }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const refusal = await refusalIn(response);
  if (response.status === 401 && (await renewAccess(refusal.message))) return request(method, path, body, signal);
  throw refusal;
}

export async function send<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  const response = await request(method, path, body);
  return response
    .text()
    .then(parseExactly<Reply>)
    .catch(() => Promise.reject(unreachable()));
}

export function get<Reply>(path: string): Promise<Reply> {
  return send("GET", path);
}

/** Every item of a list, over as many pages as it takes. */
export async function getAll<Item>(path: string): Promise<Item[]> {
  const items: Item[] = [];
  const query = new URLSearchParams({ limit: "1000" });
  for (;;) {
    const { data, next_cursor } = await get<Page<Item>>(`${path}?${query}`);
    items.push(...data);
    if (next_cursor === undefined) return items;
    query.set("cursor", next_cursor);
  }
}
