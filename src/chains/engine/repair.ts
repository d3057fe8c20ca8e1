import type { JsonSchema, Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";
import { readJsonObject } from "../../connectors/models/find-json.js";
import type { Message, ModelReply, ModelRequest } from "../../connectors/models/model.js";
import { nearestFit } from "../json-schema/nearest-fit.js";
import { callModelForReply, whyUnfinished } from "./call-model.js";
import type { Context } from "./context.js";

export interface ObjectRequest extends ModelRequest {
  schema: JsonSchema;
}

/** One answer to a request for an object. */
export interface Attempt {
  text: string;
  /** The JSON object in it, or why there is none. */
  object: Values | string;
  /** Mends the slips in values that have one plain meaning under a schema. */
  fit(values: Values, schema: JsonSchema): Values;
}

/** What an answer stands for, or why it goes back and what to give or throw if it was the last. */
export type Verdict<Value> = { value: Value } | { reason: string; otherwise(): Value };

/** The model calls that an object takes at most, unless its kind sets another number. */
export const callsForAnObject = 2;

/** Asks until an answer can be used. Only the latest mistake is shown, so the prompt does not grow with the calls. */
export async function callUntilUsable<Value>(
  context: Context,
  request: ObjectRequest,
  judge: (attempt: Attempt) => Verdict<Value> | Promise<Verdict<Value>>,
  { calls = callsForAnObject, longestEcho = Number.POSITIVE_INFINITY } = {},
): Promise<Value> {
  let { messages } = request;
  for (let made = 1; ; made += 1) {
    const reply = await callModelForReply(context, { ...request, messages }, false);
    const fit = reply.released ? (values: Values) => values : nearestFit;
    const verdict = await judge({ text: reply.text, object: objectIn(reply), fit });
    if ("value" in verdict) return verdict.value;
    if (made >= calls) return verdict.otherwise();
    messages = [...request.messages, ...sendBack(reply, verdict.reason, longestEcho)];
  }
}

/** Asks for one JSON object. `read` gives the values that it stands for, or the reason to send it back. */
export function callModelForObject(
  context: Context,
  request: ObjectRequest,
  read: (answer: Values) => Values | string,
): Promise<Values> {
  return callUntilUsable(context, request, ({ text, object, fit }) => {
    const value = typeof object === "string" ? object : read(fit(object, request.schema));
    if (typeof value !== "string") return { value };
    const message = `The model's answer cannot be used, even after it was told why: ${value} It answered ${quoteAnswer(text)}.`;
    return refuse(value, new ChainyardError("invalid_model_output", message));
  });
}

/** Sends an answer back, or fails with the error if it was the last. */
export function refuse(reason: string, error: ChainyardError): Verdict<never> {
  return {
    reason,
    otherwise() {
      throw error;
    },
  };
}

const quotedCharacters = 300;

export function quoteAnswer(text: string): string {
  return toJson(text.length > quotedCharacters ? `${text.slice(0, quotedCharacters)}…` : text);
}

function objectIn(reply: ModelReply): Values | string {
  const found = readJsonObject(reply.text, reply.released);
  return typeof found === "string" ? (whyUnfinished(reply) ?? found) : found;
}

function sendBack({ text, finish_reason, released }: ModelReply, reason: string, longestEcho: number): Message[] {
  const how = finish_reason === "length" && !released ? "much shorter, " : "";
  const advice = `Answer again, ${how}with one JSON object and nothing else.`;
  return [
    { role: "assistant", content: text.slice(0, longestEcho) || "(nothing)" },
    { role: "user", content: `That answer cannot be used: ${reason}\n${advice}` },
  ];
}
