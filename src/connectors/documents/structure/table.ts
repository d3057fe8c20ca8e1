import { type Block, paragraph, type ReadContext } from "../document.js";
import {
  countHeaderRows,
  countTitleRows,
  filledCells,
  filledWidth,
  headerDepth,
  headerEvidence,
  isFilled,
  withGroupNames,
} from "./find-header.js";

export interface Cell {
  text: string;
  columns?: number;
  rows?: number;
  /** The file marks it as a header, or sets it in bold. */
  isHeader?: boolean;
}

/** How many rows name the columns. With "expected" and "possible" they are looked for, below any title. */
export type Header = number | "expected" | "possible";

const widestSpan = 1000;
const longestFirstRow = 200;

/** A table whose cells may be merged. A merged cell's text belongs to every place that it covers. */
export function mergedTableBlocks(table: Cell[][], context: ReadContext): Block[] {
  const grid: string[][] = table.map(() => []);
  for (const [top, cells] of table.entries()) {
    let left = 0;
    for (const { text, columns = 1, rows = 1 } of cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const right = left + Math.min(columns, widestSpan);
      for (const row of grid.slice(top, top + rows)) {
        context.count(right - left);
        for (let column = left; column < right; column++) row[column] = text;
      }
      left = right;
    }
  }
  // A cell that has a row to itself is a title or a note, and no column's value.
  const rows = grid.map((row, at) => (table[at]?.length === 1 && new Set(row).size === 1 ? row.slice(0, 1) : row));
  const isMarked = (cells: Cell[]) => cells.every(({ text, isHeader }) => isHeader || !isFilled(text));
  const wide = table.filter((_, at) => filledCells(rows[at] ?? []) > 0 && (rows[at]?.length ?? 0) > 1);
  const marked = wide.findIndex((cells) => !isMarked(cells));
  const hasSideLabels =
    marked === 0 && wide.every((cells) => cells[0]?.isHeader) && rows.every((row) => row.length < 3);
  return tableBlocks(rows, context, marked > 0 ? marked : hasSideLabels ? 0 : "possible");
}

/** Rows of cells as blocks. Each cell is named by its column, or keeps its place where the columns have no names. */
export function tableBlocks(table: string[][], context: ReadContext, header: Header): Block[] {
  const all = withoutEmptyColumns(
    table.filter((row) => row.some(isFilled)),
    context,
  );
  const titles =
    typeof header === "number"
      ? Math.max(
          all.findIndex((row) => row.length > 1),
          0,
        )
      : countTitleRows(all);
  const grouped = withGroupNames(all[titles - 1] ?? [], all[titles] ?? []);
  const rows = grouped ? [grouped, ...all.slice(titles + 1)] : all.slice(titles);
  const depth =
    typeof header === "number"
      ? header && Math.max(header, headerDepth(rows))
      : countHeaderRows(rows, header === "expected");
  const blocks = all.slice(0, grouped ? titles - 1 : titles).map((row) => paragraph(placedRow(row)));
  if (depth > 0 && depth < rows.length)
    return blocks.concat(namedRows(rows.slice(0, depth), rows.slice(depth), context));

  const texts = rows.map(placedRow);
  for (const text of texts) context.count(text.length);
  const [first = ""] = texts;
  const mayName = header !== 0 && first.length <= longestFirstRow && first.includes(" | ");
  const lead = mayName && headerEvidence(rows[0] ?? [], rows.slice(1, 200)) >= 0 ? { firstRow: first } : {};
  return blocks.concat(texts.map((text) => ({ kind: "row", text, ...lead })));
}

function namedRows(header: string[][], body: string[][], { count }: ReadContext): Block[] {
  const width = header.reduce((most, row) => Math.max(most, row.length), 0);
  const names = Array.from({ length: width }, (_, column) =>
    [...new Set(header.map((row) => oneLine(row[column] ?? "").replace(/:$/, "")))].join(" ").trim(),
  );
  const uses = new Map<string, number>();
  for (const name of names) uses.set(name, (uses.get(name) ?? 0) + 1);
  const used = new Set<number>();

  const blocks = body.map((row): Block => {
    if (row.length === 1 && width > 1) return paragraph(row.join(""));
    const cells = row.slice(0, filledWidth(row)).flatMap((cell, column) => {
      const name = names[column] ?? "";
      if (isFilled(cell)) used.add(column);
      // An empty cell is left out, unless only its place tells the columns after it apart.
      if (!isFilled(cell) && (name ? uses.get(name) === 1 : column === 0)) return [];
      if (name && name === names[column - 1] && cell === row[column - 1]) return [];
      const text = name ? `${name}: ${cell.trim()}`.trimEnd() : cell.trim();
      count(text.length + 1);
      return [text];
    });
    return { kind: "row", text: cells.join(" | ") };
  });
  // The name of an empty column would otherwise be lost.
  const hasUnused = names.some((name, column) => name && !used.has(column));
  return hasUnused ? [paragraph(`Columns: ${placedRow(names)}`), ...blocks] : blocks;
}

function withoutEmptyColumns(rows: string[][], { count }: ReadContext): string[][] {
  const filled = new Set<number>();
  for (const row of rows) for (const [column, cell] of row.entries()) if (isFilled(cell)) filled.add(column);
  const columns = [...filled].sort((a, b) => a - b);
  return rows.map((row) => {
    count(row.length);
    return columns.filter((column) => column < row.length).map((column) => row[column] ?? "");
  });
}

function placedRow(row: string[]): string {
  return row.slice(0, filledWidth(row)).map(oneLine).join(" | ").trim();
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
