// Templates and validators are synchronous, yet one may take long. So the task that uses them can be suspended: it is
// thrown out of, and started again once the result is there. Like a run over its journal, it then gets back all that it
// had computed. That is sound for as long as it has changed nothing outside itself.
import { sliceMs, yieldIfDue } from "./time-slice.js";
import { briefly, NotBrief } from "./work.js";

interface Task {
  /** Each gives, or throws, what the computation at its position did. */
  outcomes: (() => unknown)[];
  position: number;
  computedMs: number;
  /** What a task that has been suspended waits for. */
  awaited?: (signal: AbortSignal) => Promise<void> | undefined;
}

const suspended = Symbol("suspended");
const neverAborted = new AbortController().signal;
let current: Task | undefined;

/** Runs a task that can be suspended until it first awaits, or calls `forbidSuspension`. It is seldom given a promise. */
export function suspendable<Value>(
  run: () => Value,
  signal: AbortSignal = neverAborted,
): Value | Promise<Awaited<Value>> {
  return attempt(run, signal, []);
}

/** Call it before doing what must not be done twice. */
export function forbidSuspension(): void {
  current = undefined;
}

/** Computes a value here, or, where that takes long and the task can be suspended, on another thread. */
export function compute<Value>(here: () => Value, elsewhere: (signal: AbortSignal) => Promise<Value>): Value {
  const task = current;
  if (!task) return here();
  const position = task.position++;
  const known = task.outcomes[position];
  // A task that starts again asks for the same computations in the same order.
  if (known) return known() as Value;
  if (task.computedMs >= sliceMs) suspend(task, () => undefined);
  const startedAt = performance.now();
  try {
    const value = briefly(here);
    task.outcomes[position] = () => value;
    return value;
  } catch (error) {
    if (!(error instanceof NotBrief)) throw error;
    return suspend(task, async (signal) => {
      task.outcomes[position] = await outcomeOf(elsewhere(signal));
    });
  } finally {
    task.computedMs += performance.now() - startedAt;
  }
}

function attempt<Value>(
  run: () => Value,
  signal: AbortSignal,
  outcomes: Task["outcomes"],
): Value | Promise<Awaited<Value>> {
  const task: Task = { outcomes, position: 0, computedMs: 0 };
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
  return resume(run, signal, task);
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
