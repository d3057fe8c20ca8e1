import { asText, type JsonSchema } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { ChoiceSpec } from "../../../../schemas/kinds/choice.js";
import { ChainyardError } from "../../../base/errors.js";
import type { Message } from "../../../connectors/models/model.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import { type AvailableValues, anything, aString, availableValues, schemaOf } from "../../compiler/output-shape.js";
import { messageAfterQuotedHistory } from "../../engine/memory.js";
import { type Attempt, callsForAnObject, callUntilUsable } from "../../engine/repair.js";
import { describeSchema } from "../../json-schema/combine.js";
import { checkAttachments } from "../../prompts/attachments.js";
import { questionOf } from "../../prompts/examples.js";
import { paragraphs } from "../../prompts/form.js";
import { checkExamples } from "./labelled-examples.js";
import { labelMatcher } from "./match-label.js";
import type { Pick, Picker } from "./picker.js";
import { checkVote, vote } from "./vote.js";

export interface Option {
  label: string;
  description: string | undefined;
  /** The schema of a tool's main input. */
  takes: JsonSchema | undefined;
}

/** For tools it writes their input too, unless the model leaves that to the caller. */
export function builtInOthers(spec: ChoiceSpec): AvailableValues {
  return { outputs: new Map(spec.tools ? [["action_input", { schema: anything, always: false }]] : []) };
}

/** The nearest examples vote, or the model chooses from the labels and their descriptions, and is asked once more if it names none. */
export function builtInPicker(spec: ChoiceSpec, options: Option[], compiler: CompileContext): Picker {
  const model = compiler.model(spec);
  const instructions = spec.instructions === undefined ? undefined : compiler.text(spec.instructions, "instructions");
  const prompt = compiler.text(spec.prompt ?? "{{input}}", spec.prompt === undefined ? [] : "prompt");
  const attachments = checkAttachments(spec, [spec.model], compiler);
  const labels = options.map(({ label }) => label);
  const match = labelMatcher(labels);
  const takesText = options.every(({ takes }) => takes?.type === undefined || takes.type === "string");
  const fields: Record<string, JsonSchema> = { choice: { type: "string", enum: labels } };
  if (spec.tools) fields.action_input = takesText ? aString : anything;
  const schema = { ...schemaOf(availableValues(Object.entries(fields))), additionalProperties: false };
  const menu = menuOf(options, spec.tools !== undefined);
  const examples = checkExamples(spec, labels, questionOf(prompt, compiler), compiler);
  const asksModel = spec.by !== "examples" || spec.min_confidence !== undefined;
  checkVote(spec, compiler);

  return {
    maxModelCalls: asksModel ? callsForAnObject : 0,
    async pick(inputs, context) {
      const files = attachments(inputs, context);
      const request = prompt.render(inputs, context);
      const own = instructions?.render(inputs, context);
      const found = await examples.find(inputs, request, context);
      const voted = spec.by === "examples" ? vote(found) : undefined;
      if (voted && voted.confidence >= (spec.min_confidence ?? 0)) return { choice: voted.label, others: {} };
      if (!asksModel) {
        if (spec.default !== undefined) return { choice: spec.default, others: {} };
        const message = "No example is like this input. Set `default`, or `min_confidence` to let the model pick then.";
        throw new ChainyardError("unknown_choice", message);
      }

      const { turns, note } = await examples.show(found, context);
      const messages: Message[] = [
        { role: "system", content: paragraphs(own, note, menu) },
        ...turns,
        messageAfterQuotedHistory(context, request, files),
      ];
      const reason = `"choice" must be exactly one of ${toJson(labels)}.`;
      return callUntilUsable<Pick>(context, { ...model, messages, schema }, (attempt) => {
        const pick = readPick(attempt, spec);
        return match(pick.choice) === undefined ? { reason, otherwise: () => pick } : { value: pick };
      });
    },
  };
}

function menuOf(options: Option[], areTools: boolean): string {
  const lines = options.map(({ label, description, takes }) => {
    const input =
      takes && Object.keys(takes).length > 0 ? ` (its input: ${takes.description ?? describeSchema(takes)})` : "";
    return `- ${toJson(label)}${description ? `: ${description}` : ""}${input}`;
  });
  const [task, form] = areTools
    ? [
        "Choose the one tool that best serves the user's message, and write its input.",
        '{"choice": "<tool>", "action_input": <its input>}',
      ]
    : ["Choose the one label that best fits the user's message. Do not answer the message.", '{"choice": "<label>"}'];
  return `${task}\n${lines.join("\n")}\n\nAnswer with one JSON object and nothing else: ${form}`;
}

function readPick({ text, object }: Attempt, spec: ChoiceSpec): Pick {
  const answer = typeof object === "string" ? undefined : object;
  const choice = answer?.choice ?? (answer && Object.hasOwn(answer, spec.choice_key) ? answer[spec.choice_key] : text);
  const hasInput = spec.tools && answer?.action_input !== undefined;
  return { choice: asText(choice), others: hasInput ? { action_input: answer.action_input } : {} };
}
