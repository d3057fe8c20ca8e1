import type { Values } from "../../../../schemas/json.js";
import type { ComparisonSpec } from "../../../../schemas/kinds/comparison.js";
import type { CompileContext, Schemas } from "../../compiler/compile-context.js";
import { anything, aString } from "../../compiler/output-shape.js";
import type { Context } from "../../engine/context.js";
import { conversationMessages } from "../../engine/memory.js";
import { callModelForObject } from "../../engine/repair.js";
import { checkFields, type Form, formOf, paragraphs, writeFields } from "../../prompts/form.js";

/** What a comparison is asked, and how a model is asked about it. */
export interface Task {
  /** The fields of an answer, without its rationale. */
  answer: Schemas;
  last: string | undefined;
  unknown: boolean | undefined;
  /** A rationale, and then an answer. */
  attemptForm: Form;
  question(inputs: Values): string;
  ask(form: Form, inputs: Values, context: Context, more?: { role: string; shown: string }): Promise<Values>;
}

export const rationaleSchema = { ...aString, description: "Your reasoning, step by step, before you answer" };

export function checkTask(spec: ComparisonSpec, compiler: CompileContext): Task {
  const model = compiler.model(spec);
  const { inputs, outputs, last, unknown } = checkFields(spec.signature, compiler);
  const instructions = spec.instructions === undefined ? undefined : compiler.text(spec.instructions, "instructions");
  if (!inputs && !unknown) compiler.take("input", []);
  const asked = new Map([...(inputs ?? [["input", anything]])].filter(([name]) => name !== "completions"));
  const answer = new Map([...(outputs ?? [["output", aString]])].filter(([name]) => name !== "rationale"));
  if (answer.size === 0 || answer.has("attempts")) {
    const complaint =
      'must name an answer, and not call it "rationale" or "attempts", which a comparison gives by itself.';
    compiler.error(spec.signature === undefined ? "outputs" : "signature", "reserved_name", complaint);
  }
  const question = (values: Values) => writeFields(values, asked);

  return {
    answer,
    last: last !== undefined && answer.has(last) ? last : undefined,
    unknown,
    attemptForm: formOf(new Map([["rationale", rationaleSchema], ...answer])),
    question,
    ask(form, values, context, more) {
      const system = paragraphs(instructions?.render(values, context), more?.role, form.instructions);
      const messages = conversationMessages(context, { system, prompt: paragraphs(question(values), more?.shown) });
      return callModelForObject(context, { ...model, messages, schema: form.schema }, form.read);
    },
  };
}
