import type { Step } from "../../schemas/step.js";

// A chain's own state has its pointer as its key. These are the keys of its other states.

/** The chain together with its fallback. */
export const withFallback = (pointer: string) => `whole:${pointer}`;
/** What the chain does last, after its children. */
export const closing = (pointer: string) => `closing:${pointer}`;

/** How far a run has come with each part of its spec. Of several rounds or items, the one that says most counts. */
export function statesOf(steps: Step[]): Map<string, string> {
  const states = new Map<string, string>();
  const unfinishedBelow = new Set<string>();
  for (const { pointer, status } of steps) {
    if (pointer === undefined) continue;
    if (status !== "succeeded" || !/running|waiting/.test(states.get(pointer) ?? "")) states.set(pointer, status);
    if (status === "succeeded") continue;
    for (let end = pointer.indexOf("/"); end >= 0; end = pointer.indexOf("/", end + 1)) {
      unfinishedBelow.add(`${status}:${pointer.slice(0, end)}`);
    }
  }
  for (const [pointer, status] of [...states]) {
    states.set(withFallback(pointer), status);
    if (states.has(`${pointer}/fallback`)) states.set(pointer, "failed");
    // A chain that only holds the step which runs, waits or failed has been passed through.
    else if (unfinishedBelow.has(`${status}:${pointer}`)) states.set(pointer, "entered");
    else if (status === "succeeded") states.set(closing(pointer), status);
  }
  return states;
}
