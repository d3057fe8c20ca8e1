import { isObject, type Values } from "../../../schemas/json.js";
import { isNumeric, toJson } from "../../../schemas/json-text.js";
import { jsonSize } from "../../base/bounded/json-size.js";
import { OutOfBounds, Work } from "../../base/bounded/work.js";
import { describeValue } from "../json-schema/json-types.js";

/** What an expression can reach when it runs. `lookup` gives undefined for a name that is absent. */
export interface Bindings {
  lookup(name: string): unknown;
  /** When the run started, in milliseconds. */
  now(): number;
}

const bounds = { characters: 32 * 1024 * 1024, depth: 256 };
const tooLarge = `makes a value that is over ${bounds.characters / 1024 / 1024} MiB or nested more than ${bounds.depth} deep`;

/** One rendering of a template. All its placeholders draw on the same work and size. */
export class Evaluation extends Work {
  /** The values of the macro variables in scope, outermost first. */
  readonly variables: unknown[] = [];
  #characters = 0;

  constructor(
    readonly bindings: Bindings,
    namesRead: string[],
  ) {
    super(() => namesRead.map((name) => bindings.lookup(name)));
  }

  /** Counts a value towards the size of the result. */
  keep<Value>(value: Value): Value {
    this.#characters += typeof value === "string" ? value.length : sizeOf(value);
    requireRoom(this.#characters);
    return value;
  }

  json(value: unknown): string {
    this.spend(8 + Math.floor(sizeOf(value) * (typeof value === "string" ? 0.5 : 1)));
    const text = isNumeric(value) ? String(value) : toJson(value);
    requireRoom(text.length);
    return text;
  }

  text(value: unknown): string {
    return typeof value === "string" ? value : this.json(value);
  }
}

function sizeOf(value: unknown): number {
  const size = jsonSize(value, bounds);
  requireRoom(size);
  return size;
}

export function requireRoom(characters: number): void {
  if (characters > bounds.characters) throw new OutOfBounds(tooLarge);
}

export type Evaluate = (evaluation: Evaluation) => unknown;

/**
 * CEL's error value, which `&&`, `||`, `all` and `exists` may absorb. A loop can make thousands, so it is no Error:
 * it has no stack, and is put into words only if it reaches the template.
 */
export class EvaluationFailure {
  constructor(
    readonly explain: () => string,
    readonly absentName?: string,
  ) {}
}

export function fail(explain: () => string): never {
  throw new EvaluationFailure(explain);
}

export function wrongValue(wanted: string, value: unknown): never {
  return fail(() => `expected ${wanted}, but got ${describeValue(value)}`);
}

export const asString = (value: unknown) => (typeof value === "string" ? value : wrongValue("a string", value));
export const asBoolean = (value: unknown) => (typeof value === "boolean" ? value : wrongValue("true or false", value));
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : wrongValue("a list", value));

/** Refuses an integer that floating point would round. */
export function asNumber(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value !== "bigint") return wrongValue("a number", value);
  const number = Number(value);
  const significant = (text: string) => text.replace(/e.*|\./g, "").replace(/0{1,1000}$/, "");
  if (significant(String(number)) === significant(String(value))) return number;
  return fail(() => `this would round ${describeValue(value)}, since only whole results are exact past 2^53`);
}

export function asIndex(value: unknown): number {
  const isIndex = typeof value === "number" && Number.isInteger(value) && value >= 0;
  return isIndex ? value : wrongValue("a whole number, 0 or more", value);
}

/** JSON's keys are strings, so a whole number or a boolean stands for its text. */
export function asKey(value: unknown): string {
  if (typeof value === "string") return value;
  const isKey = typeof value === "boolean" || typeof value === "bigint" || Number.isInteger(value);
  return isKey ? String(value) : wrongValue("a key", value);
}

/** JSON has no NaN, no infinity and no negative zero. */
export function finite(number: number): number {
  return Number.isFinite(number) ? number + 0 : fail(() => "the result is not a finite number");
}

/** An item or an own field, or undefined where there is none. */
export function memberOf(container: unknown, key: unknown): unknown {
  if (Array.isArray(container)) return typeof key === "number" ? container[key] : undefined;
  if (!isObject(container)) return undefined;
  const name = asKey(key);
  return Object.hasOwn(container, name) ? container[name] : undefined;
}

export function setField(object: Values, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}
