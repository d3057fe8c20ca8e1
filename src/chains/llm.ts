import type { Values } from "../../schemas/json.js";
import type { LlmSpec } from "../../schemas/kinds/llm.js";
import type { Body } from "../checker/chain.js";
import { aString, gives, offerOf, resultOf, withMain } from "../checker/gives.js";
import type { Site } from "../checker/site.js";
import { callModelForAnswer, callModelForObject, callsForAnObject } from "../engine/call-model.js";
import type { Context } from "../engine/context.js";
import { conversationMessages } from "../engine/memory.js";
import { exampleMessages } from "../prompts/examples.js";
import { checkFields, type Fields, formOf, paragraphs, writeFields } from "../prompts/form.js";

/** One model call, which answers with text, or with the fields of `outputs` or a `signature`. */
export function llm(spec: LlmSpec, site: Site): Body {
  const model = site.model(spec);
  const fields = checkFields(spec.signature, site);
  const prompt = promptOf(spec, fields, site);
  const system = spec.system === undefined ? undefined : site.text(spec.system, "system");
  const examples = exampleMessages(spec.examples);
  const form = fields.outputs && formOf(fields.outputs);

  const messagesFor = (inputs: Values, context: Context) => {
    const own = system?.render(inputs, context);
    const instructions = form ? paragraphs(own, form.instructions) : own;
    return conversationMessages(context, { system: instructions, examples, prompt: prompt(inputs, context) });
  };

  if (!form) {
    return {
      gives: { ...gives({ output: aString }), unknown: fields.unknown },
      maxModelCalls: 1,
      async run(inputs, context) {
        const { text } = await callModelForAnswer(context, { ...model, messages: messagesFor(inputs, context) });
        return resultOf({ output: text }, "output");
      },
    };
  }

  const answer = { ...withMain(offerOf(fields.outputs ?? []), fields.last), unknown: fields.unknown };
  return {
    gives: answer,
    maxModelCalls: callsForAnObject,
    ownsOutputs: true,
    async run(inputs, context) {
      const request = { ...model, messages: messagesFor(inputs, context), schema: form.schema };
      return resultOf(await callModelForObject(context, request, form.read), answer.mainName);
    },
  };
}

/** With no `prompt`, named inputs are written out, and otherwise the prompt is `input`. */
function promptOf(
  spec: LlmSpec,
  { inputs, unknown }: Fields,
  site: Site,
): (inputs: Values, context: Context) => string {
  const takesOtherInputs = inputs?.size && !inputs.has("input") && spec.with?.input === undefined;
  if (spec.prompt === undefined && (spec.signature !== undefined || takesOtherInputs || unknown)) {
    return (values) => writeFields(values, inputs);
  }
  return site.text(spec.prompt ?? "{{input}}", spec.prompt === undefined ? [] : "prompt").render;
}
