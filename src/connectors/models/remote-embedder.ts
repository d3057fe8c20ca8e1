import { ProviderFailure, silence } from "./failure.js";
import type { EmbeddingModel } from "./model.js";
import { withRetries } from "./policy/with-retries.js";
import type { EmbeddingProtocol, RemoteModel } from "./protocol.js";

const aboutTheCount =
  /batch|too many (inputs|texts|embedding)|number of (inputs|texts)|at most \d+ (inputs|texts|req)/i;

/** Embeds in batches, which are split where the server takes fewer texts or tokens at once. */
export function batchedEmbedder(model: RemoteModel, embed: EmbeddingProtocol): EmbeddingModel {
  const { settings, limits } = model.provider;
  let mostTexts = settings.embedding_batch_size;

  async function attempt(texts: string[], signal: AbortSignal): Promise<unknown[]> {
    const late = AbortSignal.timeout(limits.first_token_ms);
    // OpenAI refuses an empty string.
    const filled = texts.map((text) => text || " ");
    return embed(filled, AbortSignal.any([signal, late])).catch((error) => {
      throw late.aborted && !signal.aborted ? silence(limits, "first_token_ms") : error;
    });
  }

  return {
    async embed(texts, signal, caller) {
      const vectors: Float32Array[] = [];
      let size = mostTexts;
      while (vectors.length < texts.length) {
        const batch = texts.slice(vectors.length, vectors.length + size);
        const deadline = caller?.durable ? Number.POSITIVE_INFINITY : Date.now() + limits.first_token_ms;
        await withRetries(model, { signal, deadline, caller }, async () => {
          try {
            vectors.push(...readVectors(await attempt(batch, signal), batch.length, vectors[0]?.length));
          } catch (error) {
            if (batch.length === 1 || !(error instanceof ProviderFailure) || !isTooMuch(error)) throw error;
            const named = namedLimit(error.message, batch.length);
            size = named ?? Math.ceil(batch.length / 2);
            // Halving may be owed to these texts' length, and a limit that the server names holds for all.
            if (named) mostTexts = Math.min(mostTexts, named);
          }
        });
      }
      return vectors;
    },
  };
}

function isTooMuch({ particulars: { status = 400 }, message }: ProviderFailure): boolean {
  const namesTheBatch = aboutTheCount.test(message) || /tokens per request/i.test(message);
  return status === 413 || (namesTheBatch && [400, 422].includes(status));
}

/** As in "batch size 64 > maximum allowed batch size 32", or "it should not be larger than 10". */
function namedLimit(message: string, sent: number): number | undefined {
  const limit = Number(/(?:allowed batch size|larger than|at most) (\d+)/i.exec(message)?.[1]);
  return aboutTheCount.test(message) && limit >= 1 && limit < sent ? limit : undefined;
}

function readVectors(embeddings: unknown[], count: number, knownLength: number | undefined): Float32Array[] {
  const wrong = (what: string) => new ProviderFailure("permanent", `it gave ${what}`);
  if (embeddings.length !== count) throw wrong(`${embeddings.length} vectors for ${count} texts.`);
  let length = knownLength;
  return embeddings.map((embedding) => {
    const numbers = Array.isArray(embedding) && embedding.every((value) => typeof value === "number");
    const vector = numbers ? Float32Array.from(embedding) : undefined;
    if (!vector?.every(Number.isFinite)) throw wrong("a vector that is not a list of numbers.");
    if (vector.every((value) => value === 0)) throw wrong("a vector of zeros. Check that this is an embedding model.");
    length ??= vector.length;
    if (vector.length !== length) throw wrong(`vectors of ${length} and of ${vector.length} numbers.`);
    return vector;
  });
}
