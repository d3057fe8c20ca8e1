import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { readGgufFileInfo } from "node-llama-cpp";
import { pino } from "pino";
import { expect, test } from "vitest";
import { fromHalf, quantizeQ8 } from "../../src/connectors/models/local/convert/quantize.js";
import { modelFile } from "../../src/connectors/models/local/model-file.js";
import { safetensors, tinyBert, tinyLlama } from "./tiny-models.js";
import { useHub } from "./use-hub.js";

const local = useHub();
const json = (value) => Buffer.from(JSON.stringify(value));

function convert(files) {
  local.hub.repositories["owner/tiny"] = files;
  return modelFile("hf:owner/tiny", local.cache, pino({ level: "silent" }), new AbortController().signal);
}

function dequantize(bytes: Buffer, count: number): number[] {
  return Array.from({ length: count }, (_, at) => {
    const block = Math.floor(at / 32) * 34;
    return fromHalf(bytes.readUInt16LE(block)) * bytes.readInt8(block + 2 + (at % 32));
  });
}

/** The converted file, as another reader of GGUF sees it. */
async function converted(files) {
  const path = await convert(files);
  const { metadata, tensorInfo } = await readGgufFileInfo(path);
  const bytesOf = (name) => readFileSync(path).subarray(tensorInfo.find((info) => info.name === name).fileOffset);
  return { metadata, bytesOf };
}

test("quantising moves no value by more than a hundredth of its block's largest", () => {
  const block = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 32, maxLength: 32 });
  const check = (integers, exponent) => {
    const values = Float32Array.from(integers, (integer) => integer * 2 ** exponent);
    const bound = Math.max(...values.map(Math.abs)) / 100 + 2 ** -18;
    const restored = dequantize(Buffer.from(quantizeQ8(values)), 32);
    return restored.every((value, at) => Math.abs(value - values[at]) <= bound);
  };
  fc.assert(fc.property(block, fc.integer({ min: -30, max: 5 }), check), { seed: 1, numRuns: 500 });
  expect([0x3c00, 0xc100, 0x0001].map(fromHalf)).toEqual([1, -2.5, 2 ** -24]);
});

test.each(["F32", "F16", "BF16"])(
  "%s weights keep their values, with each head's halves interleaved",
  async (dtype) => {
    const { bytesOf } = await converted(tinyLlama(undefined, { dtype }).files);
    const rows = dequantize(bytesOf("blk.0.attn_q.weight"), 32 * 32).filter((_, at) => at % 32 === 0);
    const head = [0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15];
    expect(rows.map(Math.round)).toEqual([...head, ...head.map((row) => row + 16)]);
  },
);

test("weights in several files give the same model, and only that is kept", async () => {
  const { files, tensors } = tinyLlama();
  const { "lm_head.weight": head, ...rest } = tensors;
  const { bytesOf } = await converted({
    ...files,
    "model.safetensors": undefined,
    "model.safetensors.index.json": json({ weight_map: { a: "one.safetensors", b: "two.safetensors" } }),
    "one.safetensors": safetensors({ "lm_head.weight": head }),
    "two.safetensors": safetensors(rest),
  });
  expect(bytesOf("output_norm.weight").readFloatLE()).toBe(1);
  expect(dequantize(bytesOf("output.weight"), 261 * 32).filter(Boolean)).toHaveLength(3);
  expect(readdirSync(join(local.cache, "owner"))).toEqual(["tiny.gguf"]);
});

test("Llama 3's scaling slows only the slow rotations", async () => {
  const config = { rope_theta: 500_000, rope_scaling: { rope_type: "llama3", factor: 8 } };
  const factors = (await converted(tinyLlama(undefined, { config }).files)).bytesOf("rope_freqs.weight");
  const expected = [1, 1, 1, 1, expect.closeTo(2.69, 2), 8, 8, 8];
  expect(expected.map((_, at) => factors.readFloatLE(at * 4))).toEqual(expected);
});

test("an embedding model pools as its repository says", async () => {
  const pooling = json({ pooling_mode_cls_token: true, pooling_mode_mean_tokens: false });
  expect((await converted({ ...tinyBert().files, "1_Pooling/config.json": pooling })).metadata.bert.pooling_type).toBe(
    2,
  );
});

test("a text is framed by the tokens that BERT's own processor names, as by a template's", async () => {
  const { files } = tinyBert();
  const tokenizer = JSON.parse(files["tokenizer.json"].toString());
  const [cls, sep] = ["[CLS]", "[SEP]"].map((token) => [token, tokenizer.model.vocab[token]]);
  const post_processor = { type: "BertProcessing", cls, sep };
  const { metadata } = await converted({ ...files, "tokenizer.json": json({ ...tokenizer, post_processor }) });
  expect(metadata.tokenizer.ggml).toMatchObject({ bos_token_id: cls[1], eos_token_id: sep[1], add_bos_token: true });
});

test("two conversions of one repository at once both give it whole", async () => {
  const read = async () => readFileSync(await convert(tinyLlama().files));
  const [one, other] = await Promise.all([read(), read()]);
  expect(one.equals(other)).toBe(true);
});

const llamaWith = (config) => tinyLlama(undefined, { config }).files;

test.each([
  [llamaWith({ model_type: "gpt2" }), "its architecture is gpt2, and only Llama and BERT"],
  [llamaWith({ quantization_config: { bits: 4 } }), "quantised already"],
  [llamaWith({ rope_scaling: { type: "yarn" } }), "rope_scaling.rope_type"],
  [tinyBert({ lowercase: false }).files, "keeps capitals"],
  [{ ...tinyBert().files, "modules.json": json([{ type: "models.Dense" }]) }, "models.Dense"],
  [{ ...tinyBert().files, "tokenizer.json": undefined }, "it has no tokenizer.json"],
  [{ ...tinyBert().files, "config.json": Buffer.from("<html>") }, "config.json is not JSON"],
  [
    { ...tinyBert().files, "model.safetensors.index.json": json({ weight_map: { a: "../a.safetensors" } }) },
    "weight_map.a",
  ],
  [{}, "no such repository"],
])("what cannot be converted is refused before its weights are fetched (%#)", async (files, reason) => {
  await expect(convert(files)).rejects.toThrow(reason);
  expect(local.hub.fetched.filter((file) => file.endsWith(".safetensors"))).toEqual([]);
  expect(readdirSync(local.cache, { recursive: true }).filter((file) => file.includes("."))).toEqual([]);
});

test.each([
  [undefined, "it has no model.safetensors"],
  [tinyBert().files["model.safetensors"].subarray(0, -10), "model.safetensors is damaged"],
  [safetensors({ "classifier.weight": { shape: [1], valueAt: () => 0 } }), "classifier.weight"],
])("weights that are missing, cut or unknown leave no model, and are fetched anew (%#)", async (weights, reason) => {
  await expect(convert({ ...tinyBert().files, "model.safetensors": weights })).rejects.toThrow(reason);
  expect(existsSync(join(local.cache, "owner/tiny.gguf"))).toBe(false);
  expect(existsSync(await convert(tinyBert().files))).toBe(true);
});
