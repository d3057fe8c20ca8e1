import type { Step } from "../../schemas/step.js";

export interface PlacedStep {
  step: Step;
  /** Its place in the trace, which stays the same as the trace grows. */
  index: number;
  depth: number;
  /** What its path adds to its parent's. */
  name: string;
}

type Branch = PlacedStep & { children: Branch[] };

/** A trace is in the order of starting, where concurrent branches mingle. This puts each step under its parent. */
export function inTreeOrder(steps: Step[]): PlacedStep[] {
  const roots: Branch[] = [];
  const latest = new Map<string, Branch>();
  for (const [index, step] of steps.entries()) {
    const path = step.path === "/" ? "" : step.path;
    let above = path;
    let parent: Branch | undefined;
    while (!parent && above !== "") {
      above = above.slice(0, Math.max(0, above.lastIndexOf("/")));
      parent = latest.get(above);
    }
    const branch = { step, index, depth: (parent?.depth ?? -1) + 1, name: path.slice(above.length + 1), children: [] };
    (parent?.children ?? roots).push(branch);
    latest.set(path, branch);
  }
  const flatten = (branch: Branch): PlacedStep[] => [branch, ...branch.children.flatMap(flatten)];
  return roots.flatMap(flatten);
}
