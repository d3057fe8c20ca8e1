import { type Block, heading, paragraph, type ReadContext } from "../../document.js";
import { drawingBlocks } from "../../office/drawing.js";
import type { Part } from "../../office/package.js";
import { sheetBlocks } from "../../structure/sheet.js";
import { printHeadersOf } from "./print-headers.js";
import { readWorkbook, richText } from "./workbook.js";

/** Each sheet under its name: its print headers and footers, its tables, its text boxes and charts, and the notes on its cells. */
export function readXlsx(bytes: Uint8Array, context: ReadContext): Block[] {
  return readWorkbook(bytes, "shown", context).flatMap(({ name, rows, part, root }) => {
    const blocks = [
      ...printHeadersOf(root, name, context),
      ...sheetBlocks(rows.map(asTitle), context),
      ...extrasOf(part, name, context),
    ];
    return blocks.some(({ text }) => text) ? [heading(1, name), ...blocks] : [];
  });
}

/** Words merged across a row that holds nothing else are a title or a note. */
function asTitle(row: string[]): string[] {
  const filled = row.filter(Boolean);
  const isTitle = filled.length > 1 && new Set(filled).size === 1 && /\p{L}.{5}/u.test(filled[0] ?? "");
  return isTitle ? row.slice(0, row.findIndex(Boolean) + 1) : row;
}

function extrasOf(sheet: Part, place: string, context: ReadContext): Block[] {
  const drawings = sheet.related("drawing").flatMap((part) => drawingBlocks(part.xml(), { ...context, part, place }));
  const notes = sheet.relatedXml("comments").all("comment");
  if (sheet.related("ctrlProp").length > 0) context.warn("Tick boxes and other form controls were not read", place);
  if (sheet.related("oleObject").length > 0) context.warn("Embedded objects were not read", place);
  return [
    ...drawings,
    ...notes.map((note) => paragraph(`Note on ${note.attributes.ref}: ${richText(note.child("text") ?? note)}`)),
  ];
}
