import { toJson } from "../../../../schemas/json-text.js";
import type { FileKind } from "../../../../schemas/model-settings.js";
import { ChainyardError, hasCode } from "../../../base/errors.js";
import { type FilePart, filesIn, type Message, type TextPart } from "../message.js";
import type { CallOptions, ChatModel, ResolvedModel } from "../model.js";

type Described = Pick<FilePart, "name" | "media_type">;

/** Sends each file that the model does not take as its text. It is per model, since a fallback may take others. */
export function withFiles(model: ChatModel, resolved: ResolvedModel): ChatModel {
  const completeWithTexts: ChatModel["complete"] = async (request, options) => {
    const texts = new Map<FilePart, TextPart>();
    const warnings = new Set<string>();
    for (const file of filesIn(request.messages)) {
      if (accepts(resolved, file)) continue;
      const read = await textFor(resolved, file, options);
      texts.set(file, { type: "text", text: quoteFile(file, read.text) });
      for (const warning of read.warnings) warnings.add(`${file.name ?? "A file"}: ${warning}`);
    }
    const messages = request.messages.map((message) => withTexts(message, texts));
    const reply = await model.complete({ ...request, messages }, options);
    const partlyRead = Array.from(warnings, (message) => ({ code: "partly_read", message }));
    return partlyRead.length > 0 ? { ...reply, warnings: [...partlyRead, ...(reply.warnings ?? [])] } : reply;
  };
  return {
    complete: (request, options) =>
      filesIn(request.messages).length > 0 ? completeWithTexts(request, options) : model.complete(request, options),
  };
}

function kindOf({ media_type }: Described): FileKind | undefined {
  if (media_type === "application/pdf") return "pdf";
  return /^image\/(png|jpeg|gif|webp|heic)$/.test(media_type) ? "image" : undefined;
}

export function accepts(model: ResolvedModel, file: Described): boolean {
  return model.accepts.some((kind) => kind === kindOf(file));
}

/** The text that a model is sent in place of a file that it does not take, or the refusal that names both. */
export async function textFor(
  model: ResolvedModel,
  file: FilePart,
  { readText, signal }: Pick<CallOptions, "readText" | "signal">,
): Promise<{ text: string; warnings: string[] }> {
  const kind = kindOf(file);
  const refusal = (cause: string) =>
    new ChainyardError(
      "invalid_input",
      `${cause} The model "${model.name}" has no "${kind}" in its \`accepts\`. Use a model that has.`,
    );
  if (kind === "image") throw refusal(`${nameOf(file)} is an image.`);
  if (!readText) throw refusal(`${nameOf(file)} cannot be read here.`);
  return readText(file, signal).catch((error: unknown) => {
    throw kind && hasCode(error, "invalid_input") ? refusal(error.message) : error;
  });
}

/** The subject of a sentence about a file. */
export function nameOf({ name, media_type }: Described): string {
  return name ? `The file ${toJson(name)}` : `The ${media_type} file`;
}

function quoteFile({ name }: FilePart, text: string): string {
  const escaped = (quoted: string) => quoted.replace(/<(?=\/?file\b)/gi, "&lt;");
  return `<file${name ? ` name=${escaped(toJson(name))}` : ""}>\n${escaped(text)}\n</file>`;
}

/** Some servers take no list of parts, so a message that is all text is one string. */
function withTexts(message: Message, texts: ReadonlyMap<FilePart, TextPart>): Message {
  if (message.role !== "user" || typeof message.content === "string") return message;
  const parts = message.content.map((part) => (part.type === "file" && texts.get(part)) || part);
  const isText = parts.every((part) => part.type === "text");
  return { role: "user", content: isText ? parts.map(({ text }) => text).join("\n\n") : parts };
}
