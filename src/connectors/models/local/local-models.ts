import { availableParallelism } from "node:os";
import type { Llama, LlamaModel } from "node-llama-cpp";
import type { Logger } from "pino";
import type { Settings } from "../../../../schemas/settings.js";
import { ChainyardError, messageOf } from "../../../base/errors.js";
import type { ChatModel, EmbeddingModel } from "../model.js";
import { generate, openChat } from "./local-chat.js";
import { embedText, openEmbedding } from "./local-embedding.js";
import { modelFile } from "./model-file.js";
import { nameOf, noModel } from "./model-source.js";
import { Turns, unlessAborted } from "./turns.js";

export interface LocalModel {
  name: string;
  source: string;
  contextSize?: number;
}

/** Runs a job once its model is loaded and free. The job's signal also aborts when the models are closed. */
type Runner<Loaded> = <T>(signal: AbortSignal, job: (loaded: Loaded, stop: AbortSignal) => Promise<T>) => Promise<T>;

/** The models that run in this process. Each is fetched and loaded at its first call, and serves one call at a time. */
export class LocalModels {
  private readonly closing = new AbortController();
  private readonly queues: Turns[] = [];
  private readonly llama = lazily(() => this.openLlama());

  constructor(
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {}

  chat(model: LocalModel): ChatModel {
    const run = this.runner(model, "chat", openChat);
    return {
      complete: (request, options) =>
        run(options.signal, (chat, signal) => generate(chat, model.name, request, { ...options, signal })),
    };
  }

  embedder(model: LocalModel): EmbeddingModel {
    const run = this.runner(model, "embedding", openEmbedding);
    return {
      async embed(texts, signal) {
        const vectors: Float32Array[] = [];
        // A turn for each text, so that a search does not wait for a whole document.
        for (const text of texts) vectors.push(await run(signal, (loaded, stop) => embedText(loaded, text, stop)));
        return vectors;
      },
    };
  }

  async close(): Promise<void> {
    this.closing.abort(new ChainyardError("interrupted", "The service is shutting down."));
    await Promise.all(this.queues.map((turns) => turns.idle()));
    await (await this.llama.started()?.catch(() => undefined))?.dispose();
  }

  private runner<Loaded>(
    { name, source, contextSize }: LocalModel,
    use: "chat" | "embedding",
    open: (model: LlamaModel, contextSize: number | undefined) => Promise<Loaded>,
  ): Runner<Loaded> {
    const turns = new Turns();
    this.queues.push(turns);
    const closing = this.closing.signal;
    // No caller's signal reaches the loading, so a download outlives the run that started it.
    const load = lazily(async () => {
      try {
        const llama = await this.llama();
        const modelPath = await modelFile(source, this.settings.model_cache, this.log, closing);
        return await open(await llama.loadModel({ modelPath, loadSignal: closing }), contextSize);
      } catch (error) {
        closing.throwIfAborted();
        this.log.error({ err: error }, `The local model ${source} cannot be loaded.`);
        const reason = messageOf(error).replaceAll(this.settings.model_cache, "the model cache").replace(/\.$/, "");
        throw noModel(`The local model "${nameOf(source)}" cannot be loaded: ${reason}.`, use, error);
      }
    });
    return async (signal, job) => {
      signal.throwIfAborted();
      closing.throwIfAborted();
      const loaded = await unlessAborted(load(), signal);
      return turns.take(signal, async () => {
        const stop = AbortSignal.any([signal, closing]);
        try {
          stop.throwIfAborted();
          return await job(loaded, stop);
        } catch (error) {
          stop.throwIfAborted();
          if (error instanceof ChainyardError) throw error;
          const message = `The local model "${name}" failed: ${messageOf(error)}`;
          throw new ChainyardError("model_failed", message, { cause: error });
        }
      });
    };
  }

  private async openLlama(): Promise<Llama> {
    const library = await import("node-llama-cpp").catch((cause) => {
      throw new Error("it needs a package that is not installed (npm install node-llama-cpp@3.21.1)", { cause });
    });
    const llama = await library.getLlama({
      build: "never",
      skipDownload: true,
      progressLogs: false,
      logLevel: library.LlamaLogLevel.error,
      logger: (_, message) => this.log.warn(`llama.cpp: ${message.trim()}`),
    });
    // The library starts four threads at least, and threads that outnumber the cores spin while they wait for each other.
    llama.maxThreads =
      this.settings.local_threads ?? Math.max(1, Math.min(llama.cpuMathCores, availableParallelism() - 1));
    return llama;
  }
}

/** Starts the work at the first call and shares it. A failure is forgotten, so the next call tries again. */
function lazily<T>(start: () => Promise<T>) {
  let started: Promise<T> | undefined;
  const get = () => {
    started ??= start().catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
  return Object.assign(get, { started: () => started });
}
