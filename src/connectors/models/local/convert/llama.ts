import { z } from "zod";
import { type Architecture, commonConfig, commonMetadata, copyTensor, count, rename } from "./architecture.js";
import type { Tensor } from "./gguf.js";
import type { Repository } from "./repository.js";
import { readValues, type StoredTensor, valuesIn } from "./safetensors.js";
import { tokenizerMetadata } from "./tokenizer.js";

const names = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  "model.layers.#.input_layernorm": "blk.#.attn_norm",
  "model.layers.#.self_attn.q_proj": "blk.#.attn_q",
  "model.layers.#.self_attn.k_proj": "blk.#.attn_k",
  "model.layers.#.self_attn.v_proj": "blk.#.attn_v",
  "model.layers.#.self_attn.o_proj": "blk.#.attn_output",
  "model.layers.#.post_attention_layernorm": "blk.#.ffn_norm",
  "model.layers.#.mlp.gate_proj": "blk.#.ffn_gate",
  "model.layers.#.mlp.up_proj": "blk.#.ffn_up",
  "model.layers.#.mlp.down_proj": "blk.#.ffn_down",
};

const ropeFields = z.object({
  rope_type: z.enum(["default", "linear", "llama3"]).default("default"),
  rope_theta: z.number().optional(),
  factor: z.number().default(1),
  low_freq_factor: z.number().default(1),
  high_freq_factor: z.number().default(4),
  original_max_position_embeddings: z.number().default(8192),
});
// Older files say `type`.
const ropeSchema = z.preprocess((rope) => ({ rope_type: Object(rope).type, ...Object(rope) }), ropeFields);

const configSchema = commonConfig.extend({
  hidden_act: z.literal("silu").optional(),
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  rms_norm_eps: z.number().default(1e-6),
  rope_theta: z.number().default(10_000),
  rope_scaling: ropeSchema.nullish(),
  rope_parameters: ropeSchema.nullish(),
});

export function llama(repository: Repository): Architecture {
  const config = repository.json("config.json", configSchema);
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const rope = config.rope_parameters ?? config.rope_scaling;
  const theta = rope?.rope_theta ?? config.rope_theta;
  return {
    metadata: {
      ...commonMetadata("llama", config),
      "llama.attention.head_count_kv": config.num_key_value_heads ?? config.num_attention_heads,
      "llama.attention.key_length": headSize,
      "llama.attention.value_length": headSize,
      "llama.attention.layer_norm_rms_epsilon": { float: config.rms_norm_eps },
      "llama.rope.dimension_count": headSize,
      "llama.rope.freq_base": { float: theta },
      ...(rope?.rope_type === "linear" && {
        "llama.rope.scaling.type": "linear",
        "llama.rope.scaling.factor": { float: rope.factor },
      }),
      ...tokenizerMetadata(repository, config.vocab_size),
    },
    tensors(stored) {
      const weights = stored.filter(({ name }) => !name.endsWith("rotary_emb.inv_freq"));
      const tensors = weights.map((tensor) => {
        const copy = copyTensor(tensor, rename(tensor.name, names));
        return /\.[qk]_proj\./.test(tensor.name) ? { ...copy, values: interleaveHalves(tensor, headSize) } : copy;
      });
      return rope?.rope_type === "llama3" ? [...tensors, ropeFactors(rope, theta, headSize)] : tensors;
    },
  };
}

/** Transformers rotates the two halves of a head together, and llama.cpp rotates neighbouring rows. */
function* interleaveHalves(tensor: StoredTensor, headSize: number): Generator<Float32Array> {
  const width = valuesIn(tensor.shape.slice(1));
  for (const head of readValues(tensor, headSize * width)) {
    const interleaved = new Float32Array(head.length);
    for (let row = 0; row < headSize; row++) {
      const from = (row >> 1) + ((row % 2) * headSize) / 2;
      interleaved.set(head.subarray(from * width, (from + 1) * width), row * width);
    }
    yield interleaved;
  }
}

/** Llama 3 slows its slow rotations by `factor`, leaves the fast ones, and blends those between. */
function ropeFactors(rope: z.output<typeof ropeFields>, theta: number, headSize: number): Tensor {
  const factors = Float32Array.from({ length: headSize / 2 }, (_, pair) => {
    const turns = rope.original_max_position_embeddings / (2 * Math.PI * theta ** ((2 * pair) / headSize));
    const blend = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    const kept = Math.min(1, Math.max(0, blend));
    return 1 / ((1 - kept) / rope.factor + kept);
  });
  return { name: "rope_freqs.weight", shape: [factors.length], type: "F32", values: [factors] };
}
