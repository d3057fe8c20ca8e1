import { z } from "zod";
import type { Metadata, Tensor } from "./gguf.js";
import { q8Block } from "./quantize.js";
import { readValues, type StoredTensor } from "./safetensors.js";

/** How a model is written as GGUF. */
export interface Architecture {
  metadata: Metadata;
  tensors(stored: StoredTensor[]): Tensor[];
}

export const count = z.int().positive();

/** What the config.json of every architecture has. */
export const commonConfig = z.object({
  vocab_size: count,
  max_position_embeddings: count,
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
});

export function commonMetadata(architecture: string, config: z.output<typeof commonConfig>): Metadata {
  return {
    "general.architecture": architecture,
    "general.quantization_version": 2,
    [`${architecture}.context_length`]: config.max_position_embeddings,
    [`${architecture}.embedding_length`]: config.hidden_size,
    [`${architecture}.feed_forward_length`]: config.intermediate_size,
    [`${architecture}.block_count`]: config.num_hidden_layers,
    [`${architecture}.attention.head_count`]: config.num_attention_heads,
  };
}

/** llama.cpp's name for a tensor, by a table in which `#` stands for a layer's number. */
export function rename(name: string, names: Record<string, string>): string {
  const [, module = "", kind] = /^(.*)\.(weight|bias)$/.exec(name) ?? [];
  const layer = /\d+/.exec(module)?.[0] ?? "#";
  const renamed = names[module.replace(layer, "#")];
  if (!renamed) throw new Error(`it has a tensor, ${name}, that its architecture does not`);
  return `${renamed.replace("#", layer)}.${kind}`;
}

const valuesAtOnce = 2 ** 18;

/** A stored tensor under a new name. A matrix is quantised where its rows are whole blocks. */
export function copyTensor(stored: StoredTensor, name: string): Tensor {
  const { shape } = stored;
  const isQuantised = shape.length === 2 && (shape[1] ?? 0) % q8Block.values === 0;
  return { name, shape, type: isQuantised ? "Q8_0" : "F32", values: readValues(stored, valuesAtOnce) };
}
