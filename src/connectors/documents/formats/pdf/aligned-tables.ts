import { isValue } from "../../structure/find-header.js";
import type { Cell } from "../../structure/table.js";
import { leading, leftOf, overlap, type Range, type Row, rightOf, type Span, type Table } from "./page.js";
import { textOf } from "./rows.js";
import { findColumns } from "./table-columns.js";

/** A row's spans by the column in which they start. */
type Placed = Map<number, { spans: Span[]; columns: number }>;

const widestLeading = 3.6;
const mostWrappedLines = 6;
const mostColumns = 60;
const clauseNumber = /^(\d*(\.\d+)+\.?|\(?(\d+|[a-z]|[ivx]+)[.)])$/i;

/** The table without rules that starts at a row, if its text stands in columns, and how many rows it takes. */
export function alignedTableAt(rows: Row[], start: number): { table: Table; length: number } | undefined {
  const candidates = candidateRows(rows, start);
  const several = candidates.filter((row) => row.length > 1);
  if (several.length < 2 || areJustified(several)) return undefined;
  const { columns, lines } = findColumns(candidates);
  if (columns.length < 2 || columns.length > mostColumns) return undefined;
  const isClause = ([label, text]: Row) => clauseNumber.test(label.text) && !isValue(text?.text ?? "");
  if (several.every((row) => row.length === 2 && isClause(row))) return undefined;
  const placed = lines.map((row) => place(row, columns));
  // The wide spaces of justified lines do not line up.
  const fitting = placed.filter((cells) => cells.size > 1 && [...cells.values()].every((cell) => cell.columns === 1));
  const shared = columns.filter((_, column) => placed.filter((cells) => cells.has(column)).length > 1);
  if (fitting.length < Math.min(several.length / 2, 3) || shared.length < Math.max(2, columns.length / 2))
    return undefined;
  if (fitting.length < 2 && !several.flat().some(({ text }) => isValue(text))) return undefined;
  return { table: { columns, rows: cellRows(lines, placed, columns.length), isRuled: false }, length: lines.length };
}

/** Lines of a narrow column, whose few words are spread from edge to edge. */
function areJustified(rows: Row[]): boolean {
  const [left, right, spans] = [leftOf(rows.flat()), rightOf(rows.flat()), rows.flat()];
  const areFlush = rows.every((row) => row[0].left < left + row[0].size * 2 && rightOf(row) > right - 1.5);
  return (
    areFlush &&
    spans.filter(({ text }) => startsSmall(text)).length >= spans.length / 2 &&
    !spans.some(({ text }) => isValue(text))
  );
}

function candidateRows(rows: Row[], start: number): Row[] {
  const lines: Row[] = [];
  let [model, sure] = [rows[start], 0];
  for (let row = model; row && model && model.length > 1 && !row[0].table; row = rows[start + lines.length]) {
    const [last, [span]] = [lines.at(-1), row];
    const gap = last ? leading(last, row) : 0;
    const crossed = model.filter((cell) => overlap(cell, span) > 0).length;
    const isOther = row.length > 1 && gap > 2.2 && lines.length > 1 && !linesUp(row, model);
    if (gap > widestLeading || isOther || lines.length - sure > mostWrappedLines) break;
    if (
      row.length === 1 &&
      ((crossed > 1 && span.left < model[0].right) || span.size > model[0].size * 1.15 || gap > 2.6)
    )
      break;
    lines.push(row);
    // A line of one cell ends the table only as the rest of a cell above it.
    const isRest = gap < 1.5 && sure === lines.length - 1 && (span.left > model[0].right || /^\p{Ll}/u.test(span.text));
    if (row.length > 1 || isRest) sure = lines.length;
    if (row.length >= model.length) model = row;
  }
  return lines.slice(0, sure);
}

