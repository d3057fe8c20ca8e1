import type { Feature, ModelSettings } from "../../../schemas/settings.js";
import type { ChatModel, EmbeddingModel } from "./model.js";
import { chatCompletions, knownQuirks } from "./openai/chat-completions.js";
import { Pace } from "./policy/pace.js";
import { retrying } from "./policy/retrying.js";
import { withQuirks } from "./policy/with-quirks.js";
import { type EmbeddingProtocol, mergeBody, type Protocol, type RemoteModel } from "./protocol.js";
import type { Provider } from "./provider.js";
import { batchedEmbedder } from "./remote-embedder.js";

export function remoteModel(
  provider: Provider,
  name: string,
  settings: ModelSettings | undefined,
  onRetry: (model: string) => void,
): RemoteModel {
  const [shared, own] = [provider.settings.extra_body, settings?.extra_body];
  return {
    provider,
    name,
    id: settings?.id ?? name,
    extraBody: shared && own ? mergeBody(shared, own) : (shared ?? own),
    thinkTags: settings?.think_tags ?? true,
    pace: new Pace(settings),
    onRetry: () => onRetry(name),
  };
}

/** The model's protocol, inside the policies that all protocols share. */
export function remoteChat(model: RemoteModel, unsupported: readonly Feature[] = []): ChatModel {
  const adapted =
    model.provider.settings.protocol === "openai"
      ? withQuirks(chatCompletions(model), [...knownQuirks(model.provider), ...unsupported])
      : withQuirks(sdkChat(model), unsupported);
  return { complete: (request, options) => retrying(model, options, () => adapted.complete(request, options)) };
}

export function remoteEmbedder(model: RemoteModel): EmbeddingModel {
  const embed: EmbeddingProtocol = model.provider.settings.protocol.startsWith("openai")
    ? async (texts, signal) => (await import("./openai/sdk-client.js")).embed(model, texts, signal)
    : async (texts, signal) => (await import("./ai-sdk/sdk-calls.js")).embed(model, texts, signal);
  return batchedEmbedder(model, embed);
}

/** Its code and its library are loaded at the first call. */
function sdkChat(model: RemoteModel): Protocol {
  return async (...call) => (await import("./ai-sdk/sdk-calls.js")).chat(model, ...call);
}
