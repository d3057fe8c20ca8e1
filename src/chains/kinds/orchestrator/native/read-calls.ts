import { didYouMean } from "../../../../base/text/suggest.js";
import { readJsonObject } from "../../../../connectors/models/find-json.js";
import type { ToolCallPart } from "../../../../connectors/models/message.js";
import { pick } from "../../../compiler/declared.js";
import { quoteAnswer } from "../../../engine/repair.js";
import { nearestFit } from "../../../json-schema/nearest-fit.js";
import type { Action, Plan } from "../action.js";
import { checkDependencies, checkInputs, inOrder } from "../check-actions.js";
import type { Note, Notebook } from "../notebook.js";
import { fitInputs } from "../read-plan.js";
import { storedUnder } from "../references.js";
import type { ToolMenu } from "./tool-menu.js";

/** One reply's tool calls: the plan of those that can run, and a note on each that cannot. */
export interface Calls {
  plan: Plan;
  refused: Note[];
}

/** Unlike a written plan, each call stands or falls by itself, and its fault comes back as its result. */
export function readCalls(calls: ToolCallPart[], menu: ToolMenu, notebook: Notebook, mostActions: number): Calls {
  const refused: Note[] = [];
  const refuse = (note: Pick<Note, "id" | "tool" | "inputs">, message: string) => {
    refused.push({ ...note, consumed: [], error: { code: "invalid_input", message } });
  };
  const refuseAction = ({ id, tool, written }: Action, reasons: string[]) =>
    refuse({ id, tool: tool.name, inputs: written }, `It was not run: ${reasons.join(" ")}`);

  let actions: Action[] = [];
  for (const [index, call] of calls.entries()) {
    const action = index < mostActions ? readCall(call, menu) : `At most ${mostActions} tools may be called at once.`;
    if (typeof action === "string") {
      refuse({ id: call.id, tool: menu.byName.get(call.name)?.name ?? call.name, inputs: {} }, action);
      continue;
    }
    const reasons = checkInputs(action, (value) => storedUnder(value, notebook));
    if (reasons.length > 0) refuseAction(action, reasons);
    else actions.push(action);
  }

  // A call that is refused for want of another may itself be what a third one needs.
  for (let before = -1; before !== actions.length; ) {
    const candidates = actions;
    before = candidates.length;
    actions = candidates.filter((action) => {
      action.after.clear();
      const reasons = checkDependencies(action, candidates, notebook);
      if (reasons.length > 0) refuseAction(action, reasons);
      return reasons.length === 0;
    });
  }

  const ordered = inOrder(actions);
  const plan = typeof ordered === "string" ? { actions: [], direct: undefined } : ordered;
  const why = typeof ordered === "string" ? ordered : "an earlier call's result goes straight to the user.";
  for (const action of actions) if (!plan.actions.includes(action)) refuseAction(action, [why]);
  return { plan: { ...plan, done: false }, refused };
}

function readCall({ id, name, arguments: text }: ToolCallPart, menu: ToolMenu): Action | string {
  const tool = menu.byName.get(name);
  if (!tool) {
    const hint = didYouMean(name, menu.byName.keys()) || " Use only the tools that are offered.";
    return `There is no tool ${quoteAnswer(name)}.${hint}`;
  }
  const given = readJsonObject(text);
  if (typeof given === "string") return `Its arguments cannot be read: ${given}`;
  const inputs = fitInputs(given, tool, nearestFit);
  return { id, tool, written: pick(inputs, tool.inputs.keys()), sources: new Map(), after: new Set() };
}
