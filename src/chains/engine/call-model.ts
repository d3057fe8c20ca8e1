import type { JsonSchema, Values } from "../../../schemas/json.js";
import { ChainyardError } from "../../base/errors.js";
import { findJsonObject } from "../../connectors/models/find-json.js";
import type { Message, ModelReply, ModelRequest } from "../../connectors/models/model.js";
import type { Context } from "./context.js";
import { effect } from "./effect.js";

/** A spec's model fields, as a request has them. */
export type ModelChoice = Omit<ModelRequest, "messages" | "schema" | "tools" | "tool_choice">;

const unfinished = {
  length: "The model's answer was cut at its token limit.",
  content_filter: "The provider's content filter stopped the model's answer.",
  refusal: "The model refused to answer.",
  incomplete: "The provider stopped the model before its answer was complete.",
};

/** One model call whose text is for the chain itself, and is never streamed. */
export function callModel(context: Context, request: ModelRequest): Promise<ModelReply> {
  return call(context, request, false);
}

/** The model call whose text is the chain's main output. It streams where that is the run's answer. */
export function callModelForAnswer(context: Context, request: ModelRequest): Promise<ModelReply> {
  return call(context, request, context.streamsAnswer);
}

async function call(context: Context, request: ModelRequest, streamsAnswer: boolean): Promise<ModelReply> {
  const { spending, answer, streams } = context.execution;
  const sink = streamsAnswer && streams ? answer : undefined;
  const reply = await effect(context, {
    type: "model",
    request,
    admit: () => spending.reserveCall(),
    perform: async (options) => {
      const made = await context.models.complete(request, { ...options, sink });
      spending.count(made);
      return made;
    },
  });
  if (reply.finish_reason !== "stop" && reply.finish_reason !== "tool_calls") {
    context.execution.warn({ code: reply.finish_reason, message: unfinished[reply.finish_reason], path: context.path });
    if (streamsAnswer) answer.finishReason = reply.finish_reason;
  }
  return reply;
}

/** The messages that send an answer back with the reason why it cannot be used. */
export function sendBack(messages: Message[], answer: string, reason: string): Message[] {
  return [
    ...messages,
    { role: "assistant", content: answer || "(nothing)" },
    {
      role: "user",
      content: `That answer cannot be used: ${reason}\nAnswer again, with one JSON object and nothing else.`,
    },
  ];
}

/** The JSON object in a reply, or why there is none. */
export function objectIn(reply: ModelReply): Values | string {
  const found = findJsonObject(reply.text);
  if (found) return found;
  const { finish_reason } = reply;
  return finish_reason === "stop" || finish_reason === "tool_calls"
    ? "it holds no JSON object."
    : unfinished[finish_reason];
}

export interface ObjectRequest extends ModelRequest {
  schema: JsonSchema;
}

/** The model calls that `callModelForObject` makes at most. */
export const callsForAnObject = 2;

const quotedCharacters = 300;

export function quoteAnswer(text: string): string {
  return JSON.stringify(text.length > quotedCharacters ? `${text.slice(0, quotedCharacters)}…` : text);
}

/** Asks for one JSON object. `read` gives the value that it stands for, or the reason to send it back, which happens once. */
export async function callModelForObject<Value extends object>(
  context: Context,
  request: ObjectRequest,
  read: (answer: Values) => Value | string,
): Promise<Value> {
  let { messages } = request;
  for (let calls = 1; ; calls += 1) {
    const reply = await callModel(context, { ...request, messages });
    const answer = objectIn(reply);
    const value = typeof answer === "string" ? answer : read(answer);
    if (typeof value !== "string") return value;
    if (calls === callsForAnObject) {
      const message = `The model's answer cannot be used, even after it was told why: ${value} It answered ${quoteAnswer(reply.text)}.`;
      throw new ChainyardError("invalid_model_output", message);
    }
    messages = sendBack(messages, reply.text, value);
  }
}
