import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import { type LocalModel, LocalModels } from "./local/local-models.js";
import { choicesFor, defaultLocalModel, isGguf, isRepository, noModel } from "./local/model-source.js";
import type { ChatModel, EmbeddingModel, Models, ResolvedModel } from "./model.js";
import { remoteChat, remoteEmbedder, remoteModel } from "./open-remote.js";
import { onlyModel } from "./openai/only-model.js";
import { withChecks } from "./policy/with-checks.js";
import { CountingSink, withFallbacks } from "./policy/with-fallbacks.js";
import { withFiles } from "./policy/with-files.js";
import { withPrice } from "./policy/with-price.js";
import { Provider } from "./provider.js";

export interface ModelObserver {
  onRetry?(model: string): void;
}

/** Until `models` is set, specs choose the names, so only so many are remembered. */
const mostNames = 256;

/** All the models that the settings describe. Nothing is loaded or connected before its first call. */
export function openModels(settings: Settings, log: Logger, observer: ModelObserver = {}): Models {
  const listed = new Map(Object.entries(settings.models));
  const providers = new Map<string, Provider>();
  for (const [name, provider] of Object.entries(settings.providers)) {
    providers.set(name, new Provider(name, provider, settings));
  }
  const defaultProvider = providers.get("default");
  const local = new LocalModels(settings, log);
  const { default_model, default_embedding_model } = settings;
  const defaults = [default_model, default_embedding_model].filter((name) => name !== undefined);
  const names = listed.size > 0 ? [...new Set([...listed.keys(), ...defaults])] : undefined;
  const firstListed = [...listed.keys()].find((name) => name !== default_embedding_model);
  const defaultName = default_model ?? (listed.has("default") ? "default" : firstListed) ?? "";

  /** Where a name leads: to a provider's model, to a local one's source, or with neither to the stand-in. */
  function locate(name: string): { provider?: Provider; source?: string; id: string } {
    if (names && !names.includes(name)) {
      const message = `The model "${name}" is not listed under \`models\`.${didYouMean(name, names)}`;
      throw new ChainyardError("model_failed", message);
    }
    const model = listed.get(name);
    const id = model?.id ?? name;
    if (model?.provider === "local") return { id, source: id };
    const provider = providers.get(model?.provider ?? "default");
    // Only settings may name a file, never a spec. A server may call its own model by a path too.
    const configured = model ? !provider : defaults.includes(name) && (!provider || id.startsWith("hf:"));
    // Some providers call their own models `hf:owner/repo`.
    const isConverted = isRepository(id) && !provider;
    return configured && (isGguf(id) || isConverted) ? { id, source: id } : { id, provider };
  }

  const defaultPlace = defaultName === "" ? { provider: defaultProvider, source: undefined } : locate(defaultName);
  const standIn = defaultPlace.source ?? (settings.production ? undefined : defaultLocalModel);
  if (!defaultPlace.provider) announce(standIn, log);

  function localModel(name: string, source: string): LocalModel {
    const model = listed.get(name);
    return { name: model && name, source, contextSize: model?.context_size, thinkTags: model?.think_tags };
  }

  /** The default local model, loaded once for all the names that no provider serves. */
  const standInModel: ChatModel = standIn
    ? local.chat(localModel(defaultPlace.source ? defaultName : "", standIn))
    : { complete: () => Promise.reject(noModel("No model is configured.", "chat")) };

  function resolve(name = defaultName): ResolvedModel {
    const { provider, source, id } = name === "" ? { ...defaultPlace, id: "" } : locate(name);
    const { accepts = provider ? (["image"] as const) : [], price } = listed.get(name) ?? {};
    return { name: name || "default", id: provider ? id : (source ?? standIn ?? ""), accepts, price };
  }

  const remote = (provider: Provider, name: string) =>
    remoteModel(provider, name, listed.get(name), (model) => observer.onRetry?.(model));

  function chatModel(name: string): ChatModel {
    if (name === "") {
      if (!defaultProvider) return standInModel;
      return onlyModel(remote(defaultProvider, "default"), (id) => remoteChat(remote(defaultProvider, id)));
    }
    const { provider, source } = locate(name);
    const { price, unsupported } = listed.get(name) ?? {};
    if (provider) return withPrice(remoteChat(remote(provider, name), unsupported), price);
    if (!source) return standInModel;
    return withPrice(name === defaultName ? standInModel : local.chat(localModel(name, source)), price);
  }

  /** A configured model is kept for good, since a local one holds its weights. */
  function remembering<T extends object>(make: (name: string) => T): (name: string) => T {
    const configured = new Map<string, T>();
    const others = new LRUCache<string, T>({ max: mostNames });
    return (name) => {
      const kept = listed.has(name) || defaults.includes(name) ? configured : others;
      let made = kept.get(name);
      if (!made) {
        made = make(name);
        kept.set(name, made);
      }
      return made;
    };
  }

  const alone = remembering((name) => withFiles(withChecks(chatModel(name)), resolve(name)));
  const chats = remembering((name) => {
    const fallbacks = listed.get(name)?.fallbacks ?? [];
    return fallbacks.length > 0 ? withFallbacks([name, ...fallbacks].map(alone)) : alone(name);
  });
  const embedders = remembering((name): EmbeddingModel => {
    const { provider, source } = locate(name);
    const mayBeLocal = name === default_embedding_model && isRepository(name) && !listed.has(name);
    if (provider)
      return remoteEmbedder(remote(provider, name), mayBeLocal ? local.embedder(localModel(name, name)) : undefined);
    if (source) return local.embedder(localModel(name, source));
    throw noModel(`No provider serves the embedding model "${name}".`, "embedding");
  });

  return {
    names,
    noModelError: providers.size + listed.size > 0 || standIn ? undefined : noModel("No model is configured.", "chat"),
    resolve,
    async complete(request, options) {
      const model = chats(request.model ?? defaultName);
      return model.complete(request, options.sink ? { ...options, sink: new CountingSink(options.sink) } : options);
    },
    embedder: (name) => ({ embed: async (...call) => embedders(name).embed(...call) }),
    async close() {
      await Promise.all([local.close(), ...[...providers.values()].map((provider) => provider.close())]);
    },
  };
}

function announce(source: string | undefined, log: Logger): void {
  if (!source) log.warn(noModel("No model is configured, so chains that call one will fail.", "chat").message);
  else {
    const how =
      isGguf(source) && !source.startsWith("hf:") ? "loaded at its first use" : "downloaded once, at its first use";
    log.info(`The default model is the local ${choicesFor(source).join(", or else ")}: it is ${how}.`);
  }
}
