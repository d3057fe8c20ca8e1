import { closeSync, fsyncSync, openSync, writeFileSync } from "node:fs";
import { q8Block, quantizeQ8 } from "./quantize.js";
import { valuesIn } from "./safetensors.js";

// The format: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md
// @huggingface/gguf rewrites the metadata of a file that exists, and cannot write a table of tensors.

const version = 3;
const alignment = 32;
const valueTypes = { uint8: 0, uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const tensorTypes = { F32: 0, Q8_0: 8 };

/** A plain number is an unsigned integer. What is undefined is left out. */
type Value = string | boolean | number | { float: number } | string[] | Uint8Array | Int32Array | Float32Array;
export type Metadata = Record<string, Value | undefined>;

export interface Tensor {
  name: string;
  /** The outermost dimension first, as in PyTorch. */
  shape: number[];
  type: keyof typeof tensorTypes;
  /** Whole rows at a time. */
  values: Iterable<Float32Array>;
}

/** Writes a GGUF file from start to end, holding only a few rows at a time. */
export function writeGguf(path: string, metadata: Metadata, tensors: Tensor[], onProgress: (share: number) => void) {
  const total = tensors.reduce((sum, tensor) => sum + padded(bytesOf(tensor)), 0);
  const descriptor = openSync(path, "w");
  const pad = (length: number) => writeFileSync(descriptor, new Uint8Array(padded(length) - length));
  try {
    const header = headerOf(metadata, tensors);
    writeFileSync(descriptor, header);
    pad(header.length);
    let written = 0;
    for (const tensor of tensors) {
      for (const values of tensor.values) {
        const bytes = tensor.type === "Q8_0" ? quantizeQ8(values) : bytesIn(values);
        writeFileSync(descriptor, bytes);
        written += bytes.length;
        onProgress(written / total);
      }
      pad(bytesOf(tensor));
    }
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function headerOf(metadata: Metadata, tensors: Tensor[]): Buffer {
  const pairs = Object.entries(metadata).flatMap(([key, value]) =>
    value === undefined ? [] : [Buffer.concat([text(key), ...typed(value)])],
  );
  let offset = 0;
  const table = tensors.flatMap((tensor) => {
    const { name, shape, type } = tensor;
    const start = offset;
    offset += padded(bytesOf(tensor));
    return [
      text(name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(tensorTypes[type]),
      uint64(start),
    ];
  });
  const counts = [uint64(tensors.length), uint64(pairs.length)];
  return Buffer.concat([Buffer.from("GGUF"), uint32(version), ...counts, ...pairs, ...table]);
}

function typed(value: Value): Uint8Array[] {
  if (typeof value === "string") return [uint32(valueTypes.string), text(value)];
  if (typeof value === "boolean") return [uint32(valueTypes.boolean), Uint8Array.of(Number(value))];
  if (typeof value === "number") return [uint32(valueTypes.uint32), uint32(value)];
  if ("float" in value) return [uint32(valueTypes.float32), bytesIn(Float32Array.of(value.float))];
  const list = (type: number, items: Uint8Array) => [
    uint32(valueTypes.array),
    uint32(type),
    uint64(value.length),
    items,
  ];
  if (Array.isArray(value)) return list(valueTypes.string, Buffer.concat(value.map(text)));
  if (value instanceof Uint8Array) return list(valueTypes.uint8, value);
  return list(value instanceof Int32Array ? valueTypes.int32 : valueTypes.float32, bytesIn(value));
}

function bytesOf({ shape, type }: Tensor): number {
  return type === "Q8_0" ? (valuesIn(shape) / q8Block.values) * q8Block.bytes : valuesIn(shape) * 4;
}

const padded = (length: number) => Math.ceil(length / alignment) * alignment;
const bytesIn = (view: ArrayBufferView) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
const uint32 = (value: number) => bytesIn(Uint32Array.of(value));
const uint64 = (value: number) => bytesIn(BigUint64Array.of(BigInt(value)));
const text = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
