import type { Values } from "../../../schemas/json.js";
import type { Sliced } from "./in-slices.js";
import { keysOf } from "./wide-objects.js";

export interface JsonBounds {
  characters: number;
  depth: number;
}

interface Walk {
  bounds: JsonBounds;
  characters: number;
  deepest: number;
  visits: number;
}

const visitsWorthRemembering = 128;
const measured = new WeakMap<object, { characters: number; depth: number }>();

/**
 * About how long a value is as JSON, or Infinity past either bound. Shared parts count each time that they would be
 * written, but large ones are walked only once, so a value must not change after it has been measured.
 */
export function jsonSize(value: unknown, bounds: JsonBounds): number {
  const walk = { bounds, characters: 0, deepest: 0, visits: 0 };
  return add(value, 1, walk) ? walk.characters : Number.POSITIVE_INFINITY;
}

function add(value: unknown, level: number, walk: Walk): boolean {
  walk.visits++;
  if (typeof value === "string") walk.characters += value.length + 3;
  else if (typeof value === "number") walk.characters += (value & 1023) === value ? 3 : 12;
  else if (typeof value === "bigint") walk.characters += String(value).length + 1;
  else if (typeof value !== "object" || value === null) walk.characters += 5;
  else if (level > walk.bounds.depth || !addContainer(value, level, walk)) return false;
  return walk.characters <= walk.bounds.characters;
}

function addContainer(container: object, level: number, walk: Walk): boolean {
  const known = measured.get(container);
  if (known) {
    walk.characters += known.characters;
    walk.deepest = Math.max(walk.deepest, level + known.depth);
    return walk.deepest <= walk.bounds.depth;
  }
  const { characters, deepest, visits } = walk;
  walk.characters += 3;
  walk.deepest = level;
  if (Array.isArray(container)) {
    for (let index = 0; index < container.length; index++) if (!add(container[index], level + 1, walk)) return false;
  } else {
    for (const key of keysOf(container)) {
      walk.characters += key.length + 3;
      // Any object that is not a list holds named values.
      if (!add((container as Values)[key], level + 1, walk)) return false;
    }
  }
  if (walk.visits - visits > visitsWorthRemembering) {
    measured.set(container, { characters: walk.characters - characters, depth: walk.deepest - level });
    walk.visits = visits;
  }
  walk.deepest = Math.max(walk.deepest, deepest);
  return true;
}

/** Well within what `JSON.stringify` can recurse into. */
export const deepestJson = 512;

/** A value with more JSON than this is gone through a part at a time. */
export const largeJson = 128 * 1024;

/** A key costs more than its characters say. */
const keyWeight = 16;
const smallBounds = { characters: largeJson, depth: deepestJson };

export function isLarge(value: unknown): boolean {
  return jsonSize(value, smallBounds) > largeJson;
}

/** Some small members of a container, with their keys if it is an object, or one that is large. */
export type Group = { keys: string[]; values: unknown[] } | { key: string | number; large: string | object };

/** A container's members in order, in groups that are each quick to go through. An object's `undefined` is left out. */
export function* groupsOf(container: object): Generator<Group> {
  const keys = Array.isArray(container) ? undefined : keysOf(container);
  const length = keys ? keys.length : Reflect.get(container, "length");
  let group: { keys: string[]; values: unknown[] } = { keys: [], values: [] };
  let characters = 0;
  for (let index = 0; index < length; index++) {
    const key = keys?.[index];
    // Any container is read by its keys.
    const value = (container as Values)[key ?? index];
    if (value === undefined && keys) continue;
    const size = jsonSize(value, smallBounds);
    if (characters + size > largeJson && group.values.length > 0) {
      yield group;
      [group, characters] = [{ keys: [], values: [] }, 0];
    }
    // Nothing else can be large.
    if (size > largeJson) yield { key: key ?? index, large: value as string | object };
    else {
      if (key !== undefined) group.keys.push(key);
      group.values.push(value);
      characters += size + (key === undefined ? 0 : key.length + keyWeight);
    }
  }
  if (group.values.length > 0) yield group;
}

/** `jsonSize` for a value that may be large, which is quick for that value from then on. */
export function* measureJson(value: unknown, bounds: JsonBounds): Sliced<number> {
  const walk = { bounds, characters: 0, deepest: 0, visits: 0 };
  return (yield* addInSlices(value, 1, walk)) ? walk.characters : Number.POSITIVE_INFINITY;
}

function* addInSlices(value: unknown, level: number, walk: Walk): Sliced<boolean> {
  if (typeof value !== "object" || !value || measured.has(value) || !isLarge(value)) return add(value, level, walk);
  if (level > walk.bounds.depth) return false;
  const { characters, deepest } = walk;
  walk.characters += 3;
  walk.deepest = level;
  for (const group of groupsOf(value)) {
    yield;
    for (const key of "large" in group ? [group.key] : group.keys)
      if (typeof key === "string") walk.characters += key.length + 3;
    const fits =
      "large" in group
        ? yield* addInSlices(group.large, level + 1, walk)
        : group.values.every((member) => add(member, level + 1, walk));
    if (!fits) return false;
  }
  measured.set(value, { characters: walk.characters - characters, depth: walk.deepest - level });
  walk.deepest = Math.max(walk.deepest, deepest);
  return true;
}
