import type { Values } from "../../../../schemas/json.js";
import type { ComparisonSpec } from "../../../../schemas/kinds/comparison.js";
import type { CompileContext, Schemas } from "../../compiler/compile-context.js";
import { anything, aString, availableValues, withMain } from "../../compiler/output-shape.js";
import type { Context } from "../../engine/context.js";
import { conversationMessages } from "../../engine/memory.js";
import { callModelForObject } from "../../engine/repair.js";
import { checkAttachments } from "../../prompts/attachments.js";
import {
  type AnswerFields,
  answerOf,
  type ExamplePrompt,
  nearestExamples,
  promptOfExamples,
  type Question,
  writtenInput,
} from "../../prompts/examples.js";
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
  /** What the model's own attempts are shown first. */
  examples?(inputs: Values, context: Context): Promise<ExamplePrompt>;
  ask(form: Form, inputs: Values, context: Context, more: Addition): Promise<Values>;
}

/** What a call gets besides the task: earlier turns, a paragraph of the system text, and one after the question. */
type Addition = Partial<ExamplePrompt> & { shown?: string };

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
  const attachments = checkAttachments(spec, [spec.model], compiler, asked);
  const question = (values: Values) => writeFields(values, asked);
  const lastAnswer = last !== undefined && answer.has(last) ? last : undefined;
  const attemptFields = new Map([["rationale", rationaleSchema], ...answer]);
  const typed = { fields: attemptFields, mainName: withMain(availableValues(answer), lastAnswer).mainName };

  return {
    answer,
    last: lastAnswer,
    unknown,
    attemptForm: formOf(attemptFields),
    question,
    examples: checkExamples(spec, { inputs: asked, render: question }, typed, compiler),
    ask(form, values, context, more) {
      const system = paragraphs(instructions?.render(values, context), more.note, form.instructions);
      const messages = conversationMessages(context, {
        system,
        examples: more.turns,
        prompt: paragraphs(question(values), more.shown),
        files: attachments(values, context),
      });
      return callModelForObject(context, { ...model, messages, schema: form.schema }, form.read);
    },
  };
}

function checkExamples(
  { examples, candidates }: ComparisonSpec,
  question: Question,
  typed: AnswerFields,
  compiler: CompileContext,
): Task["examples"] {
  if (examples === undefined) return undefined;
  if (candidates) {
    compiler.warn("examples", "unused_field", "is for the model's own attempts, and this comparison has candidates.");
    return undefined;
  }
  if (!Array.isArray(examples)) {
    const nearest = nearestExamples(examples, question, typed, compiler);
    return (inputs, context) => nearest(inputs, question.render(inputs, context), context);
  }
  const shown = examples.flatMap(({ input, output }, index) => {
    const answer = answerOf(output, typed);
    if (!answer) compiler.error(["examples", index, "output"], "invalid_field", "must be an object of the outputs.");
    return answer ? [{ ...answer, question: writtenInput(input) }] : [];
  });
  const prompt = promptOfExamples(shown);
  return async () => prompt;
}
