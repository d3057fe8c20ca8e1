import type { Values } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { ChoiceSpec } from "../../../../schemas/kinds/choice.js";
import { suspendable } from "../../../base/bounded/suspension.js";
import { ChainyardError } from "../../../base/errors.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { CompiledKind } from "../../compiler/chain.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { pick } from "../../compiler/declared.js";
import {
  type AvailableValues,
  availableValues,
  eitherShape,
  overlay,
  unknownShape,
} from "../../compiler/output-shape.js";
import { inputNames, requiredByEither } from "../../compiler/required-inputs.js";
import { enter } from "../../engine/context.js";
import { withoutMemory } from "../../engine/history.js";
import { quoteAnswer } from "../../engine/repair.js";
import { type Branch, checkBranches, givesOf, valuesFor } from "./branch.js";
import { builtInOthers, builtInPicker } from "./built-in-picker.js";
import { labelMatcher } from "./match-label.js";
import { chainPicker } from "./picker.js";

/** One decision, then one branch. */
export function choice(spec: ChoiceSpec, compiler: CompileContext): CompiledKind {
  const labels = checkLabels(spec, compiler);
  const ownPicker = spec.picker === undefined ? undefined : chainPicker(spec, labels, compiler);
  const offered = ownPicker?.others ?? builtInOthers(spec);
  const isIgnored = (name: string) => spec.ignore_keys.includes(name);
  const part = (keep: (name: string) => boolean): AvailableValues => ({
    ...offered,
    outputs: new Map([...offered.outputs].filter(([name]) => keep(name))),
  });
  const label = availableValues([[spec.choice_key, { type: "string", enum: labels }]]);
  const picked = { ...offered, outputs: overlay(new Map(offered.outputs), label) };
  const branches = checkBranches(
    spec,
    picked,
    part((name) => !isIgnored(name)),
    compiler,
  );
  const picker = ownPicker ?? builtInPicker(spec, branches.map(asOption), compiler);
  compiler.require(requiredByEither(branches.map((branch) => branch.requirements)));
  if (spec.tools && !ownPicker) compiler.take("action_input", "tools", { optional: true });
  const branchFor = branchFinder(branches, spec.default);

  return {
    outputShape:
      branches.length === 0
        ? unknownShape
        : eitherShape(branches.map((branch) => givesOf(branch, part(isIgnored), label, spec.emit_io_info))),
    maxModelCalls: picker.maxModelCalls + branches.reduce((most, { chain }) => Math.max(most, chain.maxModelCalls), 0),
    passesMain: true,
    async run(inputs, context) {
      // 1. The picker chooses.
      const { choice, others } = await picker.pick(inputs, context);
      const branch = branchFor(choice);
      const chosen = { [spec.choice_key]: branch.label };

      // 2. Its ignored outputs are set aside.
      const setAside = pick(others, spec.ignore_keys);
      let passed: Values = pick(
        others,
        Object.keys(others).filter((name) => !isIgnored(name)),
      );

      // 3. The chosen label's entry of `prep_picker_output` replaces the rest.
      if (branch.prepared) {
        const known = { ...inputs, ...others, ...chosen };
        const { prepared } = branch;
        const prepare = () => Object.fromEntries(prepared.map(({ name, render }) => [name, render(known, context)]));
        passed = await suspendable(prepare, context.signal);
      }

      // 4. The branch gets the inputs overlaid with them. A tool sees no history.
      const values = valuesFor(branch, inputs, passed);
      const history = spec.tools ? withoutMemory(context.history) : context.history;
      const changes = { streamsAnswer: context.streamsAnswer, history };
      const result = await branch.chain.run(values, enter(context, branch.label, branch.index, changes));

      // 5. A later output wins, but the label stays.
      const own = spec.tools ? { action_result: result.main } : result.outputs;
      const outputs: Values = Object.assign({}, chosen, setAside, passed, own, chosen);
      if (spec.emit_io_info) {
        outputs.choice_inputs = pick(values, inputNames(branch.chain.requirements));
        outputs.choice_outputs = result.outputs;
      }
      const mainName = spec.tools ? "action_result" : result.mainName;
      return { outputs, main: result.main, mainName: mainName === spec.choice_key ? undefined : mainName };
    },
  };
}

function asOption({ label, chain, mainInput }: Branch) {
  return {
    label,
    description: chain.description,
    takes: mainInput === undefined ? undefined : chain.requirements.get(mainInput)?.schema,
  };
}

/** A choice that matches no label goes to the default or fails: never to the first branch by accident. */
function branchFinder(branches: Branch[], fallback: string | undefined): (choice: string) => Branch {
  const byLabel = new Map(branches.map((branch) => [branch.label, branch]));
  const labels = [...byLabel.keys()];
  const match = labelMatcher(labels);
  return (choice) => {
    const branch = byLabel.get(match(choice) ?? fallback ?? "");
    if (branch) return branch;
    const message = `The picker chose ${quoteAnswer(choice)}, which is none of the labels ${toJson(labels)}. Set \`default\` to catch such answers.`;
    throw new ChainyardError("unknown_choice", message);
  };
}

function checkLabels(spec: ChoiceSpec, compiler: CompileContext): string[] {
  if (spec.choices && spec.tools)
    compiler.error("tools", "invalid_field", "stands in place of choices, so give only one of them.");
  if (!spec.choices && !spec.tools) compiler.error("choices", "missing_field", "is required, or tools in its place.");
  if (spec.choice_key === "__proto__")
    compiler.error("choice_key", "reserved_name", "is a reserved name. Choose another.");
  const labels = Object.keys(spec.tools ?? spec.choices ?? {});
  const known = new Set(labels);
  const check = (label: string, ...field: string[]) => {
    if (known.size === 0 || known.has(label)) return;
    compiler.error(
      field,
      "unknown_label",
      `names "${label}", which is not one of the labels.${didYouMean(label, labels)}`,
    );
  };
  if (spec.default !== undefined) check(spec.default, "default");
  for (const label of Object.keys(spec.prep_picker_output ?? {})) check(label, "prep_picker_output", label);
  return labels;
}
