import { isValue } from "../../structure/find-header.js";
import { overlap, type Range, type Row, type Span } from "./page.js";

/** The columns that a table's lines stand in, and the lines with each name widened over the columns that it heads. */
export function findColumns(lines: Row[]): { columns: Range[]; lines: Row[] } {
  const [top, names, ...body] = lines;
  const isAboveNames =
    top &&
    names &&
    body.length > 0 &&
    top.length < names.length - 1 &&
    !names.some(({ text }) => isValue(text) && !/^\d{4}$/.test(text));
  if (!isAboveNames) return { columns: withHeadersJoined(columnsOf(lines), lines), lines };
  const columns = withHeadersJoined(columnsOf(lines.slice(1)), lines.slice(1));
  const [first, ...others] = top;
  const widen = (span: Span) => ({ ...span, ...headedBy(span, top, columns) });
  const isPlaced = top.map(widen).every((span) => columns.some((column) => overlap(column, span) > 0));
  return isPlaced
    ? { columns, lines: [[widen(first), ...others.map(widen)], ...lines.slice(1)] }
    : { columns: columnsOf(lines), lines };
}

/** The widest run of columns that a name is centred over, of those that are nearer to it than to another. */
function headedBy(name: Span, names: Span[], columns: Range[]): Range | undefined {
  const distance = (a: Range, b: Range) => Math.abs(a.left + a.right - b.left - b.right) / 2;
  const near = columns
    .slice(1)
    .filter((column) => names.every((other) => distance(name, column) <= distance(other, column)));
  return near
    .flatMap(({ left }, index) => near.slice(index + 1).map(({ right }) => ({ left, right })))
    .filter((run) => distance(run, name) < name.size * 1.5)
    .sort((a, b) => b.right - b.left - (a.right - a.left))[0];
}

/** The fullest rows set the columns. A span that reaches into two of them is merged across, and moves neither. */
function columnsOf(lines: Row[]): Range[] {
  const columns: Range[] = [];
  for (const row of lines.toSorted((a, b) => b.length - a.length)) {
    for (const span of row) {
      const [column, second] = columns.filter((one) => overlap(one, span) > 0);
      if (!column) columns.push({ left: span.left, right: span.right });
      else if (!second)
        Object.assign(column, { left: Math.min(column.left, span.left), right: Math.max(column.right, span.right) });
    }
  }
  return columns.sort((a, b) => a.left - b.left);
}

/** A name set to the left of numbers set to the right makes two columns of one. So does a currency sign. */
function withHeadersJoined(columns: Range[], [first, ...body]: Row[]): Range[] {
  const textsIn = (column: Range, spans: Span[] = []) =>
    spans.filter((span) => overlap(column, span) > 0).map(({ text }) => text);
  const below = body.flat();
  const joined = [...columns];
  for (const column of columns) {
    const index = joined.indexOf(column);
    const texts = textsIn(column, below);
    const isSign = texts.length > 0 && texts.every((text) => /^\p{Sc}$/u.test(text));
    const [nearest] = [joined[index + 1], isSign ? undefined : joined[index - 1]]
      .flatMap((other) =>
        other && (isSign || (texts.length === 0 && textsIn(other, first).length === 0)) ? [other] : [],
      )
      .sort((a, b) => overlap(b, column) - overlap(a, column));
    if (!nearest) continue;
    Object.assign(nearest, { left: Math.min(nearest.left, column.left), right: Math.max(nearest.right, column.right) });
    joined.splice(index, 1);
  }
  return joined;
}
