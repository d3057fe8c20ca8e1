import type { Values } from "../../../schemas/json.js";
import type { Memory } from "../../../schemas/kinds/fields.js";
import type { RunError } from "../../../schemas/run.js";
import type { Execution } from "./execution.js";

/** The named steps that have run so far in a pipeline, which adds each as it ends, and in those around it. */
export interface EarlierSteps<Value> {
  named: Map<string, Value>;
  outer: EarlierSteps<Value> | undefined;
}

/** Where in a run a chain is, and what it inherits there. It is never changed: a child gets a copy. */
export interface Context {
  readonly execution: Execution;
  /** The step's path, as callers see it. */
  readonly path: string;
  /** Unique in the run and the same at each execution of it, so the journal is keyed by it. */
  readonly key: string;
  /** Numbers the effects under `key`. Concurrent work has keys of its own, so it never shares one. */
  readonly effects: { count: number };
  /** The key without tries, rounds of planning and actions: what a retry has in common with the try before. */
  readonly place: string;
  /** What a planner asked of the tools that this is inside. Calls at one place with one purpose are tries of one call. */
  readonly purpose: string;
  readonly signal: AbortSignal;
  /** When the signal will abort at the latest, in epoch milliseconds. */
  readonly deadline: number;
  /** Whether this chain's main output is the run's answer. */
  readonly streamsAnswer: boolean;
  /** Whether this is inside a `ref`, whose pointers lead into another spec. */
  readonly insideRef: boolean;
  /** Whose history is meant here: the conversation's (""), or the named chain's own. */
  readonly thread: string;
  /** How much of that history model calls see. */
  readonly memory: Memory | undefined;
  // What templates read as `steps`, `inputs` and `error`.
  readonly steps: EarlierSteps<Values> | undefined;
  readonly inputs: Values;
  readonly error: RunError | undefined;
}

export const rootMemory: Memory = { scope: "conversation", window: 10 };

export function rootContext(execution: Execution, signal: AbortSignal, deadline: number): Context {
  return {
    execution,
    path: "/",
    key: "",
    effects: { count: 0 },
    place: "",
    purpose: "",
    signal,
    deadline,
    streamsAnswer: true,
    insideRef: false,
    thread: "",
    memory: rootMemory,
    steps: undefined,
    inputs: {},
    error: undefined,
  };
}

/** The context of a child, which does not speak unless told to. `id` tells it from its siblings in the journal. */
export function enter(
  context: Context,
  label: string | number,
  id: string | number,
  changes?: Partial<Context>,
): Context {
  return {
    ...context,
    path: context.path === "/" ? `/${label}` : `${context.path}/${label}`,
    key: `${context.key}/${id}`,
    effects: { count: 0 },
    place: `${context.place}/${id}`,
    streamsAnswer: false,
    ...changes,
  };
}

/** The context of one of a step's own concurrent calls. */
export function inLane(context: Context, id: string | number): Context {
  return { ...enter(context, id, id), path: context.path };
}

/** The context of another go at the same place: a retry, or a planner's next action. */
export function again(context: Context, id: string | number): Context {
  return { ...context, key: `${context.key}/#${id}`, effects: { count: 0 } };
}

export function nextEffectKey(context: Context): string {
  return `${context.key}/@${context.effects.count++}`;
}

export function findStep<Value>(steps: EarlierSteps<Value> | undefined, name: string): Value | undefined {
  return steps && (steps.named.get(name) ?? findStep(steps.outer, name));
}

export function stepNames(steps: EarlierSteps<unknown> | undefined): string[] {
  return steps ? [...stepNames(steps.outer), ...steps.named.keys()] : [];
}
