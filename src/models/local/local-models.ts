import type { Logger } from "pino";
import type { Settings } from "../../../schemas/settings.js";
import type { ChatModel, EmbeddingModel } from "../model.js";
import { noModel } from "./model-source.js";

/** The models that run in this process. */
export class LocalModels {
  constructor(
    readonly settings: Settings,
    readonly log: Logger,
  ) {}

  chat(name: string, _source: string): ChatModel {
    return { complete: () => Promise.reject(noModel(`This build cannot run the local model "${name}".`, "chat")) };
  }

  embedder(_source: string): EmbeddingModel {
    return { embed: () => Promise.reject(noModel("This build cannot run a local model.", "embedding")) };
  }

  async close(): Promise<void> {}
}
