// Checking, rendering and validating are synchronous, yet may take long. So a task that does them can be suspended: it is
// thrown out of, and started again in a later turn. Like a run over its journal, it then gets back the parts that it had
// finished. All that it does outside those parts is done again, and so must do no harm the second time.
import { sliceMs, yieldIfDue } from "./time-slice.js";
import { briefly, NotBrief } from "./work.js";

interface Task {
  /** Each gives, or throws, what the part at its position did. */
  outcomes: (() => unknown)[];
  position: number;
  startedAt: number;
  /** When it must stop, which is set once it has finished a part that is new. */
  endsAt?: number;
  /** What a task that has been suspended waits for. */
  awaited?: (signal: AbortSignal) => Promise<void> | undefined;
}

const suspended = Symbol("suspended");
let current: Task | undefined;

/**
 * Runs a task that can be suspended until it first awaits, or calls `forbidSuspension`. Unless it was suspended, this adds
 * no promise.
 */
export function suspendable<Value>(run: () => Value, signal?: AbortSignal): Value | Promise<Awaited<Value>> {
  return attempt(run, signal, []);
}

/** Call it before doing what must not be done twice. */
export function forbidSuspension(): void {
  current = undefined;
}

/** A part of a task, which is not done again once it has finished. The task may be suspended before it. Parts may nest. */
export function once<Value>(part: () => Value): Value {
  const task = current;
  if (!task) return part();
  const position = task.position++;
  const known = task.outcomes[position];
  // A task that starts again asks for the same parts in the same order.
  if (known) return known() as Value;
  const now = performance.now();
  if (now >= (task.endsAt ?? Number.POSITIVE_INFINITY)) suspend(task, () => undefined);
  const value = part();
  // The parts inside it will not be asked for again.
  task.position = task.outcomes.length = position + 1;
  task.outcomes[position] = () => value;
  // The longer it took to get back here, the longer it may go on, which keeps the time that is spent twice in proportion.
  task.endsAt ??= now + sliceMs + (now - task.startedAt) / 3;
  return value;
}

/** A part that is computed here or, where that takes long and the task can be suspended, on another thread. */
export function compute<Value>(here: () => Value, elsewhere: (signal: AbortSignal) => Promise<Value>): Value {
  const task = current;
  if (!task) return here();
  const { position } = task;
  try {
    return once(() => briefly(here));
  } catch (error) {
    if (!(error instanceof NotBrief)) throw error;
    return suspend(task, async (signal) => {
      task.outcomes[position] = await outcomeOf(elsewhere(signal));
    });
  }
}

function attempt<Value>(
  run: () => Value,
  signal: AbortSignal | undefined,
  outcomes: Task["outcomes"],
): Value | Promise<Awaited<Value>> {
  const task: Task = { outcomes, position: 0, startedAt: performance.now() };
  current = task;
  try {
    const value = run();
    if (!task.awaited) return value;
    // An async function has turned the suspension into a rejection.
    Promise.resolve(value).catch(() => {});
  } catch (error) {
    if (!task.awaited) throw error;
  } finally {
    current = undefined;
  }
  return resume(run, signal ?? new AbortController().signal, task);
}

async function resume<Value>(run: () => Value, signal: AbortSignal, task: Task): Promise<Awaited<Value>> {
  await task.awaited?.(signal);
  await yieldIfDue(signal);
  signal.throwIfAborted();
  return await attempt(run, signal, task.outcomes);
}

function suspend(task: Task, awaited: Task["awaited"]): never {
  task.awaited = awaited;
  throw suspended;
}

function outcomeOf(promise: Promise<unknown>): Promise<() => unknown> {
  return promise.then(
    (value) => () => value,
    (error: unknown) => () => {
      throw error;
    },
  );
}
