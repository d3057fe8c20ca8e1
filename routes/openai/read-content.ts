import type { GivenFile } from "../../schemas/file.js";
import { toJson } from "../../schemas/json-text.js";
import type { OpenAiContentPart, OpenAiMessage } from "../../schemas/openai.js";
import { fileAt, refusal } from "../foreign-request.js";
import type { Said } from "./read-messages.js";

const textFields = new Map<string, "text" | "refusal">([
  ["text", "text"],
  ["input_text", "text"],
  ["output_text", "text"],
  ["refusal", "refusal"],
]);

/** A message's role, text and files, in the parts of either endpoint. */
export function readContent(given: OpenAiMessage["role"], content: string | OpenAiContentPart[], path: string): Said {
  const role = given === "developer" ? "system" : given === "function" ? "tool" : given;
  if (typeof content === "string") return { role, text: content };
  const texts: string[] = [];
  const files: GivenFile[] = [];
  for (const [index, part] of content.entries()) {
    const at = `${path}/${index}`;
    const field = textFields.get(part.type);
    if (field) {
      const text = part[field];
      if (typeof text !== "string") throw refusal(`${at}/${field}`, "is required.");
      texts.push(text);
    } else if (role === "user") files.push(fileOf(part, at));
    else throw refusal(at, `has the type ${toJson(part.type.slice(0, 40))}, and such a message takes only text.`);
  }
  return { role, text: texts.join("\n"), files };
}

function fileOf(part: OpenAiContentPart, path: string): GivenFile {
  const { type, image_url } = part;
  const { file_id, file_data, file_url, filename } = { ...part, ...part.file };
  if (type === "image_url" || type === "input_image")
    return fileAt(path, { file_id, url: typeof image_url === "string" ? image_url : image_url?.url });
  if (type === "file" || type === "input_file")
    return fileAt(path, { file_id, url: file_url, data: file_data, name: filename });
  throw refusal(path, `has the type ${toJson(type.slice(0, 40))}, and a chain takes only text, images and files.`);
}

/** A message of a chat completion. */
export function readChatMessage(message: OpenAiMessage, index: number): Said {
  const { role, content, refusal: refused, tool_calls, function_call } = message;
  const said = readContent(role, content ?? refused ?? "", `/messages/${index}/content`);
  if (said.role === "tool") return { ...said, answers: message.tool_call_id ?? message.name ?? "tool" };
  const calls = tool_calls ?? (function_call ? [{ id: function_call.name, function: function_call }] : []);
  if (role !== "assistant" || calls.length === 0) return said;
  return {
    ...said,
    calls: calls.map(({ id, function: called }) => ({
      id: id ?? "tool",
      name: called?.name ?? "",
      arguments: called?.arguments ?? "",
    })),
  };
}
