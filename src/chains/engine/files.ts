import type { RunFile } from "../../../schemas/file.js";
import type { RunError } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import type { DocumentText } from "../../connectors/documents/document.js";
import { type FilePart, filesIn, type Message } from "../../connectors/models/message.js";
import { nameOf } from "../../connectors/models/policy/with-files.js";
import type { Entry } from "./entry.js";

/** The content of the files that a run holds. Like its resources, it is reached only from inside an effect. */
export interface FileContents {
  readFile(file: FilePart): Promise<Uint8Array>;
  /** Rejects with `invalid_input` where the file has no text to read. */
  readText(file: FilePart, signal: AbortSignal): Promise<DocumentText>;
}

const notHere = () => Promise.reject(new ChainyardError("invalid_input", "No file can be read here."));

export const noFiles: FileContents = { readFile: notHere, readText: notHere };

/** Without its id, so that a call is the same call however the file was given. */
export function filePartOf({ sha256, name, media_type }: RunFile): FilePart {
  return { type: "file", sha256, ...(name !== undefined && { name }), media_type };
}

/** A user's message with its files before its text, each of them once. */
export function userMessage(text: string, files: readonly RunFile[] | undefined): Message {
  if (!files?.length) return { role: "user", content: text };
  const parts = [...new Map(files.map((file) => [file.sha256, filePartOf(file)])).values()];
  // Some providers refuse an empty text.
  return { role: "user", content: text === "" ? parts : [...parts, { type: "text", text }] };
}

/** A warning for each file of the message that no call was sent, since the answer would seem to be about it. */
export function unseenFileWarnings(files: readonly RunFile[], entries: readonly Entry[]): RunError[] {
  if (files.length === 0) return [];
  const seen = entries.flatMap((entry) =>
    entry.type === "model" ? filesIn(entry.request.messages) : entry.type === "read" ? [entry.request] : [],
  );
  return files
    .filter(({ sha256 }) => !seen.some((file) => file.sha256 === sha256))
    .map((file) => ({
      code: "unseen_file",
      message: `${nameOf(file)} reached no step. A message's files go to the steps that see the conversation: see \`memory\`.`,
    }));
}
