import type { Call, Step } from "../../schemas/step.js";
import { countPlans } from "../api/model-calls.js";

export interface PlacedStep {
  step: Step;
  /** It stays the same as the trace grows. */
  key: string;
  depth: number;
  /** What its path adds to its parent's. */
  name: string;
  /** The step stands for one call of an orchestrator's planner. */
  isPlan?: boolean;
}

type Branch = PlacedStep & { children: Branch[] };

/** A trace is in the order of starting, where concurrent branches mingle. This puts each step under its parent. */
export function inTreeOrder(steps: Step[]): PlacedStep[] {
  return treeOf(steps).flatMap(flatten);
}

/** The steps that are an orchestrator's tools, in order. */
export function toolCallsIn(steps: Step[]): PlacedStep[] {
  const toolsUnder = ({ step, children }: Branch): Branch[] =>
    step.type === "orchestrator" ? children.filter((child) => !isFallback(child, step)) : children.flatMap(toolsUnder);
  return treeOf(steps).flatMap(toolsUnder);
}

const isFallback = ({ step }: Branch, parent: Step) => step.pointer === `${parent.pointer}/fallback`;

function treeOf(steps: Step[]): Branch[] {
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
    const depth = (parent?.depth ?? -1) + 1;
    const branch = { step, key: String(index), depth, name: path.slice(above.length + 1), children: [] };
    (parent?.children ?? roots).push(branch);
    latest.set(path, branch);
  }
  return roots;
}

/** An orchestrator's own calls become rows among its tools, so that each plan is followed by what it ran. */
function flatten(branch: Branch): PlacedStep[] {
  if (branch.step.type !== "orchestrator") return [branch, ...branch.children.flatMap(flatten)];
  const plans = countPlans(branch.step);
  const calls = branch.step.calls.map((call, index) => ({
    step: stepOfCall(call, branch.step),
    key: `${branch.key}.${index}`,
    depth: branch.depth + 1,
    name: index < plans ? `plan ${index + 1}` : "respond",
    isPlan: index < plans,
    children: [],
  }));
  // Times are whole milliseconds, so a call may start in the one that the tool before it did. Its middle is later.
  const timed = [
    ...calls.map((row) => ({ row, at: Date.parse(row.step.started_at) + (row.step.duration_ms ?? 1) / 2 })),
    ...branch.children.map((row) => ({ row, at: Date.parse(row.step.started_at) })),
  ];
  const rows = timed.sort((a, b) => a.at - b.at).flatMap(({ row }) => flatten(row));
  return [{ ...branch, step: { ...branch.step, calls: [] } }, ...rows];
}

function stepOfCall(call: Call, orchestrator: Step): Step {
  const { started_at, duration_ms, reply, error } = call;
  const status =
    reply !== undefined ? "succeeded" : error && error.code !== "cancelled" ? "failed" : orchestrator.status;
  return { path: "", type: "llm", status, inputs: {}, calls: [call], started_at, duration_ms };
}
