import { ChainyardError } from "../../base/errors.js";
import { decodeText } from "../../base/text/decode.js";
import { jsonRows } from "./json-rows.js";
import type { Row } from "./row.js";
import { tableRows } from "./table-rows.js";

export interface CasesFile {
  bytes: Buffer;
  charset?: string;
}

/** The rows of a file of cases. Its contents tell its format, since clients label these files in every way. */
export async function* readRows({ bytes, charset }: CasesFile, maxDepth: number): AsyncGenerator<Row> {
  const text = withoutFence(decodeText(bytes, charset));
  if (/^\s*(\{|\[\s*([[\]{"\d]|$))/.test(text)) return yield* jsonRows(text, maxDepth);
  if (/^--\S+\r\ncontent-/i.test(text))
    throw unsupported("The body is a form. Send the file itself, as `curl --data-binary @file` does.");
  if (/^(%PDF-|\s*<[!?h])/i.test(text) || text.slice(0, 1000).includes("\0"))
    throw unsupported("The file is not JSON Lines, a JSON list, CSV or XLSX. Save it as one of these.");
  const { csvRows } = await import("./csv-rows.js");
  yield* tableRows(csvRows(text));
}

/** A table that was copied from a chat comes in a code fence. Its lines stay, so that errors name the right one. */
function withoutFence(text: string): string {
  return /^\s*```/.test(text)
    ? text
        .replace(/```\w*/, "")
        .trimEnd()
        .replace(/```$/, "")
    : text;
}

function unsupported(message: string): ChainyardError {
  return new ChainyardError("unsupported_media_type", message);
}
