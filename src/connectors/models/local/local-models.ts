import type { Logger } from "pino";
import type { Settings } from "../../../../schemas/settings.js";
import { untilAborted } from "../../../base/bounded/until-aborted.js";
import { ChainyardError, hasCode, messageOf } from "../../../base/errors.js";
import type { TextPart } from "../message.js";
import type { ChatModel, EmbeddingModel, ModelCaller } from "../model.js";
import { ReasoningFilter } from "../reasoning-filter.js";
import { lazily } from "./lazily.js";
import { firstModelFile } from "./model-file.js";
import { choicesFor, nameOf, noModel } from "./model-source.js";
import type { ModelToLoad } from "./runtime/messages.js";
import { Runtime } from "./runtime/runtime.js";
import { Turns } from "./turns.js";

export interface LocalModel {
  /** Left out, it is called as its file is. */
  name?: string;
  source: string;
  contextSize?: number;
  thinkTags?: boolean;
}

/** Runs a job once its model's file is there and the model is free. */
type Runner = <T>(
  signal: AbortSignal,
  caller: ModelCaller | undefined,
  job: (model: ModelToLoad) => Promise<T>,
) => Promise<T>;

/** A search waits for one turn of a document at most. */
const textsInATurn = 8;

/** The models that run on this machine. Each is fetched and loaded at its first call, and serves one call at a time. */
export class LocalModels {
  private readonly closing = new AbortController();
  private readonly runtime: Runtime;
  private readonly fetches = new Set<Promise<unknown>>();
  private nextKey = 0;

  constructor(
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {
    this.runtime = new Runtime(settings.local_threads, log);
  }

  chat(local: LocalModel): ChatModel {
    const run = this.runner(local, "chat");
    return {
      complete: (request, { signal, sink, caller }) =>
        run(signal, caller, async (model) => {
          const answer = new ReasoningFilter(sink, local.thinkTags);
          const write = (text: string) => signal.aborted || answer.write(text);
          const { calls, ...generated } = await this.runtime.run({ type: "chat", model, request }, signal, write);
          signal.throwIfAborted();
          const text = answer.end();
          const said: TextPart[] = text === "" ? [] : [{ type: "text", text }];
          return { text, ...(calls && { parts: [...said, ...calls] }), model: model.name, ...generated };
        }),
    };
  }

  embedder(local: LocalModel): EmbeddingModel {
    const run = this.runner(local, "embedding");
    return {
      embed: async (all, signal, caller) => {
        const vectors: Float32Array[] = [];
        for (let at = 0; at < all.length; at += textsInATurn) {
          const texts = all.slice(at, at + textsInATurn);
          vectors.push(
            ...(await run(signal, caller, (model) => this.runtime.run({ type: "embedding", model, texts }, signal))),
          );
        }
        return vectors;
      },
    };
  }

  async close(): Promise<void> {
    this.closing.abort(new ChainyardError("interrupted", "The service is shutting down."));
    await Promise.allSettled([this.runtime.close(), ...this.fetches]);
  }

  private runner({ name, source, contextSize }: LocalModel, use: "chat" | "embedding"): Runner {
    const turns = new Turns();
    const key = this.nextKey++;
    const closing = this.closing.signal;
    const { model_cache } = this.settings;
    const unavailable = (called: string, error: unknown) => {
      this.log.error({ err: error }, `The local model ${called} cannot be loaded.`);
      const reason = messageOf(error).replaceAll(model_cache, "the model cache").replace(/\.$/, "");
      return noModel(`The local model "${called}" cannot be loaded: ${reason}.`, use, error);
    };

    // No caller's signal reaches this, so a download outlives the run that started it.
    const fetchModel = lazily(async (): Promise<ModelToLoad> => {
      const fetching = firstModelFile(choicesFor(source), model_cache, this.log, closing);
      this.fetches.add(fetching);
      try {
        const { source: chosen, path } = await fetching;
        this.log.info(`The local ${use} model is ${chosen}.`);
        return { key, name: name ?? nameOf(chosen), path, contextSize };
      } catch (error) {
        closing.throwIfAborted();
        throw unavailable(name ?? nameOf(source), error);
      } finally {
        this.fetches.delete(fetching);
      }
    });

    return async (signal, caller, job) => {
      signal.throwIfAborted();
      closing.throwIfAborted();
      const model = await untilAborted(fetchModel(), signal);
      return turns.take(
        signal,
        async () => {
          try {
            closing.throwIfAborted();
            return await job(model);
          } catch (error) {
            closing.throwIfAborted();
            throw hasCode(error, "model_unavailable") ? unavailable(model.name, error) : error;
          }
        },
        caller,
      );
    };
  }
}
