import { asText, isObject, type Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { pick } from "../../compiler/declared.js";
import { type Attempt, quoteAnswer } from "../../engine/repair.js";
import { areDisjoint, describeSchema } from "../../json-schema/combine.js";
import type { Action, Plan } from "./action.js";
import { neverReady } from "./never-ready.js";
import { digestOfInputs, type Notebook } from "./notebook.js";
import { sourceOf } from "./references.js";
import type { Tools } from "./tools.js";

const longestId = 64;
const mostReasons = 5;

/** The plan in a planner's answer, or why it cannot be used. It is checked whole, before any of it runs. */
export function readPlan(answer: Values, tools: Tools, notebook: Notebook, mostActions: number): Plan | string {
  const listed = answer.actions ?? (saysOnlyThatItIsOver(answer) ? [] : undefined);
  if (!Array.isArray(listed)) return '"actions" must be a list, which is empty when nothing is left to do.';
  if (listed.length > mostActions)
    return `it has ${listed.length} actions, and a plan may have at most ${mostActions}.`;

  const read = listed.map((entry, index) => readAction(entry, `action_${notebook.notes.length + index + 1}`, tools));
  const actions = read.filter((action) => typeof action !== "string");
  const reasons =
    actions.length < read.length
      ? read.filter((action) => typeof action === "string")
      : actions.flatMap((action) =>
          [...checkInputs(action, actions, notebook), ...checkDependencies(action, actions, notebook)].map(
            (reason) => `In the action ${quoteAnswer(action.id)}: ${reason}`,
          ),
        );
  if (reasons.length > 0) return reasons.slice(0, mostReasons).join(" ");

  putRepeatsLast(actions);
  const direct = actions.find(({ tool }) => tool.returnsDirect);
  if (direct) for (const earlier of actions.slice(0, actions.indexOf(direct))) direct.after.add(earlier);
  const stuck = neverReady(actions, ({ after }) => after).map(({ id }) => id);
  if (stuck.length > 0) return `the actions ${toJson(stuck)} wait for each other in a circle.`;
  return { actions: direct ? leadingTo(direct, actions) : actions, done: answer.done === true, direct };
}

/** A planner's answer with its slips mended: in its own fields, in the tools' names, and in each tool's inputs. */
export function fitPlan(answer: Values, tools: Tools, fit: Attempt["fit"]): Values {
  const action = { properties: { tool: { enum: [...tools.keys()] } } };
  const plan = fit(answer, { properties: { done: { type: "boolean" }, actions: { items: action } } });
  if (!Array.isArray(plan.actions)) return plan;
  const actions = plan.actions.map((entry) => {
    const tool = isObject(entry) && typeof entry.tool === "string" && tools.get(entry.tool);
    if (!tool || !isObject(entry.inputs)) return entry;
    return {
      ...entry,
      inputs: fit(entry.inputs, { properties: Object.fromEntries(tool.inputs), required: tool.required }),
    };
  });
  return { ...plan, actions };
}

function saysOnlyThatItIsOver(answer: Values): boolean {
  const fields = Object.keys(answer);
  return fields.length > 0 && fields.every((field) => ["thought", "actions", "done"].includes(field));
}

function readAction(entry: unknown, spareId: string, tools: Tools): Action | string {
  if (!isObject(entry) || typeof entry.tool !== "string") return 'An action must be {"id", "tool", "inputs"}.';
  const tool = tools.get(entry.tool);
  if (!tool) {
    const hint = didYouMean(entry.tool, tools.keys()) || " Use only the tools that are listed.";
    return `There is no tool ${quoteAnswer(entry.tool)}.${hint}`;
  }
  const id = asText(entry.id ?? "") || spareId;
  if (id.length > longestId || id.includes(".")) return `The id ${quoteAnswer(id)} must be a short word, with no dot.`;
  const inputs = entry.inputs ?? {};
  if (!isObject(inputs)) return `The "inputs" of the action ${quoteAnswer(id)} must be an object.`;
  return { id, tool, written: pick(inputs, tool.inputs.keys()), sources: new Map(), after: new Set() };
}

/** Ties the action's references to their sources, and checks each input as far as it is known yet. */
function checkInputs(action: Action, plan: Action[], notebook: Notebook): string[] {
  const { tool, written } = action;
  const reasons = tool.required
    .filter((name) => !Object.hasOwn(written, name))
    .map((name) => `the input "${name}" is missing.`);
  const known: Values = {};
  for (const [name, value] of Object.entries(written)) {
    const source = sourceOf(value, action, plan, notebook);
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
function checkDependencies(action: Action, plan: Action[], notebook: Notebook): string[] {
  const place = plan.indexOf(action);
  return action.tool.dependencies.flatMap((name) => {
    const uses = plan.filter(({ tool }) => tool.name === name);
    const earlier = uses.filter((use) => plan.indexOf(use) < place);
    if (earlier.length === 0 && notebook.hasRun(name)) return [];
    for (const first of earlier.length > 0 ? earlier : uses) action.after.add(first);
    return uses.length > 0 ? [] : [`the tool "${name}" must run before "${action.tool.name}".`];
  });
}

/** An unsafe action that is written twice waits for the first, to be answered from it. */
function putRepeatsLast(actions: Action[]): void {
  const firsts = new Map<string, Action>();
  for (const action of actions.filter(({ tool }) => tool.chain.unsafe)) {
    const identity = `${action.tool.index} ${digestOfInputs(action.written)}`;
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