function linesUp(row: Row, model: Row): boolean {
  const hits = (one: Row, other: Row) => one.map((span) => other.filter((cell) => overlap(cell, span) > 0).length);
  const [own, others] = [hits(row, model), hits(model, row)];
  return [...own, ...others].every((count) => count < 2) && own.filter(Boolean).length > row.length / 2;
}

function place(row: Row, columns: Range[]): Placed {
  const placed: Placed = new Map();
  for (const span of row) {
    const first = Math.max(
      columns.findIndex((column) => overlap(column, span) > 0),
      0,
    );
    const last = columns.findLastIndex((column) => overlap(column, span) > 0);
    const [start, cell] = [...placed].find(([at, { columns }]) => first < at + columns) ?? [
      first,
      { spans: [], columns: 1 },
    ];
    placed.set(start, { spans: [...cell.spans, span], columns: Math.max(cell.columns, last - start + 1) });
  }
  return placed;
}

/** The lines as rows of cells. A line that only carries on the cells above it is joined to them. */
function cellRows(lines: Row[], placed: Placed[], width: number): Cell[][] {
  const gaps = lines.map((line, index) => leading(lines[index - 1] ?? line, line));
  const rows: Map<number, Cell>[] = [];
  for (const [index, line] of placed.entries()) {
    const cells = new Map<number, Cell>();
    for (const [column, { spans, columns }] of line) {
      cells.set(column, { text: textOf(spans), columns, isHeader: spans.every(({ isBold }) => isBold) });
    }
    const [above, gap = 0] = [rows.at(-1), gaps[index]];
    const isTighter = gaps.filter((other) => other > gap * 1.2).length >= Math.max(1, (lines.length - 1) / 5);
    if (!above || gap > 1.6 || !carriesOn(above, cells, isTighter)) rows.push(cells);
    else {
      for (const [column, cell] of cells) {
        const upper = above.get(column);
        above.set(column, upper ? { ...upper, text: `${upper.text}\n${cell.text}` } : cell);
      }
    }
  }
  return rows.map((cells, index) => {
    const row: Cell[] = [];
    for (let column = 0; column < width; column += row.at(-1)?.columns ?? 1)
      row.push(cells.get(column) ?? { text: "" });
    // A lone cell at the left, or one that runs across columns below the header, is a title or a remark.
    const [[column, lone] = []] = cells;
    return lone && cells.size === 1 && (column === 0 || (index > 0 && (lone.columns ?? 1) > 1))
      ? [{ text: lone.text }]
      : row;
  });
}

const startsSmall = (text: string) => /^[\p{Ll}(]/u.test(text);

function carriesOn(above: Map<number, Cell>, cells: Map<number, Cell>, isTighter: boolean): boolean {
  const covering = (row: Map<number, Cell>, column: number) =>
    [...row].find(([at, { columns = 1 }]) => at <= column && column < at + columns);
  const clashes = (one: Map<number, Cell>, other: Map<number, Cell>) =>
    [...one].some(([column, { text, columns }]) => {
      const [at, cell] = covering(other, column) ?? [];
      return cell && (at !== column || cell.columns !== columns || (one === cells && isValue(text)));
    });
  const isRemark =
    cells.size === 1 && !cells.has(0) && [...cells].every(([column, { text }]) => above.has(column) && !isValue(text));
  if (isRemark && (isTighter || [...cells.values()].every(({ text }) => startsSmall(text)))) return true;
  if (clashes(cells, above) || clashes(above, cells)) return false;
  const texts = [...cells.values()].map(({ text }) => text);
  const goesOn =
    texts.every(startsSmall) && ![...above.values()].every(({ text }) => startsSmall(text) || isValue(text));
  const hasNewValues = texts.some(isValue) && cells.has(0) && above.has(0) && !startsSmall(cells.get(0)?.text ?? "");
  return cells.size === above.size && cells.has(0)
    ? isTighter && texts.some(startsSmall) && !texts.some(isValue)
    : !hasNewValues && (goesOn || isTighter);
}
