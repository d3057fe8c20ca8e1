import { decodeText } from "../../base/text/decode.js";
import { detectFormat, readableFormats } from "./detect-format.js";
import {
  type Contents,
  type DocumentFile,
  damaged,
  type Format,
  openReadContext,
  type ReadContext,
  type ReadDocument,
  unreadable,
  unsupported,
  type Workbook,
  warnOfCharset,
} from "./document.js";
import { readJson } from "./formats/json.js";
import { readPlainText } from "./formats/plain-text.js";
import { writeScripts } from "./structure/scripts.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds them, and terminal colour codes
const controls = /\x1b\[[\d;]{0,20}m|[\0-\x08\x0e-\x1f\x7f]/g;
const invisible = /[\u00ad\u200b\ufeff]/g;
const undecoded = /\ufffd|\p{Co}{2}/u;
const charsetParameter = /charset\s*=\s*["']?([\w:.-]+)/i;
const declaredInPage = /<(?:meta\s[^>]{0,200}?charset|\?xml\s[^>]{0,200}?encoding)\s*=\s*["']?([\w:.-]+)/i;

const officeFile = /^(docx|xlsx|pptx)$/;
const deepestAttachment = 5;

/** Reads a file on the calling thread, with no limit on time or memory. */
export async function parseDocument(file: DocumentFile, format: Format, unpackedBytes: number): Promise<ReadDocument> {
  const context = openReadContext(unpackedBytes);
  const contents = await readContents(file, format, context, 0);
  for (const block of contents.blocks) {
    block.text = tidy(block.text);
    if (block.kind === "row" && block.firstRow) block.firstRow = tidy(block.firstRow);
  }
  const blocks = contents.blocks.filter(({ text }) => text);
  if (blocks.length === 0) throw unreadable(["The file has no text.", ...context.warnings()].join(" "));
  for (const { text, page } of blocks) {
    if (undecoded.test(text)) context.warn("Some characters could not be decoded", page && `page ${page}`);
  }
  return { ...contents, format, blocks, warnings: context.warnings() };
}

/** A workbook's visible sheets as rows of cell text, with numbers and dates as a program would parse them. */
export async function parseSheets(bytes: Uint8Array, unpackedBytes: number): Promise<Workbook> {
  const context = openReadContext(unpackedBytes);
  const { readWorkbook } = await import("./formats/xlsx/workbook.js");
  try {
    const sheets = readWorkbook(bytes, "plain", context).map(({ name, rows, uncomputed }) => ({
      name,
      rows,
      uncomputed,
    }));
    return { sheets, warnings: context.warnings() };
  } catch (error) {
    throw damaged("XLSX file", error);
  }
}

function readContents(file: DocumentFile, format: Format, context: ReadContext, depth: number): Promise<Contents> {
  return readFormat(file, format, context, depth).catch((error) => {
    throw officeFile.test(format)
      ? damaged(`${format.toUpperCase()} file`, error)
      : format === "email"
        ? damaged("e-mail", error)
        : error;
  });
}

async function readFormat(file: DocumentFile, format: Format, context: ReadContext, depth: number): Promise<Contents> {
  switch (format) {
    case "text":
      return { blocks: readPlainText(textOf(file, context)) };
    case "json":
      return { blocks: readJson(textOf(file, context)) };
    case "markdown":
      return { blocks: (await import("./formats/markdown.js")).readMarkdown(textOf(file, context), context) };
    case "csv":
      return { blocks: (await import("./formats/csv.js")).readCsv(textOf(file, context), context) };
    case "html":
      return {
        blocks: (await import("./formats/html/html.js")).readHtml(
          textOf(file, context, charsetOfPage(file.bytes)),
          context,
        ),
      };
    case "docx":
      return { blocks: (await import("./formats/docx/docx.js")).readDocx(file.bytes, context) };
    case "xlsx":
      return { blocks: (await import("./formats/xlsx/xlsx.js")).readXlsx(file.bytes, context) };
    case "pptx":
      return (await import("./formats/pptx.js")).readPptx(file.bytes, context);
    case "pdf":
      return (await import("./formats/pdf/pdf.js")).readPdf(file.bytes, context);
    case "email": {
      const readAttachment = async (attachment: DocumentFile, within: ReadContext) => {
        if (depth >= deepestAttachment) throw unreadable("The attachments are nested too deeply.");
        return (await readContents(attachment, detectFormat(attachment), within, depth + 1)).blocks;
      };
      return { blocks: await (await import("./formats/email.js")).readEmail(file.bytes, context, readAttachment) };
    }
  }
}

function textOf({ bytes, contentType = "" }: DocumentFile, context: ReadContext, ownCharset?: string): string {
  // ISO-2022-JP is all ASCII, and shows only in its escapes.
  const japanese = Buffer.from(bytes.subarray(0, 8192)).includes("\x1b$B") ? "iso-2022-jp" : undefined;
  const text = decodeText(
    bytes,
    charsetParameter.exec(contentType)?.[1] ?? ownCharset ?? japanese,
    warnOfCharset(context),
  );
  const start = text.slice(0, 8192);
  if ((start.match(controls)?.filter((found) => found.length === 1).length ?? 0) > 2 + start.length / 20) {
    throw unsupported(`The file is binary, in a format that cannot be read. Send ${readableFormats}.`);
  }
  return text.replace(/\r\r\n|\r\n?|[\f\v\u0085\u2028\u2029]/g, "\n").replace(controls, "");
}

function charsetOfPage(bytes: Uint8Array): string | undefined {
  const charset = declaredInPage.exec(Buffer.from(bytes.subarray(0, 4096)).toString("latin1"))?.[1];
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return /^(utf-?16|unicode)/i.test(charset ?? "") ? undefined : charset;
}

function tidy(text: string): string {
  const lines = writeScripts(text)
    .replace(controls, "")
    .replace(invisible, "")
    .replaceAll("\u00a0", " ")
    .normalize()
    .split("\n");
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
