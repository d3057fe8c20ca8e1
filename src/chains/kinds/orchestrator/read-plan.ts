import { asText, isObject, type Values } from "../../../../schemas/json.js";
import { didYouMean } from "../../../base/text/suggest.js";
import { pick } from "../../compiler/declared.js";
import { type Attempt, quoteAnswer } from "../../engine/repair.js";
import type { Action, Plan } from "./action.js";
import { checkDependencies, checkInputs, inOrder } from "./check-actions.js";
import type { Notebook } from "./notebook.js";
import { sourceOf } from "./references.js";
import type { Tool, Tools } from "./tools.js";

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
          [
            ...checkInputs(action, (value) => sourceOf(value, action, actions, notebook)),
            ...checkDependencies(action, actions, notebook),
          ].map((reason) => `In the action ${quoteAnswer(action.id)}: ${reason}`),
        );
  if (reasons.length > 0) return reasons.slice(0, mostReasons).join(" ");

  const ordered = inOrder(actions);
  return typeof ordered === "string" ? ordered : { ...ordered, done: answer.done === true };
}

/** A planner's answer with its slips mended: in its own fields, in the tools' names, and in each tool's inputs. */
export function fitPlan(answer: Values, tools: Tools, fit: Attempt["fit"]): Values {
  const action = { properties: { tool: { enum: [...tools.keys()] } } };
  const plan = fit(answer, { properties: { done: { type: "boolean" }, actions: { items: action } } });
  if (!Array.isArray(plan.actions)) return plan;
  const actions = plan.actions.map((entry) => {
    const tool = isObject(entry) && typeof entry.tool === "string" && tools.get(entry.tool);
    if (!tool || !isObject(entry.inputs)) return entry;
    return { ...entry, inputs: fitInputs(entry.inputs, tool, fit) };
  });
  return { ...plan, actions };
}

/** An operation's tool takes the fields of its body one by one, and a planner may still wrap them. */
export function fitInputs(given: Values, { inputs, required, isOperation }: Tool, fit: Attempt["fit"]): Values {
  const { body, ...beside } = given;
  const isWrapped = isOperation && isObject(body) && !inputs.has("body");
  return fit(isWrapped ? { ...body, ...beside } : given, { properties: Object.fromEntries(inputs), required });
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
