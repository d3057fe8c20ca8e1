import type { Values } from "../../../schemas/json.js";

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
    for (const key of Object.keys(container)) {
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
