import { toJson } from "../../../../schemas/json-text.js";
import type { Feature } from "../../../../schemas/model-settings.js";
import { ProviderFailure } from "../failure.js";
import { mergeBody, type Protocol, type RemoteModel } from "../protocol.js";
import type { Provider } from "../provider.js";
import { CompletionReader } from "./completion-reader.js";
import { exchange } from "./exchange.js";
import { InlineFiles } from "./inline-files.js";
import { requestBody } from "./request-body.js";

const wireFeatures = ["stream_options", "stream", "max_tokens", "max_completion_tokens"] as const;

/** OpenAI's chat completions, written on undici because the SDK costs several times a bare request. */
export function chatCompletions(model: RemoteModel): Protocol {
  const { provider, extraBody } = model;
  const { origin, pathname, search } = new URL(`${provider.baseUrl}/chat/completions${provider.url.search}`);
  const path = pathname + search;
  const ownHeaders = headersOf(provider);

  return async (request, options, unsupported) => {
    const files = new InlineFiles();
    const own = requestBody(model, request, options.sink !== undefined, unsupported, files);
    const fields = extraBody ? mergeBody(own, extraBody) : own;
    const { body, length } = files.isEmpty
      ? { body: toJson(fields), length: undefined }
      : await files.stream(fields, options);
    const { traceparent } = options;
    const headers =
      traceparent || length ? { ...ownHeaders, traceparent, "content-length": length?.toString() } : ownHeaders;
    const reader = new CompletionReader(model, options.sink);
    try {
      const sent = { origin, path, method: "POST", headers, body };
      return reader.reply(await exchange(provider.dispatcher, sent, provider.limits, options.signal, reader));
    } catch (error) {
      if (error instanceof ProviderFailure) error.particulars.features = wireFeatures.filter((field) => field in own);
      throw error;
    }
  };
}

export function headersOf({ settings }: Provider): Record<string, string> {
  const headers: Record<string, string> = { "content-type": "application/json", "user-agent": "chainyard" };
  if (settings.api_key) headers.authorization = `Bearer ${settings.api_key}`;
  for (const [name, value] of Object.entries(settings.headers ?? {})) headers[name.toLowerCase()] = value;
  return headers;
}

/** What a server is known to refuse, so that no call has to find out. */
export function knownQuirks({ url }: Provider): Feature[] {
  return url.hostname === "api.anthropic.com" ? ["loose_schema", "json_object"] : [];
}
