// Reading a large value from another thread holds the event loop, whether it comes as JSON or as a clone. In pieces, it does not.
import { isObject } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { jsonSize } from "../bounded/json-size.js";
import { yieldIfDue } from "../bounded/time-slice.js";

/** Some of a container's items, or of its `[key, value]` entries, as JSON, and the way to that container. */
export interface JsonPiece {
  path: (string | number)[];
  json: string;
}

const bounds = { characters: 64 * 1024, depth: Number.POSITIVE_INFINITY };

export function toPieces(value: unknown): JsonPiece[] {
  return [...piecesOf([value], [])];
}

export async function fromPieces(pieces: JsonPiece[]): Promise<unknown> {
  const root: unknown[] = [];
  for (const { path, json } of pieces) {
    await yieldIfDue(root);
    const container = path.reduce<object>((outer, key) => Reflect.get(outer, key), root);
    if (Array.isArray(container)) container.push(...fromJson<unknown[]>(json));
    else {
      // Unlike assignment, this keeps `__proto__` as an ordinary key.
      for (const [key, value] of fromJson<[string, unknown][]>(json))
        Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
    }
  }
  return root[0];
}

/** A container that is too large for a piece goes in empty, and its own pieces follow. */
function* piecesOf(container: object, path: JsonPiece["path"]): Generator<JsonPiece> {
  const isList = Array.isArray(container);
  let members: unknown[] = [];
  let characters = 0;
  for (const [key, value] of isList ? container.entries() : Object.entries(container)) {
    const size = jsonSize(value, bounds);
    const isSplit = size > bounds.characters && typeof value === "object";
    const member = isSplit ? (isObject(value) ? {} : []) : value;
    members.push(isList ? member : [key, member]);
    characters += size + (isList ? 0 : String(key).length + 8);
    if (characters <= bounds.characters) continue;
    yield { path, json: toJson(members) };
    [members, characters] = [[], 0];
    if (isSplit) yield* piecesOf(value, [...path, key]);
  }
  if (members.length > 0) yield { path, json: toJson(members) };
}
