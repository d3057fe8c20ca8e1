import { readFileSync } from "node:fs";
import { ChainyardError } from "../../base/errors.js";
import { decodeText } from "../../base/text/decode.js";

/** The message is one line that names the variable or the file's line, and never quotes a secret. */
export function wrongSetting(message: string): ChainyardError {
  return new ChainyardError("invalid_request", message.replaceAll("\n", " "));
}

/** A file's text, or nothing where there is no such file. A folder is none: Python's are often named `.env`. */
export function readTextFile(path: string, name: string): string | undefined {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    const code = error instanceof Error && "code" in error ? error.code : undefined;
    if (code === "ENOENT" || code === "EISDIR") return undefined;
    throw wrongSetting(`${name} cannot be read (${code}).`);
  }
}
