import { type Block, paragraph, type ReadContext } from "../../document.js";
import type { XmlElement } from "../../office/xml.js";

/** An ampersand starts a font, a size, a colour, a section or a field, unless it is doubled. */
const code = /&(?:"[^"]*"|\d+|K[\dA-F+-]{6}|[A-Z&])/gi;
const pageMark = "\uffff";
const pageNumber = /(?:(?:page|seite|p[aá]gina|strona|sid[ae]|страница) ?)?\uffff(?: ?\S{1,4} ?\uffff)?/gi;
/** Raised and lowered text stays apart from what it follows. */
const meanings: Record<string, string> = {
  "&": "&",
  L: "\n",
  C: "\n",
  R: "\n",
  P: pageMark,
  N: pageMark,
  X: " ",
  Y: " ",
};

/** The words above and below a sheet's printed pages, once each, without page numbers and other fields. */
export function printHeadersOf(sheet: XmlElement, place: string, context: ReadContext): Block[] {
  const lines = (sheet.child("headerFooter")?.children ?? []).flatMap(({ text }) =>
    text
      .replace(code, (found) => {
        if (found === "&G") context.warn("Pictures were not read", place);
        return meanings[found.slice(1)] ?? "";
      })
      .replace(pageNumber, "")
      .split("\n")
      .map((line) => line.trim()),
  );
  return [...new Set(lines)].filter((line) => /[\p{L}\p{N}]/u.test(line)).map(paragraph);
}
