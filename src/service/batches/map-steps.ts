import { isObject, type Values } from "../../../schemas/json.js";
import { mapChildren } from "../../../schemas/spec.js";

/** In a path, the step of every item of a `map` and every round of a `loop`. */
export const everyItem = "*";

export interface StepMapping {
  storedSpec(ref: string): Promise<Values>;
  /** The paths that are wanted. A ref is written out only where one of them lies in it. Left out, every ref is. */
  wanted?: readonly string[];
  /** Takes a step's place, with all that is in it. */
  standIn?(step: Values, path: string): Values | undefined;
  /** Changes a step, after the steps in it. */
  change?(step: Values, path: string): Values;
}

/** A copy of a checked spec in which steps are found by their paths in a trace. */
export async function mapSteps(step: Values, mapping: StepMapping, path = "/"): Promise<Values> {
  const { storedSpec, wanted, standIn, change = (same) => same } = mapping;
  const replaced = standIn?.(step, path);
  if (replaced) return replaced;
  const base = path === "/" ? "" : path;
  const opens = step.type === "ref" && (wanted?.some((other) => other.startsWith(`${base}/`)) ?? true);
  const opened = opens ? await inlined(step, storedSpec) : step;
  const children = new Map<string, Values>();
  mapChildren(opened, "", (child, pointer) => children.set(pointer, child));
  for (const [pointer, child] of children)
    children.set(pointer, await mapSteps(child, mapping, `${base}/${labelOf(child, pointer)}`));
  return change(
    mapChildren(opened, "", (_, pointer) => children.get(pointer)),
    path,
  );
}

/** A pipeline of one step gives the same paths and results as a ref, and its step can be changed. */
async function inlined({ chain, ...step }: Values, storedSpec: StepMapping["storedSpec"]): Promise<Values> {
  const [name] = String(chain).split("@");
  const steps = [{ ...(await storedSpec(String(chain))), name }];
  return { memory: {}, ...step, type: "pipeline", steps };
}

/** A child's part of its path, as the kinds give it when they run. */
function labelOf(child: unknown, pointer: string): string {
  const [, field = "", key = field] = pointer
    .split("/")
    .map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (field === "chain") return everyItem;
  const isKeyed = field === "choices" || field === "tools" || field === "branches";
  return !isKeyed && isObject(child) && typeof child.name === "string" ? child.name : key;
}
