import { inSlices, joinBytes } from "../../base/bounded/in-slices.js";
import { ChainyardError } from "../../base/errors.js";
import { decodeText } from "../../base/text/decode.js";
import { fromPieces, type JsonPiece } from "../../base/text/json-pieces.js";
import { Thread } from "../../base/threads/thread.js";
import { type Sheet, unsupported, warnOfCharset } from "../../connectors/documents/document.js";
import type { DocumentReader } from "../../connectors/documents/document-reader.js";
import { jsonRows } from "./json-rows.js";
import type { Row } from "./row.js";
import { type TableRow, tableRows } from "./table-rows.js";

export type SheetReader = Pick<DocumentReader, "readSheets">;

export interface CasesFile {
  bytes: Buffer;
  charset?: string;
  /** Is told of what may have been misread or left out. */
  warn(message: string): void;
}

const mostBytesReadInPlace = 1024 * 1024;

/** XLSX, and the older format, which the reader refuses with advice. */
const officeSignatures = ["504b0304", "d0cf11e0"];

/** The rows of a file of cases. Its contents tell its format, since clients label these files in every way. */
export async function* readRows(file: CasesFile, reader: SheetReader, maxDepth: number): AsyncGenerator<Row> {
  const { bytes, warn } = file;
  if (officeSignatures.includes(bytes.toString("hex", 0, 4)))
    return yield* tableRows(await sheetRows(bytes, reader, warn));
  yield* bytes.length > mostBytesReadInPlace ? textRowsElsewhere(file, maxDepth) : textRows(file, maxDepth);
}

/** The thread is this file's own, since it holds the text for as long as the rows are being stored. */
async function* textRowsElsewhere({ bytes, charset, warn }: CasesFile, maxDepth: number): AsyncGenerator<Row> {
  const copy = await inSlices(joinBytes([bytes]));
  const workerData = { bytes: copy, charset, maxDepth };
  const thread = new Thread("src/service/datasets/rows-thread.js", { workerData, transferList: [copy.buffer] });
  try {
    await thread.ready;
    for (;;) {
      // The thread gives the next rows, and what it has had to warn of since.
      const [rows, warnings] = (await fromPieces(await thread.ask<JsonPiece[]>("more"))) as [Row[], string[]];
      for (const message of warnings) warn(message);
      if (rows.length === 0) return;
      yield* rows;
    }
  } finally {
    await thread.end();
  }
}

export async function* textRows({ bytes, charset, warn }: CasesFile, maxDepth: number): AsyncGenerator<Row> {
  const text = withoutFence(decodeText(bytes, charset, warnOfCharset({ warn: (message) => warn(`${message}.`) })));
  // Comments are no JSON, but a file that has them should get JSON's advice.
  const head = text
    .trimStart()
    .slice(0, 4096)
    .replace(/^\s*(\/\/|\/\*|#).*/gm, "")
    .trimStart();
  if (/^(\{|\[\s*([[\]{"\d]|$))/.test(head)) return yield* jsonRows(text, maxDepth);
  if (/^--\S+\r\ncontent-/i.test(text))
    throw unsupported("The body is a form. Send the file itself, as `curl --data-binary @file` does.");
  if (/^(%PDF-|<[!?h]|---|- \w+:|.PNG|.*\0)/i.test(head))
    throw unsupported("The file is not JSON Lines, a JSON list, CSV or XLSX. Save it as one of these.");
  const { csvRows } = await import("./csv-rows.js");
  yield* tableRows(csvRows(text));
}

/** Of a workbook's sheets, the first that has a column `expected`, or else the first that is not empty. */
async function sheetRows(bytes: Buffer, reader: SheetReader, warn: CasesFile["warn"]): Promise<TableRow[]> {
  const { sheets, warnings } = await reader.readSheets({ bytes, contentType: undefined }, new AbortController().signal);
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const sheet = filled.find(hasExpected) ?? filled[0];
  if (!sheet) return [];
  if (sheet.uncomputed) {
    const message = `The formula at ${sheet.uncomputed} of the sheet "${sheet.name}" was saved without its result. Open the file in a spreadsheet program, and save it again.`;
    throw new ChainyardError("invalid_request", message);
  }
  for (const warning of warnings) warn(warning);
  const others = filled.filter((other) => other !== sheet).map(({ name }) => name);
  if (others.length > 0) warn(`Only the sheet "${sheet.name}" was read, and not: ${others.slice(0, 20).join(", ")}.`);
  // A title that is merged across the table fills each cell above it.
  const start = sheet.rows.findIndex((cells) => new Set(cells.filter(Boolean)).size > 1);
  return sheet.rows.map((cells, index) => ({
    cells: index < start ? cells.slice(0, cells.findIndex(Boolean) + 1) : cells,
    place: `row ${index + 1} of the sheet "${sheet.name}"`,
  }));
}

function hasExpected({ rows }: Sheet): boolean {
  return rows
    .slice(0, 20)
    .some((cells) => cells.length > 1 && cells.some((cell) => /^\s*expected(\.|\s*$)/i.test(cell)));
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
