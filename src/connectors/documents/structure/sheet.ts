import type { Block, ReadContext } from "../document.js";
import { filledCells, headerDepth, headerEvidence, isFilled, isValue } from "./find-header.js";
import { tableBlocks } from "./table.js";

type Rows = string[][];

const isBlank = (row: string[]) => !row.some(isFilled);

/** A sheet or a CSV file, in which a blank row or a blank column may start another table. */
export function sheetBlocks(sheet: Rows, context: ReadContext): Block[] {
  return oneBelowAnother(sheet).flatMap((rows) => {
    const parts = sideBySide(rows);
    return (parts.length > 1 ? parts.flatMap(oneBelowAnother) : parts).flatMap((table) =>
      tableBlocks(table, context, "expected"),
    );
  });
}

function oneBelowAnother(sheet: Rows): Rows[] {
  const tables: Rows[] = [[]];
  for (const [index, row] of sheet.entries()) {
    const isAfterGap = index > 0 && isBlank(sheet[index - 1] ?? []) && !isBlank(row);
    if (isAfterGap && startsTable(sheet.slice(index, index + 8), tables.at(-1) ?? [])) tables.push([]);
    tables.at(-1)?.push(row);
  }
  return tables;
}

function startsTable(next: Rows, before: Rows): boolean {
  const gap = next.findIndex(isBlank);
  const [first = [], ...body] = next.slice(0, gap < 0 ? undefined : gap).filter((row) => filledCells(row) > 1);
  if (body.length === 0) return false;
  const depth = headerDepth([first, ...body]);
  // A row that goes on with the table above has values where that table has them, and no names over its own.
  const above = before.slice(-20).filter((row) => !isBlank(row));
  const own = headerEvidence(body[depth - 2] ?? first, body.slice(depth - 1));
  const replacesValues = first.some(
    (cell, column) =>
      isFilled(cell) &&
      [body, above].every((rows) => rows.slice(-3).some((row) => isValue(row[column] ?? ""))) &&
      !isValue(cell),
  );
  const isNamed = own > 0 || (own === 0 && replacesValues);
  return isNamed && headerEvidence(first, above) >= 0 && (above.length < 2 || !fitsBelow(first, above));
}

/** In a table of words alone, a row that repeats a value of its column is no header. */
function fitsBelow(row: string[], above: Rows): boolean {
  const [header = [], ...body] = above;
  return row.some(
    (cell, column) =>
      isFilled(cell) && cell !== header[column] && body.filter((other) => other[column] === cell).length > 1,
  );
}

/** Two tables with a blank column between them, as against one with a spacer, do not fill the same rows. */
function sideBySide(rows: Rows): Rows[] {
  const filled: boolean[] = [];
  for (const row of rows) for (const [column, cell] of row.entries()) filled[column] ||= isFilled(cell);
  for (let gap = filled.indexOf(true) + 2; gap < Math.min(filled.lastIndexOf(true) - 1, 200); gap++) {
    if (filled[gap] || !filled[gap - 1]) continue;
    const [left, right] = [rows.map((row) => row.slice(0, gap)), rows.map((row) => row.slice(gap))];
    const [ofLeft = [], ofRight = []] = [left, right].map((side) =>
      side.flatMap((row, at) => (filledCells(row) > 1 ? at : [])),
    );
    const hasHeader = (side: Rows, [top = 0, ...rest]: number[]) =>
      rest.length > 0 && headerEvidence(side[top] ?? [], side.slice(top + 1, top + 9)) > 0;
    const areUneven = ofLeft[0] !== ofRight[0] || ofLeft.at(-1) !== ofRight.at(-1);
    if (areUneven && hasHeader(left, ofLeft) && hasHeader(right, ofRight)) return [left, ...sideBySide(right)];
  }
  return [rows];
}
