import { getDocumentProxy } from "unpdf";
import { ChainyardError, messageOf } from "../../../../base/errors.js";
import { type Block, type Contents, type ReadContext, unreadable } from "../../document.js";
import { commonest } from "../../structure/commonest.js";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

interface Line {
  text: string;
  size: number;
  baseline: number;
}

const longestHeading = 120;
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}，。、]$/u;

export async function readPdf(bytes: Uint8Array, { count, warn }: ReadContext): Promise<Contents> {
  const pages = await readPages(bytes, count).catch((error) => {
    throw explain(error);
  });
  const blank = pages.flatMap((lines, index) => (lines.length === 0 ? [index + 1] : []));
  if (blank.length === pages.length) {
    throw unreadable("The PDF has no text that can be read: it may be scanned. Run OCR on it first.");
  }
  const bodySize = commonest(pages.flat().flatMap(({ text, size }) => Array(Math.ceil(text.length / 20)).fill(size)));
  const blocks = pages.flatMap((lines, index) => blocksOf(lines, bodySize, index + 1));
  for (const page of blank) warn("These pages have no text, and may be scanned", page);
  return { blocks, pages: pages.length };
}

async function readPages(bytes: Uint8Array, count: (size: number) => void): Promise<Line[][]> {
  // PDF.js refuses a Buffer, and takes the memory that it is given for its own.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const pages: Line[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) pages.push(await readLines(pdf, number, count));
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

async function readLines(pdf: Pdf, number: number, count: (size: number) => void): Promise<Line[]> {
  const page = await pdf.getPage(number);
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    count(item.str.length);
    if (line) line.text += item.str;
    else if (item.str.trim()) {
      line = { text: item.str, size: Math.round(item.height), baseline: item.transform[5] };
      lines.push(line);
    }
    if (item.hasEOL) line = undefined;
  }
  page.cleanup();
  return lines;
}

/** A PDF has only positioned text: a gap or a change of size ends a paragraph, and a large short one is a heading. */
function blocksOf(lines: Line[], bodySize: number, page: number): Block[] {
  const paragraphs: Line[] = [];
  for (const line of lines) {
    const last = paragraphs.at(-1);
    const continues = last?.size === line.size && Math.abs(last.baseline - line.baseline) < line.size * 1.7;
    if (continues) Object.assign(last, { text: joinLines(last.text, line.text), baseline: line.baseline });
    else paragraphs.push({ ...line });
  }
  return paragraphs.map(({ text, size }) =>
    size >= bodySize * 1.2 && text.length <= longestHeading
      ? { kind: "heading", level: size >= bodySize * 1.6 ? 1 : 2, text, page }
      : { kind: "paragraph", text, page },
  );
}

function joinLines(before: string, after: string): string {
  const end = before.slice(-2);
  if (/\p{Ll}-$/u.test(end) && /^\p{Ll}/u.test(after)) return before.slice(0, -1) + after;
  return unspaced.test(end) ? before + after : `${before}\n${after}`;
}

function explain(error: unknown): ChainyardError {
  if (error instanceof ChainyardError) return error;
  if (error instanceof Error && error.name === "PasswordException") {
    return unreadable("The PDF is encrypted. Save it without a password.");
  }
  return unreadable(`The PDF is damaged (${messageOf(error).slice(0, 200)}). Save it again, and send all of it.`);
}
