import { groupsOf, leading, type PageText, type Row } from "./page.js";
import { rowsOf, textOf } from "./rows.js";

const marginShare = 0.14;
const mostRows = 3;
const pageWord = "page|p\\.|seite|página|pagina|стр\\.|第";
const pageNumber = new RegExp(
  String.raw`^[-–—\s]*(?:(${pageWord})\s*)?(\d{1,4}|[ivx]{1,6})(?:\s*(?:of|/|von|de|sur|из)\s*\d{1,4})?[-–—\s页]*$`,
  "i",
);
const afterPageWord = new RegExp(String.raw`(?:${pageWord})\s*$`, "i");
/** How far a page's printed number may be from its place in the file, with no other sign of what it is. */
const mostOffset = 50;

/** Takes page numbers and the lines that repeat in the margins out of each page's spans. */
export function removeRunningHeads(pages: PageText[], bodySize: number): void {
  const margins = pages.map(marginRows);
  const pagesWith = new Map<string, Set<number>>();
  for (const [index, rows] of margins.entries()) {
    for (const key of rows.flatMap((row) => keysOf(row, index)))
      pagesWith.set(key, (pagesWith.get(key) ?? new Set()).add(index));
  }
  for (const [index, page] of pages.entries()) {
    const removed = (margins[index] ?? []).filter((row) => {
      const text = textOf(row);
      const seen = keysOf(row, index).map((key) => pagesWith.get(key));
      const found = seen.findIndex((on) => on && on.size > 1);
      const seenOn = seen[found];
      const counter = found > 0 ? [...text.matchAll(/\d+/g)][found - 1] : undefined;
      if (isPageNumber(text, index + 1, counter !== undefined)) return true;
      if (!seenOn || row[0].size > bodySize * 1.2) return false;
      const isFirst = seenOn.values().next().value === index;
      if (isFirst || (counter && !countsPages(counter, index + 1))) page.asides.push(text);
      return true;
    });
    const gone = new Set(removed.flat());
    page.spans = page.spans.filter((span) => !gone.has(span));
  }
}

/** "03/2024" and "-250" have the form of one too, so a bare number must be the page's, or go up with the pages. */
function isPageNumber(text: string, page: number, isCounting: boolean): boolean {
  const [, word, number] = pageNumber.exec(text) ?? [];
  if (number === undefined) return false;
  const isBetweenDashes = /^[-–—].*[-–—]$/.test(text);
  return isCounting || isBetweenDashes || word !== undefined || !/\d/.test(number) || Number(number) === page;
}

/** Whether the number that goes up in a running head is the page's, and not such as that of one invoice after another. */
function countsPages({ 0: digits, index, input }: RegExpExecArray, page: number): boolean {
  const [before, after] = [input.slice(0, index), input.slice(index + digits.length)];
  // A journal sets its page's number apart, at either end of the line.
  const isApart = before === "" ? after.startsWith(" | ") : after === "" && /[^:#.] \| $/.test(before);
  return isApart || afterPageWord.test(before) || Math.abs(Number(digits) - page) <= mostOffset;
}

/** The rows at the top and the bottom that stand apart from the rest. A table's repeated header does not. */
function marginRows({ spans, height }: PageText): Row[] {
  const bands = groupsOf(rowsOf(spans), (before, row) => leading(before, row) > 1.75);
  const isOuter = ([{ baseline, table }]: Row) =>
    !table && Math.min(baseline, height - baseline) < height * marginShare;
  const isHeader = (row: Row, below: Row | undefined) =>
    below && row.length > 1 && below.length > 1 && leading(row, below) < 2.6;
  const outer = bands.filter((band, index) => {
    if (index > 1 && index < bands.length - 2) return false;
    const isInTable =
      isHeader(band.at(-1) ?? band[0], bands[index + 1]?.[0]) || band.filter((row) => row.length > 2).length > 1;
    return band.length <= mostRows && band.every(isOuter) && !isInTable;
  });
  // A page number may stand far from the paper's edge, or close to the text.
  const [last, bottom] = [bands.at(-1)?.at(-1), bands.at(-1)];
  const isApart = bottom?.length === 1 && bottom[0][0].baseline > height * 0.75;
  const isNumber = last && pageNumber.test(textOf(last)) && (isApart || isOuter(last));
  return [...new Set([...outer.flat(), ...(isNumber ? [last] : [])])];
}

/** What is the same on each page that has the line: its text, or its text but for a number that goes up with the pages. */
function keysOf(row: Row, page: number): string[] {
  const text = textOf(row).slice(0, 300);
  const counted = [...text.matchAll(/\d+/g)].map(
    ({ 0: digits, index }) => `${text.slice(0, index)}#${Number(digits) - page}${text.slice(index + digits.length)}`,
  );
  return [text, ...counted].map((key) => `${Math.round(row[0].baseline / 20)} ${key}`);
}
