import type { Block } from "../document.js";

const mostTitleRows = 20;
const sampleRows = 200;

/**
 * Rows of cells as blocks, each cell named by its column. Without `hasHeader` the header is looked for, and the rows
 * above it become paragraphs.
 */
export function tableBlocks(table: string[][], count: (size: number) => void, hasHeader = false): Block[] {
  const rows = table.filter((row) => row.some(isFilled));
  const headerAt = hasHeader ? 0 : findHeader(rows);
  const header = rows[headerAt]?.map((name) => name.replace(/\s+/g, " ").trim());
  if (!header || headerAt === rows.length - 1) return rows.map(asParagraph);

  const body = rows.slice(headerAt + 1).map((row): Block => {
    const cells = row.flatMap((cell, column) => {
      if (!isFilled(cell)) return [];
      const text = header[column] ? `${header[column]}: ${cell.trim()}` : cell.trim();
      count(text.length);
      return [text];
    });
    return { kind: "row", text: cells.join(" | ") };
  });
  return rows.slice(0, headerAt).map(asParagraph).concat(body);
}

export function unnamedRow(row: string[]): string {
  return row
    .filter(isFilled)
    .map((cell) => cell.trim())
    .join(" | ");
}

/** The first row that is as wide and as full as most are. A corner cell may be blank. */
function findHeader(rows: string[][]): number {
  const sample = rows.slice(0, sampleRows);
  const several = sample.filter((row) => filledCells(row) > 1);
  if (several.length < 2) return 0;
  const width = commonest(several.map(filledWidth));
  const least = Math.max(2, commonest(several.map(filledCells)) - 1);
  const found = sample
    .slice(0, mostTitleRows)
    .findIndex((row) => filledWidth(row) >= width && filledCells(row) >= least);
  return Math.max(found, 0);
}

/** The larger one wins a tie. */
export function commonest(numbers: number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || b - a)[0]?.[0] ?? 0;
}

const isFilled = (cell: string) => /\S/.test(cell);
const filledCells = (row: string[]) => row.filter(isFilled).length;
const filledWidth = (row: string[]) => row.findLastIndex(isFilled) + 1;
const asParagraph = (row: string[]): Block => ({ kind: "paragraph", text: unnamedRow(row) });
