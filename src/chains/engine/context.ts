import type { StepAction } from "../../../schemas/event.js";
import type { Models } from "../../connectors/models/model.js";
import type { Execution } from "./execution.js";
import { type HistoryView, rootMemory } from "./history.js";
import { childPosition, type Position, type RetryScope, repeatedPosition, rootPosition } from "./position.js";
import { emptyScope, type TemplateScope } from "./template-scope.js";

/** Where in a run a chain is, and what it inherits there. It is never changed: a child gets a copy. */
export interface Context {
  readonly execution: Execution;
  /** The step's path, as callers see it. */
  readonly path: string;
  readonly position: Position;
  readonly history: HistoryView;
  readonly scope: TemplateScope;
  /** What model calls here go to: the run's models, unless a step has wrapped them. */
  readonly models: Models;
  readonly signal: AbortSignal;
  /** When the signal will abort at the latest, in epoch milliseconds. */
  readonly deadline: number;
  /** Whether this chain's main output is the run's answer. */
  readonly streamsAnswer: boolean;
  /** Whether this is inside a `ref`, whose pointers lead into another spec. */
  readonly insideRef: boolean;
  /** The tool call that this very step is, where its events are to say so. */
  readonly action?: { call: StepAction; shows(output: unknown): boolean };
}

const wholeConversation: HistoryView = { thread: "", memory: rootMemory };

export function rootContext(execution: Execution, deadline: number): Context {
  return {
    execution,
    path: "/",
    position: rootPosition(),
    history: wholeConversation,
    scope: emptyScope,
    models: execution.resources.models,
    signal: execution.signal,
    deadline,
    streamsAnswer: true,
    insideRef: false,
  };
}

/** The context of a child, which does not stream the answer unless told to. `id` tells it from its siblings in the journal. */
export function enter(
  context: Context,
  label: string | number,
  id: string | number,
  changes?: Partial<Context>,
): Context {
  return {
    ...context,
    path: context.path === "/" ? `/${label}` : `${context.path}/${label}`,
    position: childPosition(context.position, id),
    streamsAnswer: false,
    action: undefined,
    ...changes,
  };
}

/** The context of one of a step's own concurrent calls. */
export function inLane(context: Context, id: string | number): Context {
  return { ...enter(context, id, id), path: context.path };
}

/** The context of a try at some work, whose unsafe calls are held against those of the tries that it `follows`. */
export function inRetryScope(context: Context, scope: Omit<RetryScope, "key" | "outer">): Context {
  const { position } = context;
  const retryScope = { ...scope, key: position.key, outer: position.retryScope };
  return { ...context, position: { ...position, retryScope } };
}

/** The context of another go at the same step: a retry, or a planner's next action. */
export function again(context: Context, id: string | number): Context {
  return { ...context, position: repeatedPosition(context.position, id) };
}
