import type { Values } from "../../../../schemas/json.js";
import { canRecover, retrying } from "../../engine/attempts.js";
import { concurrently } from "../../engine/concurrently.js";
import { again, type Context, enter, inRetryScope } from "../../engine/context.js";
import { withoutMemory } from "../../engine/history.js";
import type { Action, Plan } from "./action.js";
import { digestOfToolInputs, type Note, type Notebook } from "./notebook.js";
import { fieldOf } from "./references.js";

export interface Round {
  number: number;
  /** The orchestrator's own. */
  inputs: Values;
  notebook: Notebook;
  mostAttempts: number;
}

/** How each action that another waited for ended: with nothing where it waits for a person, or has ended the run. */
type Ended = ReadonlyMap<Action, Note | undefined>;

/**
 * Starts each action once those that it waits for have succeeded, and gives the notes in the plan's order. A failure
 * stops only what waits for it, so what runs never depends on which action finished first.
 */
export function executePlan(plan: Plan, round: Round, context: Context): Promise<Note[]> {
  const started = new Map<Action, Promise<Note>>();

  function start(action: Action, inner: Context): Promise<Note> {
    const note = started.get(action) ?? whenReady(action, inner);
    started.set(action, note);
    return note;
  }

  async function whenReady(action: Action, inner: Context): Promise<Note> {
    const ended = new Map<Action, Note | undefined>();
    for (const first of action.after) ended.set(first, await start(first, inner).catch(() => undefined));
    const own = again(inner, `${round.number}.${plan.actions.indexOf(action)}`);
    return execute(action, ended, round, { ...own, streamsAnswer: inner.streamsAnswer && action === plan.direct });
  }

  return concurrently(context, plan.actions, (action, _, inner) => start(action, inner));
}

async function execute(action: Action, ended: Ended, round: Round, context: Context): Promise<Note> {
  const { id, tool } = action;
  const note: Note = { id, tool: tool.name, inputs: action.written, consumed: [] };
  const [failed] = [...ended].find(([, first]) => !first?.result) ?? [];
  if (failed) return { ...note, error: { code: "skipped", message: `It was not run, because "${failed.id}" failed.` } };

  const resolved = resolveInputs(action, ended, round.notebook);
  if (typeof resolved === "string") return { ...note, error: { code: "invalid_input", message: resolved } };
  const { values, ...taken } = resolved;
  const digest = tool.chain.unsafe ? digestOfToolInputs(values) : undefined;
  const isRepeatOf = (other: Note | undefined) => other?.result && other.tool === tool.name && other.digest === digest;
  const first = digest === undefined ? undefined : [...round.notebook.notes, ...ended.values()].find(isRepeatOf);
  if (first) return { ...note, ...taken, result: first.result, repeats: first.id };

  // Tries with the same inputs are tries of one call, which is how the engine keeps an unsafe one from being made twice.
  const actionKey = `${context.position.actionKey}/${digest ?? `${round.number}.${id}`}`;
  const given = tool.valuesFor(values, round.inputs);
  const inner = afterFailures(tool.name, round.notebook, { ...context, position: { ...context.position, actionKey } });
  return { ...note, ...taken, digest, key: context.position.key, ...(await attempt(action, given, round, inner)) };
}

/** A planner that goes back to a tool after it has failed may be trying the same thing in other words. */
function afterFailures(tool: string, { notes }: Notebook, context: Context): Context {
  const keysOf = (failed: boolean) =>
    notes.flatMap((note) => (note.tool === tool && !note.result === failed ? (note.key ?? []) : []));
  return inRetryScope(context, { follows: keysOf(true), completedBy: keysOf(false) });
}

/** The values that the tool gets, the same as they may be shown, and the actions that they came from. */
function resolveInputs({ written, sources }: Action, ended: Ended, notebook: Notebook) {
  const [values, inputs] = [{ ...written }, { ...written }];
  const consumed: Note[] = [];
  for (const [name, source] of sources) {
    const giver = "action" in source ? ended.get(source.action) : undefined;
    const found = "action" in source ? giver && fieldOf(giver, source.path) : source;
    if (typeof found !== "object") return `The input "${name}" has no value: ${found}`;
    values[name] = found.value;
    if (!found.note) continue;
    consumed.push(found.note);
    if (!notebook.stores(found.note) && !notebook.isLong(found.value)) inputs[name] = found.value;
  }
  return { values, inputs, consumed };
}

async function attempt(
  { tool, written }: Action,
  given: Values,
  { mostAttempts, notebook }: Round,
  context: Context,
): Promise<Pick<Note, "result" | "error">> {
  const { facts, clock } = context.execution;
  const action =
    facts.showsActions && !clock.isInThePast
      ? {
          call: { id: context.position.key, tool: tool.name, inputs: written },
          shows: (output: unknown) => !tool.piped && !notebook.isLong(output),
        }
      : undefined;
  const changes = { action, streamsAnswer: context.streamsAnswer, history: withoutMemory(context.history) };
  const run = (inner: Context) => tool.chain.run(given, enter(inner, tool.name, tool.index, changes));
  try {
    return { result: await retrying(context, mostAttempts, run, ({ details }) => details.transient === true) };
  } catch (error) {
    if (!canRecover(context, error)) throw error;
    return { error: { code: error.code, message: error.message } };
  }
}
