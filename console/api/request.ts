import type { Page } from "../../schemas/page.js";
import { type Access, currentAccess, renewAccess } from "./access.js";
import { parseExactly } from "./json.js";
import { problemOf, refusalIn, unreachable } from "./service-error.js";

export interface RequestOptions {
  signal?: AbortSignal;
  headers?: Record<string, string>;
  /** Is tried in place of the tab's own, and no other key is asked for. */
  access?: Access;
}

/** A path of the API with its values escaped. It is relative, so the console also works under a proxy's prefix. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  return `v1${String.raw(parts, ...values.map(encodeURIComponent))}`;
}

/** Gives a response that succeeded, or throws a `ServiceError`. A string or a file is sent as it is, and the rest as JSON. */
export async function request(
  method: string,
  path: string,
  body?: unknown,
  options: RequestOptions = {},
): Promise<Response> {
  const { signal, access = currentAccess() } = options;
  const headers = new Headers(options.headers);
  if (access.key) headers.set("authorization", `Bearer ${access.key}`);
  if (access.namespace) headers.set("namespace", access.namespace);
  const isRaw = body === undefined || typeof body === "string" || body instanceof Blob;
  if (!isRaw) headers.set("content-type", "application/json");
  const sent = isRaw ? body : JSON.stringify(body);
  const response = await fetch(path, { method, headers, body: sent, signal, cache: "no-store" }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  const refusal = await refusalIn(response);
  const mayRenew = response.status === 401 && !options.access;
  if (mayRenew && (await renewAccess(access, refusal.message))) return request(method, path, body, options);
  throw refusal;
}

export function bodyOf<Reply>(response: Response): Promise<Reply> {
  return response
    .text()
    .then(parseExactly<Reply>)
    .catch(() => Promise.reject(unreachable()));
}

export async function send<Reply>(
  method: string,
  path: string,
  body?: unknown,
  options?: RequestOptions,
): Promise<Reply> {
  return bodyOf(await request(method, path, body, options));
}

export function get<Reply>(path: string): Promise<Reply> {
  return send("GET", path);
}

/** Gives nothing where the service has no such thing. */
export function find<Reply>(path: string): Promise<Reply | undefined> {
  return get<Reply>(path).catch((error) => (problemOf(error).code === "not_found" ? undefined : Promise.reject(error)));
}

/** Every item of a list, over as many pages as it takes. */
export async function getAll<Item>(path: string, filter: Record<string, string> = {}): Promise<Item[]> {
  const items: Item[] = [];
  const query = new URLSearchParams({ ...filter, limit: "1000" });
  for (;;) {
    const { data, next_cursor } = await get<Page<Item>>(`${path}?${query}`);
    items.push(...data);
    if (next_cursor === undefined) return items;
    query.set("cursor", next_cursor);
  }
}
