import type { Values } from "../../../schemas/json.js";
import type { LlmSpec } from "../../../schemas/kinds/llm.js";
import type { CompiledKind } from "../compiler/chain.js";
import type { CompileContext, Schemas } from "../compiler/compile-context.js";
import { aString, availableValues, resultOf, shapeOf, withMain } from "../compiler/output-shape.js";
import { callModelForAnswer } from "../engine/call-model.js";
import type { Context } from "../engine/context.js";
import { conversationMessages } from "../engine/memory.js";
import { callModelForObject, callsForAnObject } from "../engine/repair.js";
import { holdsFiles } from "../json-schema/file-type.js";
import { checkAttachments } from "../prompts/attachments.js";
import {
  type ExamplePrompt,
  exampleMessages,
  nearestExamples,
  type Question,
  questionOf,
} from "../prompts/examples.js";
import { checkFields, type Fields, formOf, paragraphs, writeFields } from "../prompts/form.js";

/** One model call, which answers with text, or with the fields of `outputs` or a `signature`. */
export function llm(spec: LlmSpec, compiler: CompileContext): CompiledKind {
  const model = compiler.model(spec);
  const fields = checkFields(spec.signature, compiler);
  const question = promptOf(spec, fields, compiler);
  const attachments = checkAttachments(spec, [spec.model], compiler, shownInputs(spec, fields, question));
  const system = spec.system === undefined ? undefined : compiler.text(spec.system, "system");
  const form = fields.outputs && formOf(fields.outputs);
  const answer = { ...withMain(availableValues(fields.outputs ?? []), fields.last), unknown: fields.unknown };
  const typed = fields.outputs && { fields: fields.outputs, mainName: answer.mainName };
  const { examples = [] } = spec;
  const written: ExamplePrompt = { turns: Array.isArray(examples) ? exampleMessages(examples) : [] };
  const nearest = Array.isArray(examples) ? undefined : nearestExamples(examples, question, typed, compiler);

  const messagesFor = async (inputs: Values, context: Context) => {
    const own = system?.render(inputs, context);
    const prompt = question.render(inputs, context);
    const { turns, note } = nearest ? await nearest(inputs, prompt, context) : written;
    return conversationMessages(context, {
      system: paragraphs(own, note, form?.instructions),
      examples: turns,
      prompt,
      files: attachments(inputs, context),
    });
  };

  if (!form) {
    return {
      outputShape: { ...shapeOf({ output: aString }), unknown: fields.unknown },
      maxModelCalls: 1,
      async run(inputs, context) {
        const { text } = await callModelForAnswer(context, { ...model, messages: await messagesFor(inputs, context) });
        return resultOf({ output: text }, "output");
      },
    };
  }

  return {
    outputShape: answer,
    maxModelCalls: callsForAnObject,
    ownsOutputs: true,
    async run(inputs, context) {
      const request = { ...model, messages: await messagesFor(inputs, context), schema: form.schema };
      return resultOf(await callModelForObject(context, request, form.read), answer.mainName);
    },
  };
}

/** The inputs whose files are attached unasked. A prompt of the spec's own says nothing of that, so only a signature does. */
function shownInputs(spec: LlmSpec, fields: Fields, question: Question): Schemas | undefined {
  return spec.prompt === undefined ? question.inputs : spec.signature === undefined ? undefined : fields.inputs;
}

/** With no `prompt`, named inputs are written out, and otherwise the prompt is `input`. */
function promptOf(spec: LlmSpec, { inputs, unknown }: Fields, compiler: CompileContext): Question {
  const takesOtherInputs = inputs?.size && !inputs.has("input") && spec.with?.input === undefined;
  if (spec.prompt === undefined && (spec.signature !== undefined || takesOtherInputs || unknown)) {
    return { inputs: inputs ?? new Map(), render: (values) => writeFields(values, inputs) };
  }
  const prompt = compiler.text(spec.prompt ?? "{{input}}", spec.prompt === undefined ? [] : "prompt");
  const question = questionOf(prompt, compiler);
  const files = [...question.inputs].filter(([, schema]) => holdsFiles(schema)).map(([name]) => name);
  if (spec.prompt === undefined && files.length > 0)
    return { ...question, render: (values) => writeFields(values, question.inputs) };
  const inserted = files.find((name) => spec.prompt?.replaceAll(" ", "").includes(`{{${name}}}`));
  if (inserted && !spec.attachments && spec.signature === undefined) {
    const complaint = `shows the model only the name and size of the file "${inserted}". To send the file, add attachments: ["{{${inserted}}}"].`;
    compiler.warn("prompt", "unattached_file", complaint);
  }
  return question;
}
