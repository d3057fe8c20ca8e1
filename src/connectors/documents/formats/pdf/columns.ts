import { groupsOf, leading, leftOf, type Row, rightOf, type Span } from "./page.js";
import { isMostlyRightToLeft } from "./right-to-left.js";
import { rowsOf, textOf } from "./rows.js";

const deepest = 12;
const mostGutters = 12;

/** Cuts a page into the parts that are read one after another, each of them from the top down. */
export function flowsOf(spans: Span[], depth = 0): Row[][] {
  const rows = rowsOf(spans);
  const best = (depth < deepest ? guttersOf(spans) : [])
    .flatMap((gutter) => stretchesBeside(gutter, rows).map((stretch) => ({ gutter, stretch })))
    .sort((a, b) => b.stretch.length - a.stretch.length)
    .find(({ gutter, stretch }) => areColumns(stretch, gutter));
  if (!best) return rows.length > 0 ? [rows] : [];

  const start = rows.findIndex((row) => best.stretch.includes(row));
  const sides = sidesOf(best.stretch, best.gutter);
  if (isMostlyRightToLeft(spans.map(({ text }) => text).join(""))) sides.reverse();
  const parts = [rows.slice(0, start).flat(), ...sides, rows.slice(start + best.stretch.length).flat()];
  return parts.flatMap((part) => flowsOf(part, depth + 1));
}

/** The places just left of where several lines start, or just right of where several end. */
function guttersOf(spans: Span[]): number[] {
  const [first, last] = [leftOf(spans), rightOf(spans)];
  const long = spans.filter(({ left, right, size }) => right - left > size * 5);
  const edges = [...long.map(({ left }) => left - 3), ...long.map(({ right }) => right + 3)].sort((a, b) => a - b);
  return groupsOf(edges, (_, edge, start) => edge - start > 1.5)
    .filter((group) => group.length > 1 && group[0] > first + 30 && group[0] < last - 30)
    .sort((a, b) => b.length - a.length)
    .slice(0, mostGutters)
    .map(([edge]) => edge);
}

function sidesOf(rows: Row[], gutter: number): [Span[], Span[]] {
  const spans = rows.flat();
  return [spans.filter(({ left }) => left < gutter), spans.filter(({ left }) => left >= gutter)];
}

/** The runs of rows that leave the gutter free, without a table or a heading that stands apart at either end. */
function stretchesBeside(gutter: number, rows: Row[]): Row[][] {
  const crosses = (row: Row) => row.some(({ left, right }) => left < gutter && right > gutter);
  return groupsOf(rows, (before, row) => crosses(before) || crosses(row))
    .filter((stretch) => stretch.length > 1)
    .map((stretch) => {
      const bands = groupsOf(stretch, (before, row) => leading(before, row) > 2.2);
      if (bands.length === 1) return stretch;
      const [, wholeRight] = sidesOf(stretch, gutter);
      const belongs = (band: Row[], index: number) => {
        const [left, right] = sidesOf(band, gutter);
        if (right.length === 0) return isDrawnBefore(left, wholeRight) && index > 0;
        if (left.length === 0) return index > 0 || isDrawnBefore(sidesOf(stretch, gutter)[0], right);
        return (
          (band.length > 1 && isDrawnBefore(left, right)) ||
          areColumns(band, gutter) ||
          (isDrawnBefore(left, wholeRight) && index > 0)
        );
      };
      const kept = bands.map(belongs);
      return bands.slice(Math.max(kept.indexOf(true), 0), kept.lastIndexOf(true) + 1 || undefined).flat();
    });
}

function isDrawnBefore(first: Span[], second: Span[]): boolean {
  const start = second.map(({ order }) => order).sort((a, b) => a - b)[Math.floor(second.length / 10)] ?? 0;
  return first.filter(({ order }) => order < start).length >= first.length * 0.9;
}

/**
 * Columns of text, or those of a table? A table is drawn row by row, its rows line up, and its cells are short or start
 * together. Prose fills its lines and runs on from one to the next.
 */
function areColumns(rows: Row[], gutter: number): boolean {
  const [left, right] = sidesOf(rows, gutter);
  const [leftRows, rightRows] = [rowsOf(left), rowsOf(right)];
  const fewer = Math.min(leftRows.length, rightRows.length);
  if (fewer === 0) return false;
  const [leftProse, rightProse] = [proseShare(leftRows, -1), proseShare(rightRows, 0)];
  const paired = leftRows.length + rightRows.length - rows.length;
  if (isDrawnBefore(left, right) || isDrawnBefore(right, left)) {
    const isLabelled = paired === fewer && Math.min(leftProse, rightProse) === 0 && rows.length < 8;
    return !isLabelled && (Math.max(leftProse, rightProse) > 0.3 || (fewer > 2 && paired < fewer / 2));
  }
  return Math.min(leftProse, rightProse) >= 0.4 && !startTogether(leftRows, rightRows);
}

/** The share of the lines next to the gutter that are full, and that the next line carries on. */
function proseShare(rows: Row[], nearest: 0 | -1): number {
  const lines = rows.map((row) => row.at(nearest) ?? row[0]);
  const widths = lines.map(({ left, right }) => right - left).sort((a, b) => a - b);
  const full = (widths[Math.floor(widths.length * 0.8)] ?? 0) * 0.72;
  const runsOn = lines.filter((line, index) => {
    const next = lines[index + 1];
    const isFull =
      line.right - line.left >= Math.max(full, line.size * 7) && /\S \S+ \S|[^\0-\u2e7f]{7}/.test(line.text);
    return isFull && next && next.baseline - line.baseline < line.size * 2.1 && carriesOn(line, next);
  });
  return runsOn.length / Math.max(lines.length - 1, 1);
}

function carriesOn(line: Span, next: Span): boolean {
  return /^[^\p{Lu}\p{N}\p{Sc}•]/u.test(textOf([next])) || /(,|-| \p{Ll}{1,3})$/u.test(line.text);
}

/** Whether every new paragraph on one side starts level with one on the other, as the cells of a row do. */
function startTogether(left: Row[], right: Row[]): boolean {
  const startsOf = (rows: Row[]) =>
    groupsOf(rows, (before, row) => leading(before, row) > 1.7).map(([[first]]) => first.baseline);
  const [one, other] = [startsOf(left), startsOf(right)];
  const isUneven = left.length !== right.length || one.length > 2;
  return (
    one.length > 1 &&
    isUneven &&
    one.length === other.length &&
    one.every((at, index) => Math.abs(at - (other[index] ?? 0)) < 2)
  );
}
