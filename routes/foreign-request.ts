import type { GivenFile } from "../schemas/file.js";
import { ChainyardError } from "../src/base/errors.js";

// What the readers of other protocols' requests have in common.

export function refusal(path: string, complaint: string): ChainyardError {
  const message = `${path} ${complaint}`;
  return new ChainyardError("invalid_request", message, { errors: [{ path, code: "invalid_field", message }] });
}

type Given = Partial<Record<"file_id" | "data" | "url" | "name" | "media_type", string | null>>;

/** The file of a message's part. An address is never fetched. */
export function fileAt(path: string, { file_id, url, data, name, media_type }: Given): GivenFile {
  if (file_id) return { file_id };
  if (url && !/^data:/i.test(url))
    throw refusal(path, "gives a file's address, and none is fetched. Send its content as a data: URL.");
  const content = url || data;
  if (!content) throw refusal(path, "has no file. Send its content as a data: URL.");
  return { data: content, name: name || undefined, media_type: media_type || undefined };
}
