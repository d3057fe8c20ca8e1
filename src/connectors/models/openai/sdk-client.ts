import OpenAI, { APIConnectionError } from "openai";
import { fetch } from "undici";
import { isObject } from "../../../../schemas/json.js";
import { connectionFailure, failureOfResponse, ProviderFailure, readPayload, silence } from "../failure.js";
import { mergeBody, type RemoteModel } from "../protocol.js";
import type { Provider } from "../provider.js";
import { headersOf } from "./chat-completions.js";

/** OpenAI's SDK, for the calls where its cost does not count. Tries and their pauses are ours. */
class Client extends OpenAI {
  constructor(private readonly server: Provider) {
    const dispatcher = server.connect(server.limits.response_bytes);
    super({
      baseURL: server.baseUrl,
      defaultQuery: Object.fromEntries(server.url.searchParams),
      // It insists on one, and `prepareRequest` replaces it.
      apiKey: "none",
      maxRetries: 0,
      timeout: server.limits.first_token_ms,
      logLevel: "off",
      // A dispatcher needs the `fetch` of its own undici, whose types and Node's copy of them describe the same objects.
      fetch: fetch as unknown as typeof globalThis.fetch,
      fetchOptions: { dispatcher, redirect: "manual" } as object,
    });
  }

  /** The SDK adds headers from the environment, which are meant for OpenAI and not for this server. */
  protected override async prepareRequest(request: RequestInit): Promise<void> {
    request.headers = new Headers(headersOf(this.server));
  }

  /** The SDK keeps only an `error` field, and other servers say what is wrong elsewhere. */
  protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers) {
    const error = super.makeStatusError(status, body, text, headers);
    return Object.assign(error, { cause: failureOfResponse(status, Object.fromEntries(headers), body, text ?? "") });
  }
}

const clients = new WeakMap<Provider, Client>();

export async function embed({ provider, id, extraBody }: RemoteModel, input: string[], signal: AbortSignal) {
  const own = { model: id, input, encoding_format: "float" as const };
  const options = { signal, body: mergeBody(own, extraBody ?? {}) };
  const items = await list(provider, signal, (client) => client.embeddings.create(own, options).asResponse());
  // The sort is stable, so items with no index keep their order.
  return items.sort((one, other) => Number(one.index ?? 0) - Number(other.index ?? 0)).map((item) => item.embedding);
}

export async function listModels(provider: Provider, signal: AbortSignal): Promise<string[]> {
  const items = await list(provider, signal, (client) => client.models.list({ signal }).asResponse());
  return items.flatMap(({ id }) => (typeof id === "string" ? id : []));
}

async function list(provider: Provider, signal: AbortSignal, call: (client: OpenAI) => Promise<Response>) {
  const client = clients.get(provider) ?? new Client(provider);
  clients.set(provider, client);
  let answered = false;
  try {
    const response = await call(client);
    answered = true;
    const payload = readPayload({ status: response.status, headers: {}, text: await response.text() });
    return isObject(payload) && Array.isArray(payload.data) ? payload.data.filter(isObject) : [];
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ProviderFailure || !(error instanceof Error)) throw error;
    if (error.cause instanceof ProviderFailure) throw error.cause;
    if (error instanceof APIConnectionError && !error.cause) throw silence(provider.limits, "first_token_ms");
    throw connectionFailure(error, answered);
  }
}
