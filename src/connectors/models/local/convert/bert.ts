import { z } from "zod";
import { type Architecture, commonConfig, commonMetadata, copyTensor, count, rename } from "./architecture.js";
import type { Tensor } from "./gguf.js";
import type { Repository } from "./repository.js";
import { tokenizerMetadata } from "./tokenizer.js";

const names = {
  "embeddings.word_embeddings": "token_embd",
  "embeddings.position_embeddings": "position_embd",
  "embeddings.token_type_embeddings": "token_types",
  "embeddings.LayerNorm": "token_embd_norm",
  "encoder.layer.#.attention.self.query": "blk.#.attn_q",
  "encoder.layer.#.attention.self.key": "blk.#.attn_k",
  "encoder.layer.#.attention.self.value": "blk.#.attn_v",
  "encoder.layer.#.attention.output.dense": "blk.#.attn_output",
  "encoder.layer.#.attention.output.LayerNorm": "blk.#.attn_output_norm",
  "encoder.layer.#.intermediate.dense": "blk.#.ffn_up",
  "encoder.layer.#.output.dense": "blk.#.ffn_down",
  "encoder.layer.#.output.LayerNorm": "blk.#.layer_output_norm",
};
/** What training used, and an embedding does not. */
const unused = /^(pooler|cls)\.|_ids$/;
/** llama.cpp's number for each way to make one vector of a text's tokens. */
const poolingTypes: Record<string, number> = { mean: 1, mean_tokens: 1, cls: 2, cls_token: 2, lasttoken: 3 };

const configSchema = commonConfig.extend({
  hidden_act: z.enum(["gelu", "gelu_new"]).optional(),
  position_embedding_type: z.literal("absolute").optional(),
  layer_norm_eps: z.number().default(1e-12),
  type_vocab_size: count.default(2),
});

export function bert(repository: Repository): Architecture {
  const config = repository.json("config.json", configSchema);
  return {
    metadata: {
      ...commonMetadata("bert", config),
      "bert.attention.layer_norm_epsilon": { float: config.layer_norm_eps },
      "bert.attention.causal": false,
      "bert.pooling_type": poolingOf(repository),
      "tokenizer.ggml.token_type_count": config.type_vocab_size,
      ...tokenizerMetadata(repository, config.vocab_size),
    },
    tensors: (stored) =>
      stored.flatMap((tensor): Tensor[] => {
        const name = tensor.name
          .replace(/^bert\./, "")
          .replace(/gamma$/, "weight")
          .replace(/beta$/, "bias");
        if (unused.test(name)) return [];
        const copy = copyTensor(tensor, rename(name, names));
        // llama.cpp adds these to its activations as they are.
        return [name.startsWith("embeddings.") ? { ...copy, type: "F32" } : copy];
      }),
  };
}

/** As sentence-transformers describes it, whose default is the mean. */
function poolingOf(repository: Repository): number {
  const modules = repository.json("modules.json", z.array(z.object({ type: z.string() })).default([]));
  const other = modules.find(({ type }) => !/\.(Transformer|Pooling|Normalize)$/.test(type));
  if (other) throw new Error(`it has a module, ${other.type}, that cannot be converted`);
  const pooling = repository.json("1_Pooling/config.json", z.record(z.string(), z.unknown()).default({}));
  const flags = Object.keys(pooling).filter((key) => key.startsWith("pooling_mode_") && pooling[key] === true);
  const mode = String(pooling.pooling_mode ?? flags.join(" and ").replaceAll("pooling_mode_", "")) || "mean";
  const type = poolingTypes[mode];
  if (!type) throw new Error(`it pools its tokens by ${mode}, which cannot be converted`);
  return type;
}
