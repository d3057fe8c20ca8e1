import { z } from "zod";
import type { Metadata } from "./gguf.js";
import type { Repository } from "./repository.js";

const tokenTypes = { normal: 1, unknown: 2, control: 3, userDefined: 4, unused: 5, byte: 6 };

const wordPattern = (digits: string) =>
  String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

/** llama.cpp's name for each way to split a text before its bytes are merged, by the steps that do it. */
const splitters: Record<string, string> = {
  ByteLevel: "gpt-2",
  "Digits ByteLevel": "smollm",
  [`${wordPattern("\\p{N}{1,3}")} ByteLevel`]: "llama-bpe",
  [`${wordPattern("\\p{N}")} ByteLevel`]: "qwen2",
};

const stepSchema = z.object({
  type: z.string(),
  pattern: z.object({ Regex: z.string().optional() }).optional(),
  lowercase: z.boolean().optional(),
  prepend_scheme: z.string().optional(),
  precompiled_charsmap: z.string().nullish(),
  single: z.array(z.object({ SpecialToken: z.object({ id: z.string() }).optional() })).optional(),
  cls: z.tuple([z.string(), z.int()]).optional(),
  sep: z.tuple([z.string(), z.int()]).optional(),
});
/** A stage of a tokenizer is nothing, one step or a sequence of them. */
const stageSchema = z.preprocess((stage) => {
  const { normalizers, pretokenizers, processors } = Object(stage);
  return normalizers ?? pretokenizers ?? processors ?? (stage ? [stage] : []);
}, z.array(stepSchema));

const ids = z.record(z.string(), z.int());
const mergeSchema = z.union([z.string(), z.array(z.string()).transform((pair) => pair.join(" "))]);
const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })).default([]),
  normalizer: stageSchema,
  pre_tokenizer: stageSchema,
  post_processor: stageSchema,
  // Older files do not name the model's type, so its fields tell.
  model: z.union([
    z.object({ vocab: ids, merges: z.array(mergeSchema), byte_fallback: z.boolean().nullish() }),
    z.object({ vocab: ids, continuing_subword_prefix: z.literal("##") }),
    z.object({ vocab: z.array(z.tuple([z.string(), z.number()])), unk_id: z.int() }),
  ]),
});
type Tokenizer = z.output<typeof tokenizerSchema>;

const tokenSchema = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const configSchema = z.object({
  bos_token: tokenSchema.nullish(),
  eos_token: tokenSchema.nullish(),
  unk_token: tokenSchema.nullish(),
  pad_token: tokenSchema.nullish(),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});

/** A repository's tokenizer and chat template. `size` is the number of rows in the model's table of embeddings. */
export function tokenizerMetadata(repository: Repository, size: number): Metadata {
  const tokenizer = repository.json("tokenizer.json", tokenizerSchema);
  const config = repository.json("tokenizer_config.json", configSchema.default({}));
  const { tokens, types } = vocabularyOf(tokenizer, size);
  const idOf = (token: string | null | undefined) =>
    token && tokens.includes(token) ? tokens.indexOf(token) : undefined;
  const [first, last] = frameOf(tokenizer);
  const { chat_template } = config;
  const template = Array.isArray(chat_template)
    ? chat_template.find(({ name }) => name === "default")?.template
    : chat_template;
  const fields: Metadata = {
    tokens,
    token_type: types,
    bos_token_id: idOf(first ?? config.bos_token),
    eos_token_id: idOf(last ?? config.eos_token),
    unknown_token_id: idOf(config.unk_token),
    padding_token_id: idOf(config.pad_token),
    // The format spells it so.
    seperator_token_id: idOf(last),
    add_bos_token: first !== undefined,
    add_eos_token: last !== undefined,
    ...algorithmOf(tokenizer, tokens, types),
  };
  return {
    ...Object.fromEntries(Object.entries(fields).map(([key, value]) => [`tokenizer.ggml.${key}`, value])),
    "tokenizer.chat_template": repository.text("chat_template.jinja") ?? template ?? undefined,
  };
}

/** The tokens that are put around every text: by a template, or as BERT's and RoBERTa's own processors name them. */
function frameOf({ post_processor }: Tokenizer): [first?: string, last?: string] {
  const { single, cls, sep } = post_processor.find((step) => step.single ?? step.cls) ?? {};
  return single ? [single.at(0)?.SpecialToken?.id, single.at(-1)?.SpecialToken?.id] : [cls?.[0], sep?.[0]];
}

function vocabularyOf({ model, added_tokens }: Tokenizer, size: number) {
  const tokens = Array.from({ length: size }, (_, id) => `[PAD${id}]`);
  const types = new Int32Array(size).fill(tokenTypes.unused);
  const put = (token: string, id: number, type: number) => {
    // The model has no embedding for a token beyond its table.
    if (id >= size) return;
    tokens[id] = token;
    types[id] = type;
  };
  const entries =
    "unk_id" in model ? model.vocab.map(([token], id) => [token, id] as const) : Object.entries(model.vocab);
  for (const [token, id] of entries)
    put(token, id, /^<0x[\dA-F]{2}>$/.test(token) ? tokenTypes.byte : tokenTypes.normal);
  for (const { content, id, special } of added_tokens)
    put(content, id, tokenTypes[special ? "control" : "userDefined"]);
  if ("unk_id" in model) types[model.unk_id] = tokenTypes.unknown;
  return { tokens, types };
}

function algorithmOf({ model, normalizer, pre_tokenizer }: Tokenizer, tokens: string[], types: Int32Array): Metadata {
  if ("unk_id" in model) {
    const characterMap = normalizer.find((step) => step.precompiled_charsmap)?.precompiled_charsmap;
    return {
      model: "t5",
      scores: Float32Array.from(tokens, (_, id) => model.vocab[id]?.[1] ?? 0),
      unknown_token_id: model.unk_id,
      add_space_prefix: true,
      remove_extra_whitespaces: true,
      precompiled_charsmap: characterMap ? Buffer.from(characterMap, "base64") : undefined,
    };
  }
  if (!("merges" in model)) {
    if (!normalizer.some(({ type, lowercase }) => lowercase || type === "Lowercase")) {
      throw new Error("its WordPiece tokenizer keeps capitals, and only an uncased one can be converted");
    }
    // WordPiece marks the pieces that continue a word, and llama.cpp those that start one.
    const marked = (token: string) => (token.startsWith("##") ? token.slice(2) : `▁${token}`);
    return {
      model: "bert",
      tokens: tokens.map((token, id) => (types[id] === tokenTypes.normal ? marked(token) : token)),
    };
  }
  if (model.byte_fallback) {
    // SentencePiece makes the token with the highest score first, which is the one with the earliest merge.
    const ranks = new Map(model.merges.map((merge, rank) => [merge.replace(" ", ""), rank] as const).reverse());
    return {
      model: "llama",
      scores: Float32Array.from(tokens, (token) => -(ranks.get(token) ?? model.merges.length)),
      add_space_prefix: [...normalizer, ...pre_tokenizer].some(
        ({ type, prepend_scheme }) => type === "Prepend" || (type === "Metaspace" && prepend_scheme !== "never"),
      ),
    };
  }
  const pre = splitters[pre_tokenizer.map(({ type, pattern }) => pattern?.Regex ?? type).join(" ")];
  if (!pre) throw new Error("its tokenizer splits text in a way that cannot be converted");
  return { model: "gpt2", pre, merges: model.merges };
}
