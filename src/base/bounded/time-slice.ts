/** How long all that computes may have the event loop, in one of its turns. */
export const sliceMs = 10;

/** Those who wait, by owner. The owners go in rotation, so one with a thousand lanes delays another by one lane. */
const waiting = new Map<unknown, (() => void)[]>();
/** When this turn's slice ends, once something has asked for it. */
let endsAt: number | undefined;

/**
 * Gives nothing while the slice lasts. After that it gives a promise of a later one, so that requests and timers get
 * their turn. Ask before each piece of synchronous work. Lanes that start together must await only a promise, or all
 * would have asked before the first had computed. The owner stays in memory for a while, so it had better be small.
 */
export function yieldIfDue(owner?: unknown): Promise<void> | undefined {
  endsAt ??= startSlice();
  if (performance.now() < endsAt) return undefined;
  return new Promise((resume) => {
    const lanes = waiting.get(owner);
    if (lanes) lanes.push(resume);
    else waiting.set(owner, [resume]);
  });
}

function startSlice(): number {
  setImmediate(() => {
    endsAt = waiting.size > 0 ? startSlice() : undefined;
    resumeNext();
  });
  return performance.now() + sliceMs;
}

function resumeNext(): void {
  const [next] = waiting;
  if (!next || endsAt === undefined || performance.now() >= endsAt) return;
  const [owner, lanes] = next;
  waiting.delete(owner);
  lanes.shift()?.();
  if (lanes.length > 0) waiting.set(owner, lanes);
  // A tick that a microtask asks for comes after all microtasks, and so after all that the lane does without waiting.
  queueMicrotask(() => process.nextTick(resumeNext));
}
