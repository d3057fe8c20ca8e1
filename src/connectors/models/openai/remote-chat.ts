import { toJson } from "../../../../schemas/json-text.js";
import type { CallOptions, ChatModel, ModelReply, ModelRequest } from "../model.js";
import { CompletionReader } from "./completion-reader.js";
import { ProviderFailure } from "./failure.js";
import type { Provider, ProviderPause } from "./provider.js";
import { type Feature, refusedFeature, requestBody } from "./request-body.js";

/** One model of a provider, which remembers what its server has refused. */
export function remoteChat(provider: Provider, name: string, id: string): ChatModel {
  const newerField = /(^|\.)openai\.(azure\.)?com$/.test(provider.url.hostname);
  const tokenField = provider.settings.max_tokens_field ?? (newerField ? "max_completion_tokens" : "max_tokens");
  const alwaysRefused = new Set<Feature>();
  const gate: ProviderPause = { pausedUntil: 0 };

  /** Leaving out what was refused is no retry, and it ends: each round sends one feature less. */
  async function attempt(request: ModelRequest, options: CallOptions): Promise<ModelReply> {
    const { sink } = options;
    let refused = alwaysRefused;
    for (;;) {
      const body = requestBody(id, request, sink !== undefined, tokenField, refused);
      const reader = new CompletionReader(provider.limits, sink);
      try {
        const response = await provider.send("/chat/completions", toJson(body), options, sink && reader);
        return reader.reply(response, name);
      } catch (error) {
        const refusal = error instanceof ProviderFailure && refusedFeature(error, body);
        if (!refusal || (sink && !sink.retract())) throw error;
        if (refusal.always) alwaysRefused.add(refusal.feature);
        refused = new Set([...refused, refusal.feature]);
      }
    }
  }

  return { complete: (request, options) => provider.retrying(name, gate, options, () => attempt(request, options)) };
}
