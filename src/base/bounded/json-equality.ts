import { isObject } from "../../../schemas/json.js";
import type { Work } from "./work.js";

/** Equality of JSON values: deep, and blind to the order of keys. */
export function areEqual(left: unknown, right: unknown, work: Work): boolean {
  if (typeof left === "string" && typeof right === "string" && left.length === right.length) work.scan(left.length);
  else work.spend(1);
  if (left === right) return true;
  if (Array.isArray(left)) {
    work.spend(2);
    if (!Array.isArray(right) || left.length !== right.length) return false;
    return left.every((item, index) => areEqual(item, right[index], work));
  }
  if (!isObject(left) || !isObject(right)) return false;
  const keys = work.keysOf(left);
  if (keys.length !== work.keysOf(right).length) return false;
  return keys.every((key) => Object.hasOwn(right, key) && areEqual(left[key], right[key], work));
}

/** A set of JSON values, in which finding one costs its own size, however many the set holds. */
export class JsonSet {
  readonly #scalars = new Set<unknown>();
  readonly #containers = new Set<string>();

  /** Says whether the value is new. */
  add(value: unknown, work: Work): boolean {
    const before = this.#scalars.size + this.#containers.size;
    work.spend(12);
    if (isContainer(value)) this.#containers.add(canonicalText(value, work));
    else this.#scalars.add(paidFor(value, work));
    return this.#scalars.size + this.#containers.size > before;
  }

  has(value: unknown, work: Work): boolean {
    if (!isContainer(value)) return this.#scalars.has(paidFor(value, work));
    return this.#containers.size > 0 && this.#containers.has(canonicalText(value, work));
  }
}

const isContainer = (value: unknown) => typeof value === "object" && value !== null;

function paidFor(scalar: unknown, work: Work): unknown {
  work.scan(typeof scalar === "string" ? scalar.length : 0);
  return scalar;
}

function canonicalText(value: unknown, work: Work): string {
  work.spend(8);
  let text: string;
  if (Array.isArray(value)) text = `[${value.map((item) => canonicalText(item, work))}]`;
  else if (isObject(value)) {
    const keys = work.keysOf(value).sort();
    text = `{${keys.map((key) => `${key.length}:${key}${canonicalText(value[key], work)}`)}}`;
  } else text = typeof value === "string" ? `"${value.length}:${value}` : String(value);
  work.scan(text.length);
  return text;
}
