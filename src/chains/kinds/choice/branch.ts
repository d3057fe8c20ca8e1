import type { Values } from "../../../../schemas/json.js";
import type { ChoiceSpec } from "../../../../schemas/kinds/choice.js";
import type { Chain } from "../../compiler/chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import {
  type AvailableValues,
  anything,
  availableValues,
  neverShape,
  type OutputShape,
  overlay,
  shapeOf,
} from "../../compiler/output-shape.js";
import type { Rendering } from "../../compiler/reads.js";
import { addRequirements, mainInputOf, type RequiredInputs, supply } from "../../compiler/required-inputs.js";
import { untyped } from "../../compiler/scope.js";

/** One of a choice's branches or tools, checked against what the picker passes to it. */
export interface Branch {
  label: string;
  index: number;
  chain: Chain;
  /** Its entry of `prep_picker_output`. */
  prepared: ({ name: string } & Rendering<unknown>)[] | undefined;
  passed: AvailableValues;
  /** The input of a tool that `action_input` goes to. */
  mainInput: string | undefined;
  /** What the choice needs when this branch is taken, and what the branch adds to its outputs. */
  requirements: RequiredInputs;
  outputShape: OutputShape;
}

/** `picked` is all that the picker gives, its choice included, and `others` the part of it that is passed on. */
export function checkBranches(
  spec: ChoiceSpec,
  picked: AvailableValues,
  others: AvailableValues,
  compiler: CompileContext,
): Branch[] {
  const field = spec.tools ? "tools" : "choices";
  return Object.entries(spec.tools ?? spec.choices ?? {}).map(([label, child], index) => {
    const prepared = checkPreparation(spec, label, picked, compiler);
    const passed = prepared ? availableValues(prepared.map(({ name, schema }) => [name, schema])) : others;
    // Which of a tool's inputs gets `action_input` is known only once it is compiled, so it is told no types.
    const chain = compiler.child(child, [field, label], passed, spec.tools ? { typeOf: untyped } : undefined);
    const mainInput = spec.tools && mainInputOf(chain.requirements, (name) => passed.outputs.has(name));
    const own =
      mainInput === undefined
        ? chain.requirements
        : asActionInput(chain.requirements, mainInput, spec.picker === undefined);
    const requirements = addRequirements(new Map(), supply(own, passed));
    for (const rendering of prepared ?? []) addRequirements(requirements, rendering.requirements);

    const extra = spec.strict
      ? [...passed.outputs.keys()].filter((name) => !own.has(name) && !chain.requirements.has(name))
      : [];
    for (const name of chain.outputShape.unknown && !chain.outputShape.never ? [] : extra) {
      const complaint = `does not take "${name}", which the picker gives it. Add it to ignore_keys, or to the branch's inputs.`;
      if (!(spec.tools && name === "action_input")) compiler.error([field, label], "extra_input", complaint);
    }
    if (spec.tools) compiler.keepsMainOf(chain, [field, label]);
    const asTool = chain.outputShape.never ? neverShape : shapeOf({ action_result: chain.outputShape.main });
    return {
      label,
      index,
      chain,
      prepared,
      passed,
      mainInput,
      requirements,
      outputShape: spec.tools ? asTool : chain.outputShape,
    };
  });
}

function checkPreparation(
  spec: ChoiceSpec,
  label: string,
  picked: AvailableValues,
  compiler: CompileContext,
): Branch["prepared"] {
  const entries = spec.prep_picker_output ?? {};
  if (!Object.hasOwn(entries, label)) return undefined;
  return Object.entries(entries[label] ?? {}).map(([name, value]) => ({
    name,
    ...compiler.data(value, ["prep_picker_output", label, name], { available: picked, detached: true }),
  }));
}

/** A tool needs its main input under the name `action_input`. The built-in picker nearly always writes that. */
function asActionInput(requirements: RequiredInputs, mainInput: string, isWritten: boolean): RequiredInputs {
  const requirement = requirements.get(mainInput);
  const rest = new Map([...requirements].filter(([name]) => name !== mainInput));
  if (!requirement) return rest;
  return addRequirements(rest, [
    ["action_input", isWritten ? { presence: "optional", schema: anything, readers: [] } : requirement],
  ]);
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
export function givesOf(
  branch: Branch,
  setAside: AvailableValues,
  label: AvailableValues,
  withIoInfo: boolean,
): OutputShape {
  const outputs = [label, setAside, branch.passed, branch.outputShape, label].reduce(overlay, new Map());
  if (withIoInfo)
    overlay(outputs, availableValues(["choice_inputs", "choice_outputs"].map((name) => [name, { type: "object" }])));
  const { mainName } = branch.outputShape;
  return {
    ...branch.outputShape,
    outputs,
    mainName: mainName !== undefined && label.outputs.has(mainName) ? undefined : mainName,
  };
}
