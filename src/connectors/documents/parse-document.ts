import { decodeText } from "../../base/text/decode.js";
import {
  type Contents,
  type DocumentFile,
  type Format,
  type ReadDocument,
  unpackedMeter,
  unreadable,
} from "./document.js";
import { readPlainText } from "./formats/plain-text.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds them, and terminal colour codes
const controls = /\x1b\[[\d;]{0,20}m|[\0-\x08\x0e-\x1f\x7f]/g;
const invisible = /[\u00ad\u200b\ufeff]/g;
const charsetParameter = /charset\s*=\s*["']?([\w:.-]+)/i;
const declaredInPage = /<(?:meta\s[^>]{0,200}?charset|\?xml\s[^>]{0,200}?encoding)\s*=\s*["']?([\w:.-]+)/i;

/** Reads a file on the calling thread, with no limit on time or memory. */
export async function parseDocument(file: DocumentFile, format: Format, unpackedBytes: number): Promise<ReadDocument> {
  const contents = await readFormat(file, format, unpackedBytes);
  for (const block of contents.blocks) block.text = tidy(block.text);
  const blocks = contents.blocks.filter(({ text }) => text);
  if (blocks.length === 0) throw unreadable("The file has no text.");
  return { ...contents, format, blocks };
}

async function readFormat(file: DocumentFile, format: Format, unpackedBytes: number): Promise<Contents> {
  const count = unpackedMeter(unpackedBytes);
  switch (format) {
    case "text":
      return { blocks: readPlainText(textOf(file)) };
    case "markdown":
      return { blocks: (await import("./formats/markdown.js")).readMarkdown(textOf(file), count) };
    case "csv":
      return { blocks: (await import("./formats/csv.js")).readCsv(textOf(file), count) };
    case "html":
      return { blocks: (await import("./formats/html.js")).readHtml(textOf(file, charsetOfPage(file.bytes)), count) };
    case "docx":
      return { blocks: await (await import("./formats/docx.js")).readDocx(file.bytes, unpackedBytes) };
    case "pdf":
      return (await import("./formats/pdf.js")).readPdf(file.bytes, count);
  }
}

function textOf({ bytes, contentType = "" }: DocumentFile, ownCharset?: string): string {
  const text = decodeText(bytes, charsetParameter.exec(contentType)?.[1] ?? ownCharset);
  const start = text.slice(0, 8192);
  if ((start.match(controls)?.filter((found) => found.length === 1).length ?? 0) > 2 + start.length / 20) {
    throw unreadable("The file is binary, and neither a PDF nor a DOCX. Send text, Markdown, HTML, PDF, DOCX or CSV.");
  }
  return text.replace(/\r\r\n|\r\n?|[\f\v\u0085\u2028\u2029]/g, "\n").replace(controls, "");
}

function charsetOfPage(bytes: Uint8Array): string | undefined {
  const charset = declaredInPage.exec(Buffer.from(bytes.subarray(0, 4096)).toString("latin1"))?.[1];
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  return /^(utf-?16|unicode)/i.test(charset ?? "") ? undefined : charset;
}

function tidy(text: string): string {
  const lines = text.replace(controls, "").replace(invisible, "").replaceAll("\u00a0", " ").normalize().split("\n");
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
