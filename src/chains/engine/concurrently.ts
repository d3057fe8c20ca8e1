import { toChainyardError } from "../../base/errors.js";
import type { Context } from "./context.js";
import { interruptible } from "./interruptible.js";
import { Waiting } from "./waiting.js";

/**
 * Runs a task for each item, at most `most` at once, and gives the results in the items' order. The first failure
 * cancels the others. One that waits for a person does not: the whole waits once the rest have finished or wait too.
 * Each task must give itself a key of its own, with `enter` or `inLane`.
 */
export function concurrently<Item, Value>(
  context: Context,
  items: readonly Item[],
  task: (item: Item, index: number, context: Context) => Promise<Value>,
  most = items.length,
): Promise<Value[]> {
  return interruptible(context, async (inner, interrupt) => {
    const results: Value[] = new Array(items.length);
    const questions: Waiting["questions"][] = [];
    const queue = items.entries();
    const work = async () => {
      for (const [index, item] of queue) {
        if (inner.signal.aborted) return;
        try {
          results[index] = await task(item, index, inner);
        } catch (error) {
          if (error instanceof Waiting) questions[index] = error.questions;
          else interrupt(toChainyardError(error));
        }
      }
    };
    await Promise.all(Array.from({ length: Math.min(most, items.length) }, work));
    if (questions.length > 0) throw new Waiting(questions.flat());
    return results;
  });
}
