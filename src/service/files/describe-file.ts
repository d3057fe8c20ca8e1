import type { RunFile } from "../../../schemas/file.js";
import type { Limits } from "../../../schemas/limits.js";
import { digestOfBytes } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { identifyFile } from "../../connectors/documents/media-type.js";

export interface FileContent {
  content: Buffer;
  name?: string;
  /** What its sender calls it. */
  media_type?: string;
}

/** The facts of a file that has just arrived. `subject` starts the sentence of a refusal. */
export async function describeFile(
  { content, name, media_type }: FileContent,
  { document_bytes }: Limits,
  subject: string,
): Promise<{ file: RunFile; damage: string | undefined }> {
  if (content.length === 0) throw new ChainyardError("invalid_input", `${subject} is empty.`);
  if (content.length > document_bytes) {
    throw new ChainyardError("too_large", `${subject} is larger than limits.document_bytes (${document_bytes}).`);
  }
  const sha256 = await digestOfBytes(content);
  const { mediaType, damage } = identifyFile(content, media_type, name);
  const file = { ...(name && { name }), media_type: mediaType, bytes: content.length, sha256 };
  return { file, damage };
}
