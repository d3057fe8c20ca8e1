import type { Cell } from "../../structure/table.js";
import { overlap, type Table } from "./page.js";

const isMerged = ({ columns = 1, rows = 1 }: Cell) => columns * rows > 1;

/** The first row below any title, and the second where the first has merged cells. */
export function headerOf({ rows }: Table): Cell[][] {
  const top = rows.findIndex((row) => row.length > 1);
  return rows.slice(top, top + (rows[top]?.some(isMerged) ? 2 : 1));
}

/** The rest of a table, under the header that it had on the page before, if it stands in the same columns. */
export function continued(before: Table, { columns, rows }: Table): Table | undefined {
  const header = headerOf(before);
  const places = columns.map((column) => before.columns.findIndex((other) => overlap(column, other) > 0));
  const [first = []] = rows;
  const hasHeader =
    first.every(({ text, isHeader }) => isHeader || !/\d/.test(text)) &&
    first.some(({ text, isHeader }, at) => text && ((isHeader && at > 0) || text === header[0]?.[at]?.text));
  if (hasHeader || places.includes(-1) || new Set(places).size < places.length) return undefined;

  // Without rules, a column that is empty all down the page is not seen.
  const isNarrower = places.length < before.columns.length;
  if (isNarrower && rows.flat().some(isMerged)) return undefined;
  const widened = (row: Cell[]) =>
    isNarrower && row.length > 1 ? before.columns.map((_, at) => row[places.indexOf(at)] ?? { text: "" }) : row;
  const marked = header.map((row) => row.map((cell) => ({ ...cell, isHeader: true })));
  return { columns: before.columns, rows: [...marked, ...rows.map(widened)] };
}
