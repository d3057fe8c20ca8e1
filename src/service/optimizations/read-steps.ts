import type { CaseResult } from "../../../schemas/batch.js";
import { asText, isObject, type Values } from "../../../schemas/json.js";
import type { Step } from "../../../schemas/step.js";
import { pick } from "../../chains/compiler/declared.js";
import { labelMatcher } from "../../chains/kinds/choice/match-label.js";
import { everyItem } from "../batches/map-steps.js";
import type { Example } from "./edits.js";
import { answerFieldsOf, labelsOf, type Role } from "./roles.js";

/** What a role was asked in one run, and what it gave, unless it failed. */
export interface Turn extends Example {
  calledModel: boolean;
  /** Whether what it gave was the run's answer, so that `expected` says what it should have given. */
  wasAnswer: boolean;
}

export function turnsIn(steps: Step[], role: Role, result: CaseResult): Turn[] {
  const gaveAnswer = ({ outputs = {} }: Step) =>
    [outputs, ...Object.values(outputs)].some((value) => asText(value) === result.text);
  const answerer = steps.findLast((step) => modelCallsOf(step).length > 0 && gaveAnswer(step));
  return steps
    .filter((step) => step.type === role.step.type && isAt(step.path, role.path))
    .map((step) => ({
      input: askedIn(step, role),
      ...givenIn(step, role),
      calledModel: modelCallsOf(step).length > 0,
      wasAnswer: role.path === "/" || step === answerer,
    }));
}

/** What `expected` says that a role should give. It may be only some of the fields. */
export function wantedOf({ step, gives }: Role, expected: unknown, wasAnswer: boolean): unknown {
  if (expected === undefined || gives === "move") return undefined;
  if (gives === "label") {
    const label = isObject(expected) ? expected[choiceKeyOf(step)] : expected;
    return labelMatcher(labelsOf(step))(asText(label ?? ""));
  }
  const fields = answerFieldsOf(step);
  const named = isObject(expected) ? pick(expected, fields) : {};
  if (Object.keys(named).length > 0) return named;
  if (!wasAnswer) return undefined;
  const main = fields.at(-1);
  if (main !== undefined) return { [main]: expected };
  return isObject(expected) ? expected.output : expected;
}

function isAt(path: string, pattern: string): boolean {
  const [parts, wanted] = [path.split("/"), pattern.split("/")];
  return parts.length === wanted.length && wanted.every((part, index) => part === everyItem || part === parts[index]);
}

function choiceKeyOf(step: Values): string {
  return asText(step.choice_key ?? "choice");
}

function modelCallsOf({ calls }: Step) {
  return calls.filter(({ type }) => type === "model");
}

/** A written example is shown as it is, so where it stands for the model's message it must be that message. */
function askedIn(step: Step, { takes }: Role): Example["input"] {
  const request = modelCallsOf(step)[0]?.request;
  const message: unknown = isObject(request) && Array.isArray(request.messages) && request.messages.at(-1);
  if (takes === "nearest" && isObject(message) && typeof message.content === "string") return message.content;
  return typeof step.inputs.input === "string" ? step.inputs.input : step.inputs;
}

function givenIn(step: Step, role: Role): Omit<Example, "input"> {
  const { outputs, type } = step;
  if (role.gives === "move") return { output: firstMoveOf(step) };
  if (!outputs) return { output: undefined };
  if (role.gives === "label") {
    const input = role.step.tools && outputs.action_input !== undefined ? { action_input: outputs.action_input } : {};
    return { output: outputs[choiceKeyOf(role.step)], ...input };
  }
  const fields = answerFieldsOf(role.step);
  if (fields.length === 0) return { output: outputs.output };
  return { output: pick(outputs, type === "comparison" ? ["rationale", ...fields] : fields) };
}

/** The first reply: a request, a plan, or calls of tools. */
function firstMoveOf(step: Step): unknown {
  const reply = modelCallsOf(step)[0]?.reply;
  if (!isObject(reply)) return undefined;
  const calls = [reply.parts].flat().filter((part): part is Values => isObject(part) && part.type === "tool_call");
  return calls.length > 0 ? calls.map((call) => `Call ${call.name} with ${call.arguments}`).join("\n") : reply.text;
}
