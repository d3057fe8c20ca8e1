import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import type { Values } from "../../../../../schemas/json.js";
import { fromJson } from "../../../../../schemas/json-text.js";
import { fromHalf } from "./quantize.js";

const bytesPerValue: Record<string, number> = { F32: 4, F16: 2, BF16: 2 };
/** The format's own limit. */
const mostHeaderBytes = 100_000_000;

const size = z.int().nonnegative();
const headerSchema = z.record(
  z.string(),
  z.object({ dtype: z.string(), shape: z.array(size), data_offsets: z.tuple([size, size]) }),
);

/** A tensor where it lies on disk. */
export interface StoredTensor {
  name: string;
  shape: number[];
  dtype: string;
  file: string;
  start: number;
}

/** The tensors that a safetensors file holds. Only its header is read. */
export function listTensors(file: string): StoredTensor[] {
  const descriptor = openSync(file, "r");
  try {
    const headerBytes = Number(Buffer.from(readBytes(descriptor, 0, 8)).readBigUInt64LE());
    if (headerBytes > mostHeaderBytes) throw new Error("its header is too long");
    const { __metadata__, ...header } = fromJson<Values>(Buffer.from(readBytes(descriptor, 8, headerBytes)).toString());
    const dataBytes = fstatSync(descriptor).size - 8 - headerBytes;
    return Object.entries(headerSchema.parse(header)).map(([name, { dtype, shape, data_offsets }]) => {
      const [start, end] = data_offsets;
      const width = bytesPerValue[dtype];
      if (end > dataBytes || (width && end - start !== valuesIn(shape) * width)) throw new Error(`${name} is cut`);
      return { name, shape, dtype, file, start: 8 + headerBytes + start };
    });
  } catch (cause) {
    throw new Error(`${basename(file)} is damaged, or is not a safetensors file`, { cause });
  } finally {
    closeSync(descriptor);
  }
}

export function valuesIn(shape: number[]): number {
  return shape.reduce((product, length) => product * length, 1);
}

/** A tensor's values in order, so many at a time. */
export function* readValues(tensor: StoredTensor, atOnce: number): Generator<Float32Array> {
  const { name, shape, dtype, file, start } = tensor;
  const width = bytesPerValue[dtype];
  if (!width) throw new Error(`${name} is stored as ${dtype}, and only F32, F16 and BF16 weights can be converted`);
  const total = valuesIn(shape);
  const descriptor = openSync(file, "r");
  try {
    for (let done = 0; done < total; done += atOnce) {
      yield asFloats(readBytes(descriptor, start + done * width, Math.min(atOnce, total - done) * width), dtype);
    }
  } finally {
    closeSync(descriptor);
  }
}

function asFloats(bytes: ArrayBuffer, dtype: string): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  const floats = new Float32Array(halves.length);
  const bits = new Uint32Array(floats.buffer);
  // A bfloat16 is the upper half of a float32.
  if (dtype === "BF16") for (let at = 0; at < halves.length; at++) bits[at] = (halves[at] ?? 0) << 16;
  else for (let at = 0; at < halves.length; at++) floats[at] = fromHalf(halves[at] ?? 0);
  return floats;
}

function readBytes(descriptor: number, position: number, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  if (readSync(descriptor, bytes, 0, length, position) < length) throw new Error("the file ends too soon");
  return bytes.buffer;
}
