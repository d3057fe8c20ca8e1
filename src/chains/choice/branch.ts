import type { Values } from "../../../schemas/json.js";
import type { ChoiceSpec } from "../../../schemas/kinds/choice.js";
import type { Chain } from "../../checker/chain.js";
import { anything, type Gives, gives, givesNothing, type Offer, offerOf, overlay } from "../../checker/gives.js";
import { addNeeds, mainInputOf, type Needs, supply } from "../../checker/needs.js";
import type { Rendering } from "../../checker/reads.js";
import { untyped } from "../../checker/scope.js";
import type { Site } from "../../checker/site.js";

/** One of a choice's branches or tools, checked against what the picker passes to it. */
export interface Branch {
  label: string;
  index: number;
  chain: Chain;
  /** Its entry of `prep_picker_output`. */
  prepared: ({ name: string } & Rendering<unknown>)[] | undefined;
  passed: Offer;
  /** The input of a tool that `action_input` goes to. */
  mainInput: string | undefined;
  /** What the choice needs when this branch is taken, and what the branch adds to its outputs. */
  needs: Needs;
  gives: Gives;
}

/** `picked` is all that the picker gives, its choice included, and `others` the part of it that is passed on. */
export function checkBranches(spec: ChoiceSpec, picked: Offer, others: Offer, site: Site): Branch[] {
  const field = spec.tools ? "tools" : "choices";
  return Object.entries(spec.tools ?? spec.choices ?? {}).map(([label, child], index) => {
    const prepared = checkPreparation(spec, label, picked, site);
    const passed = prepared ? offerOf(prepared.map(({ name, schema }) => [name, schema])) : others;
    // Which of a tool's inputs gets `action_input` is known only once it is compiled, so it is told no types.
    const chain = site.child(child, [field, label], passed, spec.tools ? { typeOf: untyped } : undefined);
    const mainInput = spec.tools && mainInputOf(chain.needs, (name) => passed.outputs.has(name));
    const own =
      mainInput === undefined ? chain.needs : asActionInput(chain.needs, mainInput, spec.picker === undefined);
    const needs = addNeeds(new Map(), supply(own, passed));
    for (const rendering of prepared ?? []) addNeeds(needs, rendering.needs);

    const extra = spec.strict
      ? [...passed.outputs.keys()].filter((name) => !own.has(name) && !chain.needs.has(name))
      : [];
    for (const name of chain.gives.unknown && !chain.gives.never ? [] : extra) {
      const complaint = `does not take "${name}", which the picker gives it. Add it to ignore_keys, or to the branch's inputs.`;
      if (!(spec.tools && name === "action_input")) site.error([field, label], "extra_input", complaint);
    }
    const asTool = chain.gives.never ? givesNothing : gives({ action_result: chain.gives.main });
    return { label, index, chain, prepared, passed, mainInput, needs, gives: spec.tools ? asTool : chain.gives };
  });
}

function checkPreparation(spec: ChoiceSpec, label: string, picked: Offer, site: Site): Branch["prepared"] {
  const entries = spec.prep_picker_output ?? {};
  if (!Object.hasOwn(entries, label)) return undefined;
  return Object.entries(entries[label] ?? {}).map(([name, value]) => ({
    name,
    ...site.data(value, ["prep_picker_output", label, name], { offer: picked, detached: true }),
  }));
}

/** A tool needs its main input under the name `action_input`. The built-in picker nearly always writes that. */
function asActionInput(needs: Needs, mainInput: string, isWritten: boolean): Needs {
  const need = needs.get(mainInput);
  const rest = new Map([...needs].filter(([name]) => name !== mainInput));
  if (!need) return rest;
  return addNeeds(rest, [["action_input", isWritten ? { presence: "optional", schema: anything, readers: [] } : need]]);
}

/** The values that a branch runs on: the choice's inputs under what the picker passes, and a tool's main input. */
export function valuesFor({ mainInput }: Branch, inputs: Values, passed: Values): Values {
  const values = { ...inputs, ...passed };
  if (mainInput === undefined) return values;
  // With no `action_input`, the choice's own input of that name must not stand in: a question is no shell command.
  const { [mainInput]: _, ...rest } = values;
  return Object.hasOwn(values, "action_input") ? { ...rest, [mainInput]: values.action_input } : rest;
}

/** All that the choice gives when this branch is taken. A later output wins, but the label stays. */
export function givesOf(branch: Branch, setAside: Offer, label: Offer, withIoInfo: boolean): Gives {
  const outputs = [label, setAside, branch.passed, branch.gives, label].reduce(overlay, new Map());
  if (withIoInfo)
    overlay(outputs, offerOf(["choice_inputs", "choice_outputs"].map((name) => [name, { type: "object" }])));
  const { mainName } = branch.gives;
  return {
    ...branch.gives,
    outputs,
    mainName: mainName !== undefined && label.outputs.has(mainName) ? undefined : mainName,
  };
}
