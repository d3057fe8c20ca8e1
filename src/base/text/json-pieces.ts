// Reading a large value from another thread holds the event loop, whether it comes as JSON or as a clone. In pieces, it does not.
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { groupsOf } from "../bounded/json-size.js";
import { yieldIfDue } from "../bounded/time-slice.js";
import { noteKeys } from "../bounded/wide-objects.js";

/** Some of a container's values as a JSON list, their keys if it is an object, and the way to that container. */
export interface JsonPiece {
  path: (string | number)[];
  json: string;
  keysJson: string;
}

export function toPieces(value: unknown): JsonPiece[] {
  return [...piecesOf([value], [])];
}

export async function fromPieces(pieces: JsonPiece[]): Promise<unknown> {
  const root: unknown[] = [];
  const keysByObject = new Map<object, string[]>();
  for (const { path, json, keysJson } of pieces) {
    await yieldIfDue(root);
    const container = path.reduce<object>((outer, key) => Reflect.get(outer, key), root);
    const values = fromJson<unknown[]>(json);
    if (Array.isArray(container)) {
      for (const value of values) container.push(value);
      continue;
    }
    const keys = keysByObject.get(container) ?? [];
    keysByObject.set(container, keys);
    for (const [index, key] of fromJson<string[]>(keysJson).entries()) {
      const value = values[index];
      // Unlike assignment, this keeps `__proto__` as an ordinary key.
      Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
      keys.push(key);
    }
  }
  for (const [object, keys] of keysByObject) noteKeys(object, keys);
  return root[0];
}

/** A container that is too large for a piece goes in empty, and its own pieces follow. */
function* piecesOf(container: object, path: JsonPiece["path"]): Generator<JsonPiece> {
  const pieceOf = (keys: unknown[], values: unknown[]) => ({ path, json: toJson(values), keysJson: toJson(keys) });
  for (const group of groupsOf(container)) {
    if (!("large" in group)) yield pieceOf(group.keys, group.values);
    else if (typeof group.large === "string") yield pieceOf([group.key], [group.large]);
    else {
      yield pieceOf([group.key], [Array.isArray(group.large) ? [] : {}]);
      yield* piecesOf(group.large, [...path, group.key]);
    }
  }
}
