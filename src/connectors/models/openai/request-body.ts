import type {
  ChatCompletionContentPart as ContentPart,
  ChatCompletionCreateParamsBase as RequestBody,
  ChatCompletionMessageParam as WireMessage,
} from "openai/resources/chat/completions";
import { toJson } from "../../../../schemas/json-text.js";

import type { Feature } from "../../../../schemas/model-settings.js";
import { findJsonObject } from "../find-json.js";
import {
  type FilePart,
  type Message,
  opaqueFor,
  type ReplyPart,
  type TextPart,
  withOneSystemMessage,
} from "../message.js";
import type { ModelRequest } from "../model.js";
import type { RemoteModel } from "../protocol.js";
import type { Provider } from "../provider.js";
import { formatOf } from "../strict-schema.js";
import type { InlineFiles } from "./inline-files.js";

/** Only what the request sets, less what the server has refused. */
export function requestBody(
  model: RemoteModel,
  request: ModelRequest,
  hasReader: boolean,
  unsupported: ReadonlySet<Feature>,
  files: InlineFiles,
): RequestBody {
  const messages: WireMessage[] = [];
  for (const message of withOneSystemMessage(request.messages)) messages.push(...toWire(message, model.name, files));
  const { temperature, top_p, seed, reasoning_effort, tools, tool_choice } = request;
  const body: RequestBody = { model: model.id, messages, temperature, top_p, seed, reasoning_effort };
  if (request.stop?.length) body.stop = request.stop;
  if (request.max_tokens !== undefined) {
    const field = tokenFields(model.provider).find((name) => !unsupported.has(name));
    if (field) body[field] = request.max_tokens;
  }

  const format = formatOf(request.schema, unsupported);
  if (format?.type === "json_object") body.response_format = format;
  else if (format) {
    const json_schema = { name: "answer", strict: format.strict || undefined, schema: format.schema };
    body.response_format = { type: "json_schema", json_schema };
  }
  if (tools?.length) {
    body.tools = tools.map((tool) => ({ type: "function", function: tool }));
    body.tool_choice = typeof tool_choice === "object" ? { type: "function", function: tool_choice } : tool_choice;
  }

  // Every call streams, so that only silence counts against it, unless it would lose its usage for nobody's sake.
  const countsUsage = !unsupported.has("stream_options");
  if (!unsupported.has("stream") && (hasReader || countsUsage)) {
    body.stream = true;
    if (countsUsage) body.stream_options = { include_usage: true };
  }
  return body;
}

function tokenFields({ settings, url }: Provider) {
  const isOpenAi = /(^|\.)openai\.(azure\.)?com$/.test(url.hostname);
  const fields = ["max_tokens", "max_completion_tokens"] as const;
  return (settings.max_tokens_field ?? fields[Number(isOpenAi)]) === fields[0] ? fields : fields.toReversed();
}

function toWire(message: Message, model: string, files: InlineFiles): WireMessage[] {
  switch (message.role) {
    case "system":
      return [message];
    case "user": {
      const { role, content } = message;
      return [{ role, content: typeof content === "string" ? content : content.map((part) => userPart(part, files)) }];
    }
    case "assistant": {
      const { role, content } = message;
      return [typeof content === "string" ? { role, content } : assistantMessage(content, model)];
    }
    case "tool":
      return message.content.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text }));
  }
}

function userPart(part: TextPart | FilePart, files: InlineFiles): ContentPart {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.media_type.startsWith("image/")) return { type: "image_url", image_url: { url: files.urlOf(part) } };
  return { type: "file", file: { filename: part.name ?? "document.pdf", file_data: files.urlOf(part) } };
}

/** Reasoning and signatures go back in the fields that they came in. */
function assistantMessage(parts: ReplyPart[], model: string): WireMessage {
  const calls = parts
    .filter((part) => part.type === "tool_call")
    .map((call) => ({
      id: call.id,
      type: "function" as const,
      // Servers parse earlier arguments for their templates, and refuse the request if they cannot.
      function: { name: call.name, arguments: toJson(findJsonObject(call.arguments) ?? {}) },
      ...opaqueFor(model, call),
    }));
  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  const reasoning = parts.find((part) => part.type === "reasoning");
  const said = calls.length > 0 ? { content: text || null, tool_calls: calls } : { content: text };
  return { role: "assistant", ...said, ...(reasoning && opaqueFor(model, reasoning)) };
}
