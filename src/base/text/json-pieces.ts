// Reading a large value from another thread holds the event loop, whether it comes as JSON or as a clone. In pieces, it does not.

import { fromJson, toJson } from "../../../schemas/json-text.js";
import { stretchesOf } from "../bounded/in-slices.js";
import { groupsOf, largeJson } from "../bounded/json-size.js";
import { yieldIfDue } from "../bounded/time-slice.js";
import { noteKeys } from "../bounded/wide-objects.js";

type Path = (string | number)[];

/** A `Piece` as JSON. Bytes move between threads at no cost, where a text would be copied. */
export type JsonPiece = Uint8Array<ArrayBuffer>;

/** Some values of the container at `path`, with their keys if it is an object, or more of the text that is there. */
type Piece = { path: Path } & ({ keys: Path; values: unknown[] } | { text: string });

export function toPieces(value: unknown): JsonPiece[] {
  const encoder = new TextEncoder();
  return Array.from(piecesOf([value], []), (piece) => encoder.encode(toJson(piece)));
}

export function buffersOf(pieces: JsonPiece[]): ArrayBuffer[] {
  return pieces.map(({ buffer }) => buffer);
}

export function textOf({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString();
}

export async function fromPieces(pieces: JsonPiece[]): Promise<unknown> {
  const root: unknown[] = [];
  const keysByObject = new Map<object, string[]>();
  const containerAt = (path: Path) => path.reduce<object>((outer, key) => Reflect.get(outer, key), root);
  for (const bytes of pieces) {
    await yieldIfDue(root);
    const piece = fromJson<Piece>(textOf(bytes));
    if ("text" in piece) {
      const [holder, key = 0] = [containerAt(piece.path.slice(0, -1)), piece.path.at(-1)];
      Reflect.set(holder, key, Reflect.get(holder, key) + piece.text);
      continue;
    }
    const container = containerAt(piece.path);
    if (Array.isArray(container)) {
      for (const value of piece.values) container.push(value);
      continue;
    }
    const keys = keysByObject.get(container) ?? [];
    keysByObject.set(container, keys);
    for (const [index, key] of piece.keys.entries()) {
      const value = piece.values[index];
      // Unlike assignment, this keeps `__proto__` as an ordinary key.
      Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
      keys.push(String(key));
    }
  }
  for (const [object, keys] of keysByObject) noteKeys(object, keys);
  return root[0];
}

/** A member that is too large for a piece goes in empty, and its own pieces follow. */
function* piecesOf(container: object, path: Path): Generator<Piece> {
  for (const group of groupsOf(container)) {
    if (!("large" in group)) {
      yield { path, ...group };
      continue;
    }
    const { key, large } = group;
    yield { path, keys: [key], values: [typeof large === "string" ? "" : Array.isArray(large) ? [] : {}] };
    if (typeof large !== "string") yield* piecesOf(large, [...path, key]);
    else for (const text of stretchesOf(large, largeJson)) yield { path: [...path, key], text };
  }
}
