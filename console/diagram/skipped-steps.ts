import type { Difference } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { pointerSegment, valuesOf } from "../view/values.js";

/**
 * The steps that ran in the recorded run and not in its replay. Each has the pointer that it has in the replay's spec,
 * or none where that spec has no place for it.
 */
export function skippedSteps(spec: unknown, recorded: Step[], replayed: Step[], differences: Difference[]): Step[] {
  const [before, now] = [byPath(recorded), byPath(replayed)];
  if (now.size === 0) return [];
  return [...new Set(differences.map(({ path }) => path))].flatMap((path) => {
    const step = before.get(path);
    const above = path.slice(0, path.lastIndexOf("/")) || "/";
    // A step inside one that was skipped is not named again.
    if (!step || now.has(path) || (before.has(above) && !now.has(above))) return [];
    const [from, to] = [before.get(above)?.pointer, now.get(above)?.pointer];
    if (from === undefined || to === undefined || step.pointer === undefined) return { ...step, pointer: undefined };
    const pointer = to + step.pointer.slice(from.length);
    return { ...step, pointer: pointersOfSame(spec, pointer).find((each) => isAt(spec, each, step)) };
  });
}

const byPath = (steps: Step[]) => new Map(steps.map((step) => [step.path, step]));

/** A pipeline's steps may have moved since. */
function pointersOfSame(spec: unknown, pointer: string): string[] {
  const list = /^(.*\/steps)\/\d+$/.exec(pointer)?.[1];
  return list === undefined ? [pointer] : Object.keys(valueAt(spec, list) ?? []).map((index) => `${list}/${index}`);
}

function isAt(spec: unknown, pointer: string, { type, path }: Step): boolean {
  const found = valuesOf(valueAt(spec, pointer));
  const index = /\/steps\/(\d+)$/.exec(pointer)?.[1];
  return found.type === type && (index === undefined || path.endsWith(`/${found.name ?? index}`));
}

function valueAt(spec: unknown, pointer: string): unknown {
  const childOf = (value: unknown, segment: string) =>
    Object.entries(value ?? {}).find(([name]) => pointerSegment(name) === `/${segment}`)?.[1];
  return pointer.split("/").slice(1).reduce(childOf, spec);
}
