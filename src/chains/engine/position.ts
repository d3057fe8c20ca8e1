import { forbidSuspension } from "../../base/bounded/suspension.js";

/** Where in the journal a step's effects go. Keys are stored, so their form is a stored format. */
export interface Position {
  /** Unique in the run, and the same at each execution of it. */
  readonly key: string;
  /** Numbers the effects under `key`. Concurrent work has keys of its own, so it never shares one. */
  readonly effects: { count: number };
  /** The key without tries, rounds of planning and actions: what a retry has in common with the try before. */
  readonly stepKey: string;
  /** What a planner asked of the tools that this is inside. Calls with one step key and one action key are tries of one call. */
  readonly actionKey: string;
  /** The innermost of the scopes around this that may be tried more than once. */
  readonly retryScope: RetryScope | undefined;
  /** The innermost of the steps around this that run lanes side by side, inside a retry scope. */
  readonly fanOut: FanOut | undefined;
}

/** One try at some work: a retry, a fallback, or a planner's action. */
export interface RetryScope {
  readonly key: string;
  /** The keys of the work that this is another try at. It is empty for a first try. */
  readonly follows: readonly string[];
  /** The keys of the work that has since succeeded, and so has made up for some of that. */
  readonly completedBy?: readonly string[];
  /** A fallback is written out in the spec, so it may make calls of its own. */
  readonly isFallback?: boolean;
  readonly outer: RetryScope | undefined;
}

export interface FanOut {
  readonly stepKey: string;
  /** A digest of all that its lanes read from outside. */
  digest(): string;
  readonly outer: FanOut | undefined;
}

export function rootPosition(): Position {
  return { key: "", effects: { count: 0 }, stepKey: "", actionKey: "", retryScope: undefined, fanOut: undefined };
}

export function childPosition(parent: Position, id: string | number): Position {
  return { ...parent, key: `${parent.key}/${id}`, effects: { count: 0 }, stepKey: `${parent.stepKey}/${id}` };
}

export function repeatedPosition(step: Position, id: string | number): Position {
  return { ...step, key: `${step.key}/#${id}`, effects: { count: 0 } };
}

export function nextEffectKey({ key, effects }: Position): string {
  forbidSuspension();
  return `${key}/@${effects.count++}`;
}
