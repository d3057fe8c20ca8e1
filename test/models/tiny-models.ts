/** Models of a few kilobytes, as the files of a safetensors repository. */

const width = 32;
const json = (value) => Buffer.from(JSON.stringify(value));
const tensor = (shape: number[], valueAt = (_row: number, _column: number) => 0) => ({ shape, valueAt });
const ones = tensor([width], () => 1);
const square = (valueAt = undefined) => tensor([width, width], valueAt);
const wavy = (row, column) => Math.sin((row + 1) * (column + 1));
const special = (id, content) => ({ id, content, special: true });

const encoders = {
  F32: (values) => values,
  BF16: (values) => Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16),
  // Rounds towards zero, and takes the smallest numbers for zero.
  F16: (values) =>
    Uint16Array.from(new Uint32Array(values.buffer), (bits) => {
      const rest = ((bits & 0x7fffffff) >>> 13) - (112 << 10);
      return ((bits >>> 16) & 0x8000) | (rest < 1024 ? 0 : rest);
    }),
};

export function safetensors(tensors, dtype = "F32"): Buffer {
  const header = { __metadata__: { format: "pt" } };
  let end = 0;
  const data = Object.entries(tensors).map(([name, { shape, valueAt }]) => {
    const columns = shape[1] ?? 1;
    const values = Float32Array.from({ length: shape[0] * columns }, (_, at) =>
      valueAt(Math.floor(at / columns), at % columns),
    );
    const bytes = Buffer.from(encoders[dtype](values).buffer);
    header[name] = { dtype, shape, data_offsets: [end, end + bytes.length] };
    end += bytes.length;
    return bytes;
  });
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json(header).length)).buffer), json(header), ...data]);
}

/** The letters by which a byte-level tokenizer spells the 256 bytes. */
function byteLetters(): string[] {
  let next = 256;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(isPrintable(byte) ? byte : next++));
}

export const chatTemplate =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\n' + message.content + '<|im_end|>\n' }}{% endfor %}" +
  "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

const shared = { hidden_size: width, intermediate_size: width, num_hidden_layers: 1, num_attention_heads: 2 };

/**
 * A Llama that answers anything with `pieces`, a token each, which must differ. Its one layer adds nothing, so each
 * token alone decides the next.
 */
export function tinyLlama(
  pieces = ["Hello", " there."],
  { dtype = "BF16", config = {}, template = chatTemplate } = {},
) {
  const letters = byteLetters();
  const spell = (text) => [...Buffer.from(text)].map((byte) => letters[byte]).join("");
  const tokens = [...new Set([...letters, "zz", ...pieces.map(spell), "<|im_start|>", "<|im_end|>"])];
  const script = [...pieces.map(spell), "<|im_end|>"];
  const layer = {
    input_layernorm: ones,
    post_attention_layernorm: ones,
    "self_attn.q_proj": square((row) => row),
    ...Object.fromEntries(["k", "v", "o"].map((part) => [`self_attn.${part}_proj`, square()])),
    ...Object.fromEntries(["gate", "up", "down"].map((part) => [`mlp.${part}_proj`, square()])),
  };
  const tensors = {
    "model.embed_tokens.weight": tensor([tokens.length, width], (id, at) =>
      Number(at === script.indexOf(tokens[id]) + 1),
    ),
    "lm_head.weight": tensor([tokens.length, width], (id, at) => Number(at === script.indexOf(tokens[id]))),
    "model.norm.weight": ones,
    ...Object.fromEntries(Object.entries(layer).map(([name, value]) => [`model.layers.0.${name}.weight`, value])),
  };
  const files = {
    "config.json": json({
      model_type: "llama",
      vocab_size: tokens.length,
      max_position_embeddings: 2048,
      ...shared,
      ...config,
    }),
    "tokenizer.json": json({
      added_tokens: tokens.slice(-2).map((token) => special(tokens.indexOf(token), token)),
      pre_tokenizer: { type: "ByteLevel" },
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), merges: [["z", "z"]] },
    }),
    "tokenizer_config.json": json({
      bos_token: "<|im_start|>",
      eos_token: { content: "<|im_end|>" },
      chat_template: template,
    }),
    "model.safetensors": safetensors(tensors, dtype),
  };
  return { files, tensors };
}

/** A BERT that knows a few words, and places each somewhere else. */
export function tinyBert({ dtype = "F32", lowercase = true } = {}) {
  const tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "cat", "dog", "refund", "##s"];
  const withBias = (name, weight) => [
    [`${name}.weight`, weight],
    [`${name}.bias`, tensor([width])],
  ];
  const matrices = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"];
  const tensors = Object.fromEntries([
    ["embeddings.word_embeddings.weight", tensor([tokens.length, width], wavy)],
    ["embeddings.position_embeddings.weight", tensor([64, width])],
    ["embeddings.token_type_embeddings.weight", tensor([2, width])],
    ...withBias("embeddings.LayerNorm", ones),
    ...[...matrices, "intermediate.dense", "output.dense"].flatMap((name) =>
      withBias(`encoder.layer.0.${name}`, square()),
    ),
    ...["attention.output", "output"].flatMap((name) => withBias(`encoder.layer.0.${name}.LayerNorm`, ones)),
    ...withBias("pooler.dense", square()),
  ]);
  const files = {
    "config.json": json({ model_type: "bert", vocab_size: tokens.length, max_position_embeddings: 64, ...shared }),
    "tokenizer.json": json({
      added_tokens: tokens.slice(0, 5).map((token, id) => special(id, token)),
      normalizer: { type: "BertNormalizer", lowercase },
      post_processor: {
        type: "TemplateProcessing",
        single: [{ SpecialToken: { id: "[CLS]" } }, { Sequence: { id: "A" } }, { SpecialToken: { id: "[SEP]" } }],
      },
      model: { vocab: Object.fromEntries(tokens.map((token, id) => [token, id])), continuing_subword_prefix: "##" },
    }),
    "tokenizer_config.json": json({ unk_token: "[UNK]", pad_token: "[PAD]" }),
    "model.safetensors": safetensors(tensors, dtype),
  };
  return { files, tensors };
}
