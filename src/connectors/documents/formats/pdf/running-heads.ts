import { groupsOf, leading, type Row, type Span } from "./page.js";
import { rowsOf, textOf } from "./rows.js";

export interface Page {
  spans: Span[];
  height: number;
  /** What is read apart from the page's text: the first of each running head, turned text, and notes. */
  asides: string[];
}

const marginShare = 0.14;
const mostRows = 3;
const pageNumber =
  /^[-–—\s]*((page|p\.|seite|página|pagina|стр\.|第)\s*)?(\d{1,4}|[ivx]{1,6})(\s*(of|\/|von|de|sur|из)\s*\d{1,4})?[-–—\s页]*$/i;

/** Takes page numbers and the lines that repeat in the margins out of each page's spans. */
export function removeRunningHeads(pages: Page[], bodySize: number): void {
  const margins = pages.map(marginRows);
  const pagesWith = new Map<string, Set<number>>();
  for (const [index, rows] of margins.entries()) {
    for (const key of rows.flatMap((row) => keysOf(row, index)))
      pagesWith.set(key, (pagesWith.get(key) ?? new Set()).add(index));
  }
  for (const [index, page] of pages.entries()) {
    const removed = (margins[index] ?? []).filter((row) => {
      const text = textOf(row);
      const seenOn = keysOf(row, index)
        .map((key) => pagesWith.get(key))
        .find((seen) => seen && seen.size > 1);
      if (pageNumber.test(text)) return seenOn !== undefined || !/^\d+$/.test(text) || Number(text) === index + 1;
      if (!seenOn || row[0].size > bodySize * 1.2) return false;
      if (seenOn.values().next().value === index) page.asides.push(text);
      return true;
    });
    const gone = new Set(removed.flat());
    page.spans = page.spans.filter((span) => !gone.has(span));
  }
}

/** The rows at the top and the bottom that stand apart from the rest. A table's repeated header does not. */
function marginRows({ spans, height }: Page): Row[] {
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
