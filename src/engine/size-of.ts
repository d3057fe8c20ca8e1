import { ChainyardError } from "../errors.js";

/** Well within what `JSON.stringify` can recurse into. */
const deepest = 512;

/**
 * About how long a value is as JSON. It stops counting past `most`, because values share structure: a few steps
 * can build one that is small in memory and endless as text.
 */
export function sizeOf(value: unknown, most: number, depth = 0): number {
  if (typeof value === "string") return value.length + 2;
  if (typeof value !== "object" || value === null) return 6;
  if (depth > deepest) throw new ChainyardError("budget_exceeded", `A value is nested more than ${deepest} deep.`);
  let size = 8;
  if (Array.isArray(value)) {
    for (const item of value) {
      size += sizeOf(item, most - size, depth + 1) + 1;
      if (size > most) break;
    }
    return size;
  }
  for (const key of Object.keys(value)) {
    size += key.length + 4 + sizeOf(Reflect.get(value, key), most - size, depth + 1);
    if (size > most) break;
  }
  return size;
}
