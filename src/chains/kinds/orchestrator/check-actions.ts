import type { Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import { areDisjoint, describeSchema } from "../../json-schema/combine.js";
import type { Action, Plan, Source } from "./action.js";
import { neverReady } from "./never-ready.js";
import { digestOfToolInputs, type Notebook } from "./notebook.js";

/** Ties the action's references to their sources, and checks each input as far as it is known yet. */
export function checkInputs(action: Action, sourceOf: (value: unknown) => Source | string | undefined): string[] {
  const { tool, written } = action;
  const reasons = tool.required
    .filter((name) => !Object.hasOwn(written, name))
    .map((name) => `the input "${name}" is missing.`);
  const known: Values = {};
  for (const [name, value] of Object.entries(written)) {
    const source = sourceOf(value);
    if (typeof source === "string") reasons.push(source);
    else if (!source) known[name] = value;
    else {
      action.sources.set(name, source);
      if ("value" in source) known[name] = source.value;
      else {
        action.after.add(source.action);
        const [wanted = {}, { main }] = [tool.inputs.get(name), source.action.tool.chain.outputShape];
        if (source.path.length === 0 && areDisjoint(main, wanted))
          reasons.push(
            `the input "${name}" must be ${describeSchema(wanted)}, but ${value} is ${describeSchema(main)}.`,
          );
      }
    }
  }
  return [...reasons, ...tool.findMismatches(known).map(({ message }) => `the input ${message}`)];
}

/** A tool that must run first has done so already, or is in this plan, and is then waited for. */
export function checkDependencies(action: Action, plan: Action[], notebook: Notebook): string[] {
  const place = plan.indexOf(action);
  return action.tool.dependencies.flatMap((name) => {
    const uses = plan.filter(({ tool }) => tool.name === name);
    const earlier = uses.filter((use) => plan.indexOf(use) < place);
    if (earlier.length === 0 && notebook.hasRun(name)) return [];
    for (const first of earlier.length > 0 ? earlier : uses) action.after.add(first);
    return uses.length > 0 ? [] : [`the tool "${name}" must run before "${action.tool.name}".`];
  });
}

/** The actions that are to run, each knowing what it waits for, or why they never could. */
export function inOrder(actions: Action[]): Omit<Plan, "done"> | string {
  putRepeatsLast(actions);
  const direct = actions.find(({ tool }) => tool.returnsDirect);
  if (direct) for (const earlier of actions.slice(0, actions.indexOf(direct))) direct.after.add(earlier);
  const stuck = neverReady(actions, ({ after }) => after).map(({ id }) => id);
  if (stuck.length > 0) return `the actions ${toJson(stuck)} wait for each other in a circle.`;
  return { actions: direct ? leadingTo(direct, actions) : actions, direct };
}

/** An unsafe action that is written twice waits for the first, to be answered from it. */
function putRepeatsLast(actions: Action[]): void {
  const firsts = new Map<string, Action>();
  for (const action of actions.filter(({ tool }) => tool.chain.unsafe)) {
    const identity = `${action.tool.index} ${digestOfToolInputs(action.written)}`;
    const first = firsts.get(identity);
    if (first) action.after.add(first);
    else firsts.set(identity, action);
  }
}

/** The run ends with this action, so only what it waits for is left of the plan. */
function leadingTo(last: Action, actions: Action[]): Action[] {
  const needed = new Set([last]);
  for (const action of needed) for (const first of action.after) needed.add(first);
  return actions.filter((action) => needed.has(action));
}
