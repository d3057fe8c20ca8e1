import { getResolvedPDFJS } from "unpdf";
import { type Contents, damaged, type ReadContext, unreadable } from "../../document.js";
import { commonest } from "../../structure/commonest.js";
import { BlockWriter } from "./blocks.js";
import { lineJoiner } from "./join-lines.js";
import { openPdf } from "./open-pdf.js";
import type { PageText } from "./page.js";
import { readPage } from "./read-page.js";
import { removeRunningHeads } from "./running-heads.js";

/** A PDF has only glyphs and lines at their places, from which its words, tables, columns and paragraphs are worked out. */
export async function readPdf(bytes: Uint8Array, context: ReadContext): Promise<Contents> {
  const pages = await readPages(bytes, context).catch((error) => {
    const isLocked = error instanceof Error && error.name === "PasswordException";
    throw isLocked ? unreadable("The PDF is encrypted. Save it without a password.") : damaged("PDF", error);
  });
  const spans = pages.flatMap((page) => page.spans);
  if (spans.length === 0 && pages.every(({ asides }) => asides.length === 0)) {
    throw unreadable("The PDF has no text that can be read: it may be scanned. Run OCR on it first.");
  }
  const bodySize =
    commonest(
      spans.map(({ size }) => Math.round(size * 2) / 2),
      spans.map(({ text }) => text.length),
    ) || 10;
  removeRunningHeads(pages, bodySize);
  const writer = new BlockWriter(bodySize, lineJoiner(spans.map(({ text }) => text).join("\n")), context);
  for (const [index, page] of pages.entries()) {
    if (page.spans.length + page.asides.length === 0)
      context.warn("These pages have no text, and may be scanned", index + 1);
    writer.addPage(page);
  }
  return { blocks: writer.blocks, pages: pages.length };
}

async function readPages(bytes: Uint8Array, context: ReadContext): Promise<PageText[]> {
  const { OPS } = await getResolvedPDFJS();
  const operationNames = new Map(Object.entries<number>(OPS).map(([name, number]) => [number, name]));
  const pdf = await openPdf(bytes);
  try {
    const pages: PageText[] = [];
    for (let number = 1; number <= pdf.numPages; number++)
      pages.push(await readPage(await pdf.getPage(number), operationNames, context));
    const { info } = await pdf.getMetadata();
    if ("IsXFAPresent" in info && info.IsXFAPresent) context.warn("The XFA form in the file was not read");
    for (const { filename } of Object.values<{ filename: string }>((await pdf.getAttachments()) ?? {})) {
      context.warn("Attached files were not read", filename);
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}
