import { asText, isObject, type Values } from "../../../../schemas/json.js";
import type { ChoiceSpec } from "../../../../schemas/kinds/choice.js";
import { didYouMean } from "../../../base/text/suggest.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { Context } from "../../engine/context.js";
import {
  askedAs,
  type ExamplePrompt,
  promptOfExamples,
  type Question,
  queryOf,
  type Shown,
  writtenInput,
} from "../../prompts/examples.js";
import { compileNearest } from "../../prompts/nearest-examples.js";
import { labelMatcher } from "./match-label.js";

export interface Labelled {
  inputs: Values;
  label: string;
  action_input?: unknown;
  score: number;
}

export interface LabelledExamples {
  /** Those most like the inputs, nearest first. It searches only where a vote or a data set needs it. */
  find(inputs: Values, asked: string, context: Context): Promise<Labelled[]>;
  /** What the model sees: all the written ones, or those that were found. */
  show(found: Labelled[], context: Context): Promise<ExamplePrompt>;
}

/** A choice's `examples`. A case's label is its `expected`, or the `choice_key` of that. */
export function checkExamples(
  spec: ChoiceSpec,
  labels: string[],
  question: Question,
  compiler: CompileContext,
): LabelledExamples {
  const { examples = [], choice_key } = spec;
  const written = Array.isArray(examples) ? examples : undefined;
  for (const [index, { output }] of (written ?? []).entries()) {
    if (labels.includes(output)) continue;
    const complaint = `names "${output}", which is not one of the labels.${didYouMean(output, labels)}`;
    compiler.error(["examples", index, "output"], "unknown_label", complaint);
  }
  const source = Array.isArray(examples)
    ? examples.map(({ input, output }, index) => ({
        id: `${index + 1}`,
        inputs: isObject(input) ? input : { input },
        expected: output,
      }))
    : examples;
  const search =
    written && spec.by !== "examples" ? undefined : compileNearest(source, { inputs: question.inputs }, compiler);
  const match = labelMatcher(labels);
  const shown = (asked: string, choice: string, action_input: unknown): Shown => ({
    question: asked,
    answer: asText(spec.tools ? { choice, action_input } : { choice }),
    isPartial: spec.tools !== undefined && action_input === undefined,
  });
  const all =
    written && promptOfExamples(written.map((one) => shown(writtenInput(one.input), one.output, one.action_input)));

  return {
    async find(inputs, asked, context) {
      const found = (await search?.(queryOf(question, inputs, asked), context)) ?? [];
      return found.flatMap(({ id, inputs, expected, score }) => {
        const wanted = isObject(expected) ? expected : { [choice_key]: expected };
        const label = match(asText(wanted[choice_key] ?? ""));
        if (label !== undefined) return [{ inputs, label, action_input: wanted.action_input, score }];
        const message = `The case "${id}" was left out of the examples: neither its expected nor its expected.${choice_key} is one of the labels.`;
        context.execution.warn({ code: "unknown_label", message, path: context.path });
        return [];
      });
    },
    async show(found, context) {
      if (all) return all;
      const each: Shown[] = [];
      for (const { inputs, label, action_input } of found)
        each.unshift(shown(await askedAs(question, inputs, context), label, action_input));
      return promptOfExamples(each);
    },
  };
}
