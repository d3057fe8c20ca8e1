import { headerEvidence, typeOf } from "../../structure/find-header.js";
import type { Cell } from "../../structure/table.js";
import { overlap, type Range, type Table } from "./page.js";

/** In points: how far a rule may move from one page to the next. */
const slack = 3;
const placeholder = /^([\s–—-]*|n\/?a|n\.a\.)$/i;
const lastTotal = /^(grand total|total|gesamt|summe|totale?|итого|合计|合計)\s*:?$/i;

const isMerged = ({ columns = 1, rows = 1 }: Cell) => columns * rows > 1;
const textIn = ({ text }: Cell) => (placeholder.test(text) ? "" : text);
const isNoTitle = (row: Cell[]) => row.slice(1).some(({ text }) => text);

/** The first row below any title, and the second where the first has merged cells. */
export function headerOf({ rows }: Table): Cell[][] {
  const top = rows.findIndex(isNoTitle);
  return rows.slice(top, top + (rows[top]?.some(isMerged) ? 2 : 1));
}

/**
 * A page's first table under the header of the table that ended the page before, if it is the rest of that one: it has
 * no header of its own, and the same kinds of value in the same columns.
 */
export function continued(before: Table, table: Table): Table | undefined {
  const places = placesIn(before, table);
  if (!places || lastTotal.test(before.rows.at(-1)?.[0]?.text ?? "")) return undefined;
  const isNarrower = places.length < before.columns.length;
  if (isNarrower && table.rows.flat().some(isMerged)) return undefined;
  const rows = table.rows.map((row) =>
    isNarrower && row.length > 1 ? before.columns.map((_, at) => row[places.indexOf(at)] ?? { text: "" }) : row,
  );

  const header = headerOf(before);
  // In a row with a merged cell, a cell's place is not its column.
  const textsOf = (some: Cell[][]) =>
    some.filter((row) => row.length === before.columns.length).map((row) => row.map(textIn));
  const [earlier, later] = [textsOf(before.rows.filter((row) => !header.includes(row))), textsOf(rows)];
  const isAlike = (_: Range, at: number) => areAlike(columnOf(earlier, at), columnOf(later, at));
  const first = rows.find(isNoTitle) ?? [];
  if (
    !before.columns.every(isAlike) ||
    isHeaderRow(first, header, earlier, textsOf(rows.slice(rows.indexOf(first) + 1)))
  )
    return undefined;

  const marked = header.map((row) => row.map((cell) => ({ ...cell, isHeader: true })));
  return { ...before, rows: [...marked, ...rows] };
}

/** Which of the earlier table's columns each column is. Facing pages may have different margins. */
function placesIn(before: Table, { columns, isRuled }: Table): number[] | undefined {
  // Without rules, a column that is empty all down the page is not seen.
  if (isRuled !== before.isRuled || (isRuled && columns.length !== before.columns.length)) return undefined;
  const placesAt = (shift: number) =>
    columns.map(({ left, right }) =>
      before.columns.findIndex((other) => linesUp({ left: left + shift, right: right + shift }, other, isRuled)),
    );
  const margin = (before.columns[0]?.left ?? 0) - (columns[0]?.left ?? 0);
  return (columns.length === before.columns.length ? [0, margin] : [0])
    .map(placesAt)
    .find((places) => !places.includes(-1) && new Set(places).size === places.length);
}

/** Rules stand in the same places. Text is as wide as its longest line, so one column's lies mostly within the other's. */
function linesUp(a: Range, b: Range, isRuled: boolean): boolean {
  const widths = [a.right - a.left, b.right - b.left];
  return overlap(a, b) > (isRuled ? Math.max(...widths) - slack : Math.min(...widths) * 0.7);
}

const columnOf = (rows: string[][], at: number) => rows.flatMap((row) => row[at] || []);

/** What a cell holds, such as a date, words or a percentage. A year may be any number. */
function kindOf(text: string): string {
  const type = typeOf(text).replace("year", "number");
  return type === "number" && text.includes("%") ? "percentage" : type;
}

/** The kind that nearly all of a column's cells have, if there is one. */
function usualKind(cells: string[]): string | undefined {
  const kinds = cells.map(kindOf);
  return [...new Set(kinds)].find((one) => kinds.filter((kind) => kind === one).length >= kinds.length * 0.75);
}

function areAlike(earlier: string[], later: string[]): boolean {
  const usual = usualKind(earlier);
  return !usual || later.filter((text) => kindOf(text) === usual).length >= later.length / 4;
}

/** Whether the first row names the columns: by its type, by repeating the header, or by being unlike the values. */
function isHeaderRow(first: Cell[], header: Cell[][], earlier: string[][], below: string[][]): boolean {
  const isMarked =
    first.every(({ text, isHeader }) => isHeader || !/\d/.test(text)) &&
    first.some(({ text, isHeader }, at) => text && ((isHeader && at > 0) || text === header[0]?.[at]?.text));
  const texts = first.map(textIn);
  if (isMarked || texts.some((text, at) => text && columnOf(earlier, at).includes(text))) return isMarked;

  const holdsValues = (_: string, at: number) => (usualKind(columnOf(earlier, at)) ?? "label") !== "label";
  const looksLikeNames = headerEvidence(texts, [...below, ...earlier]) > 0;
  // Among words alone, a row in plain type is a value where the header was bold.
  if (!texts.some(holdsValues)) return looksLikeNames && !header.flat().some(({ isHeader }) => isHeader);
  const overValues = texts.filter(holdsValues).filter(Boolean);
  return overValues.length > 0 && (looksLikeNames || overValues.every((text) => kindOf(text) === "label"));
}
