import { isObject } from "../../../../schemas/json.js";
import type { EmbeddingModel } from "../model.js";
import { callSdk } from "./call-sdk.js";
import { ProviderFailure } from "./failure.js";
import type { Provider, ProviderPause } from "./provider.js";

export function remoteEmbedder(provider: Provider, name: string, id: string): EmbeddingModel {
  const gate: ProviderPause = { pausedUntil: 0 };
  const batchSize = provider.settings.embedding_batch_size;
  return {
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      for (let start = 0; start < texts.length; start += batchSize) {
        // OpenAI refuses an empty string.
        const input = texts.slice(start, start + batchSize).map((text) => text || " ");
        const options = { signal, deadline: Date.now() + provider.limits.first_token_ms };
        const batch = await provider.retrying(name, gate, options, async () => {
          const reply = await callSdk(provider, signal, (client) =>
            client.embeddings.create({ model: id, input, encoding_format: "float" }),
          );
          return readVectors(reply, input.length, vectors[0]?.length);
        });
        for (const vector of batch) vectors.push(vector);
      }
      return vectors;
    },
  };
}

function readVectors(reply: unknown, count: number, knownLength: number | undefined): Float32Array[] {
  const items = isObject(reply) && Array.isArray(reply.data) ? reply.data.filter(isObject) : [];
  if (items.length !== count)
    throw new ProviderFailure("permanent", `it gave ${items.length} vectors for ${count} texts.`);
  // The sort is stable, so items with no index keep their order.
  items.sort((one, other) => Number(one.index ?? 0) - Number(other.index ?? 0));
  let length = knownLength;
  return items.map(({ embedding }) => {
    const numbers = Array.isArray(embedding) && embedding.every((value) => typeof value === "number");
    const vector = numbers ? Float32Array.from(embedding) : undefined;
    if (!vector?.every(Number.isFinite))
      throw new ProviderFailure("permanent", "it gave a vector that is not a list of numbers.");
    if (vector.every((value) => value === 0)) {
      throw new ProviderFailure("permanent", "it gave a vector of zeros. Check that this is an embedding model.");
    }
    length ??= vector.length;
    if (vector.length !== length) {
      throw new ProviderFailure("permanent", `it gave vectors of ${length} and of ${vector.length} numbers.`);
    }
    return vector;
  });
}
