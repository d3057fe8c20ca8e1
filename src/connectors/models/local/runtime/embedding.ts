import type { LlamaEmbeddingContext, LlamaModel } from "node-llama-cpp";

const defaultContextSize = 2048;
/** Each context has buffers of its own. */
const mostContexts = 4;
/** For the tokens that the model puts around a text. */
const spareTokens = 4;
/** Tokenizing cannot be stopped, so a long text is read a stretch at a time. */
const stretchLength = 16_384;

export interface Embedding {
  contexts: LlamaEmbeddingContext[];
  windowTokens: number;
}

/** The threads are shared out among contexts that each embed a text, so that few of them wait for each other. */
export async function openEmbedding(model: LlamaModel, wanted: number | undefined): Promise<Embedding> {
  const contextSize = Math.min(model.trainContextSize, wanted ?? defaultContextSize);
  const { gpu, maxThreads } = model.llama;
  const threads = gpu ? maxThreads : Math.ceil(maxThreads / mostContexts);
  const contexts: LlamaEmbeddingContext[] = [];
  while ((contexts.length + 1) * threads <= maxThreads) {
    // An encoder must see all of its input in one batch.
    contexts.push(await model.createEmbeddingContext({ contextSize, batchSize: contextSize, threads }));
  }
  return { contexts, windowTokens: contextSize - spareTokens };
}

export async function embedTexts({ contexts, windowTokens }: Embedding, texts: string[], signal: AbortSignal) {
  const vectors: Float32Array[] = [];
  // The longest go first, so that the contexts end together.
  const queue = [...texts.entries()].sort(([, one], [, other]) => other.length - one.length).values();
  const work = contexts.map(async (context) => {
    for (const [index, text] of queue) vectors[index] = await embedText(context, windowTokens, text, signal);
  });
  // The model is free for the next job only when every context is.
  await Promise.allSettled(work);
  await Promise.all(work);
  return vectors;
}

/** A vector of length one. A text longer than the model's window gets the mean of its windows, so all of it counts. */
async function embedText(context: LlamaEmbeddingContext, windowTokens: number, text: string, signal: AbortSignal) {
  let sum: number[] = [];
  for (let at = 0; at < text.length; at += stretchLength) {
    const tokens = context.model.tokenize(text.slice(at, at + stretchLength));
    for (let start = 0; start < tokens.length; start += windowTokens) {
      signal.throwIfAborted();
      const window = tokens.slice(start, start + windowTokens);
      const weight = window.length;
      const { vector } = await context.getEmbeddingFor(window);
      sum = vector.map((value, index) => value * weight + (sum[index] ?? 0));
    }
  }
  // A blank text has no tokens, and still needs a vector.
  const vector = sum.length > 0 ? sum : (await context.getEmbeddingFor(".")).vector;
  const length = Math.hypot(...vector);
  if (!(length > 0)) throw new Error("it gave no vector; check that it is an embedding model");
  return Float32Array.from(vector, (value) => value / length);
}
