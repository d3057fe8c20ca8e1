import { createHash, hash } from "node:crypto";
import { isObject } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import { isLarge } from "./bounded/json-size.js";
import { yieldIfDue } from "./bounded/time-slice.js";
import { computeElsewhere } from "./threads/compute-elsewhere.js";

export function digestOf(text: string): string {
  return hash("sha256", text);
}

const hashedAtOnce = 1024 * 1024;

export async function digestOfBytes(bytes: Uint8Array): Promise<string> {
  const hashing = createHash("sha256");
  for (let at = 0; at < bytes.length; at += hashedAtOnce) {
    hashing.update(bytes.subarray(at, at + hashedAtOnce));
    await yieldIfDue();
  }
  return hashing.digest("hex");
}

/** A copy of an object with its keys in order. */
export function sortedKeys(object: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same for values that differ only in the order of their keys. */
export function digestOfValue(value: unknown): string {
  return digestOf(toJson(value, (_, part: unknown) => (isObject(part) ? sortedKeys(part) : part)));
}

/** `digestOfValue`, which for a large value is done on another thread. */
export async function digestOfLargeValue(value: unknown): Promise<string> {
  if (!isLarge(value)) return digestOfValue(value);
  return computeElsewhere({ module: "src/base/digest.js", name: "digestOfValue" }, [value]);
}
