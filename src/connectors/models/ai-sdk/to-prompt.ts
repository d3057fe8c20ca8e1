import type { JSONObject, LanguageModelV3Message as SdkMessage, SharedV3ProviderOptions } from "@ai-sdk/provider";
import { fromJson, toJson } from "../../../../schemas/json-text.js";
import { findJsonObject } from "../find-json.js";
import {
  type Message,
  opaqueFor,
  type Part,
  partsOf,
  type ReplyPart,
  textOf,
  withOneSystemMessage,
} from "../message.js";
import type { CallOptions, ModelRequest } from "../model.js";
import { bytesOf } from "../protocol.js";

/** About the 1,024 tokens below which nothing is cached. */
const shortestCached = 4000;

export async function toPrompt(
  model: string,
  request: ModelRequest,
  options: CallOptions,
  cacheMark: Record<string, JSONObject> | undefined,
): Promise<SdkMessage[]> {
  const messages = withOneSystemMessage(request.messages);
  const prompt = await Promise.all(messages.map((message) => toSdkMessage(message, model, options)));
  // A later call repeats the tools and the system text, and all but a new question.
  const lastStable = messages.length - (messages.at(-1)?.role === "tool" ? 1 : 2);
  let length = cacheMark && request.tools ? toJson(request.tools).length : 0;
  for (const [index, message] of cacheMark ? messages.entries() : []) {
    length += textOf(message).length;
    const marked = length >= shortestCached && (message.role === "system" || index === lastStable) && prompt[index];
    if (marked) marked.providerOptions = cacheMark;
  }
  return prompt;
}

/** For a protocol that takes earlier tool calls only beside tools that may be called now. */
export function withToolsAsText(messages: Message[]): Message[] {
  const inWords = (part: Part) => {
    if (part.type === "tool_call") return `(Called ${part.name} with ${part.arguments})`;
    if (part.type === "tool_result") return `The result of ${part.name}:\n${part.text}`;
    return part.type === "text" ? part.text : [];
  };
  return messages.map((message) => {
    if (message.role === "system" || message.role === "user") return message;
    const content = partsOf(message).flatMap(inWords).join("\n\n");
    return { role: message.role === "tool" ? "user" : "assistant", content };
  });
}

/** Bedrock refuses a document's name if it has any punctuation or accent, or if another in the request has it too. */
export function withPlainFileNames(messages: Message[]): Message[] {
  let count = 0;
  const plain = (name = "document") => {
    const words =
      name
        .normalize("NFKD")
        .replace(/\p{M}/gu, "")
        .match(/[A-Za-z\d]+/g) ?? [];
    return `${words.join("-").slice(0, 150)}(${++count})`;
  };
  return messages.map((message) => {
    if (message.role !== "user" || typeof message.content === "string") return message;
    const content = message.content.map((part) => (part.type === "file" ? { ...part, name: plain(part.name) } : part));
    return { ...message, content };
  });
}

async function toSdkMessage(message: Message, model: string, options: CallOptions): Promise<SdkMessage> {
  switch (message.role) {
    case "system":
      return { ...message };
    case "user": {
      const parts = typeof message.content === "string" ? [textPart(message.content)] : message.content;
      const content = parts.map(async (part) =>
        part.type === "text"
          ? textPart(part.text)
          : {
              type: part.type,
              filename: part.name,
              mediaType: part.media_type,
              data: (await bytesOf(part, options)).toString("base64"),
            },
      );
      return { role: "user", content: await Promise.all(content) };
    }
    case "assistant": {
      const parts = typeof message.content === "string" ? [textPart(message.content)] : message.content;
      return { role: "assistant", content: parts.flatMap((part) => assistantPart(part, model)) };
    }
    case "tool":
      return {
        role: "tool",
        content: message.content.map(({ id, name, text, is_error }) => ({
          type: "tool-result",
          toolCallId: id,
          toolName: name,
          output: { type: is_error ? "error-text" : "text", value: text },
        })),
      };
  }
}

function textPart(text: string) {
  return { type: "text" as const, text };
}

function assistantPart(part: ReplyPart, model: string) {
  // It is what this model's library gave as the part's metadata.
  const providerOptions = opaqueFor(model, part) as SharedV3ProviderOptions | undefined;
  if (part.type === "reasoning" && !providerOptions) return [];
  if (part.type !== "tool_call") return { type: part.type, text: part.text, providerOptions };
  // The library cannot write a long integer as a number, and as a string it keeps its digits.
  const input = withoutBigints(findJsonObject(part.arguments) ?? {}, String);
  return { type: "tool-call" as const, toolCallId: part.id, toolName: part.name, input, providerOptions };
}

export function withoutBigints(value: object, convert: (integer: bigint) => unknown): JSONObject {
  return fromJson(toJson(value, (_, part) => (typeof part === "bigint" ? convert(part) : part)));
}
