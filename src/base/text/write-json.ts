// Writing megabytes of JSON in one piece holds the event loop.
import { toJson } from "../../../schemas/json-text.js";
import { inSlices, joinBytes, type Sliced, stretchesOf } from "../bounded/in-slices.js";
import { groupsOf, isLarge, largeJson } from "../bounded/json-size.js";

/** The same text as `toJson` gives for JSON data. The value must not change until then. */
export function toJsonInSlices(value: unknown): string | Promise<string> {
  return isLarge(value) ? inSlices(writeJson(value)) : toJson(value);
}

/** That text in UTF-8, for a value that may be large. */
export function* writeJsonBytes(value: unknown): Sliced<Buffer<ArrayBuffer>> {
  const parts: Buffer[] = [];
  for (const part of partsOfJson(value)) if (parts.push(Buffer.from(part)) > 1) yield;
  return yield* joinBytes(parts);
}

export function* writeJson(value: unknown): Sliced<string> {
  let json = "";
  for (const part of partsOfJson(value)) {
    if (json !== "") yield;
    json += part;
  }
  return json;
}

/** A value's JSON, in parts that are each quick to write. */
function* partsOfJson(value: unknown): Generator<string> {
  if (!isLarge(value)) return yield toJson(value);
  if (typeof value !== "object" || value === null) {
    yield '"';
    for (const stretch of stretchesOf(String(value), largeJson)) yield toJson(stretch).slice(1, -1);
    return yield '"';
  }
  const isList = Array.isArray(value);
  let comma = "";
  yield isList ? "[" : "{";
  for (const group of groupsOf(value)) {
    if ("large" in group) {
      yield isList ? comma : `${comma}${toJson(group.key)}:`;
      yield* partsOfJson(group.large);
    } else {
      const { keys, values } = group;
      const members = isList ? values : Object.fromEntries(keys.map((key, index) => [key, values[index]]));
      yield comma + toJson(members).slice(1, -1);
    }
    comma = ",";
  }
  yield isList ? "]" : "}";
}
