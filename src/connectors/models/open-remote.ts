import type { Feature, ModelSettings } from "../../../schemas/model-settings.js";
import { untilAborted } from "../../base/bounded/until-aborted.js";
import { ChainyardError } from "../../base/errors.js";
import { ProviderFailure } from "./failure.js";
import { lazily } from "./local/lazily.js";
import type { ChatModel, EmbeddingModel } from "./model.js";
import { chatCompletions, knownQuirks } from "./openai/chat-completions.js";
import { Pace } from "./policy/pace.js";
import { withCeiling } from "./policy/with-ceiling.js";
import { withQuirks } from "./policy/with-quirks.js";
import { withRetries } from "./policy/with-retries.js";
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
  const adapted = withCeiling(
    model.provider.settings.protocol === "openai"
      ? withQuirks(chatCompletions(model), [...knownQuirks(model.provider), ...unsupported])
      : withQuirks(sdkChat(model), unsupported),
  );
  return { complete: (request, options) => withRetries(model, options, () => adapted.complete(request, options)) };
}

/** `unlessServed` takes its place if the provider, asked once, says that it has no such model. */
export function remoteEmbedder(model: RemoteModel, unlessServed?: EmbeddingModel): EmbeddingModel {
  const embed: EmbeddingProtocol = model.provider.settings.protocol.startsWith("openai")
    ? async (texts, signal) => (await import("./openai/sdk-client.js")).embed(model, texts, signal)
    : async (texts, signal) => (await import("./ai-sdk/sdk-calls.js")).embed(model, texts, signal);
  const served = batchedEmbedder(model, embed);
  if (!unlessServed) return served;
  const choose = lazily(() => {
    const { first_token_ms } = model.provider.limits;
    const signal = AbortSignal.timeout(first_token_ms);
    const probe = () =>
      embed(["hello"], signal).then(
        () => served,
        (error: unknown) => (lacksModel(error) ? unlessServed : Promise.reject(error)),
      );
    return withRetries(model, { signal, deadline: Date.now() + first_token_ms }, probe).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      const message = `The provider "${model.provider.name}" did not say in time whether it serves "${model.name}".`;
      throw new ChainyardError("model_unavailable", message, { transient: true });
    });
  });
  return {
    embed: async (texts, signal, caller) => (await untilAborted(choose(), signal)).embed(texts, signal, caller),
  };
}

/** A wrong key, an empty account or a passing fault says nothing of that. A server with no embeddings answers 501. */
function lacksModel(error: unknown): boolean {
  if (!(error instanceof ProviderFailure)) return false;
  const { status } = error.particulars;
  return status === undefined ? error.kind === "permanent" : [400, 404, 405, 422, 501].includes(status);
}

/** Its code and its library are loaded at the first call. */
function sdkChat(model: RemoteModel): Protocol {
  return async (...call) => (await import("./ai-sdk/sdk-calls.js")).chat(model, ...call);
}
