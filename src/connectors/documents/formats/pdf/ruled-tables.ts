import { isValue } from "../../structure/find-header.js";
import type { Cell } from "../../structure/table.js";
import { groupsOf, type Row, type Rule, type Rules, type Span } from "./page.js";
import { rowsOf, spansOf, textOf } from "./rows.js";

/** A cell's place in the grid, counted in rows and columns. */
interface Area {
  row: number;
  column: number;
  rows: number;
  columns: number;
  words: Span[];
}

const slack = 2.5;
/** More than this is a drawing. */
const mostRules = 600;
const mostCells = 10_000;
const mostLinesInACell = 25;

/** The page's words, with those inside each grid of rules replaced by one span that holds the table. */
export function withRuledTables(words: Span[], rules: Rules): Span[] {
  const [across, down] = [joined(rules.across), joined(rules.down)];
  if (across.length + down.length > mostRules) return words;
  return gridsOf(across, down).reduce(withTable, words);
}

function joined(rules: Rule[]): Rule[] {
  const lines = groupsOf(
    rules.toSorted((a, b) => a.at - b.at),
    (_, rule, first) => rule.at - first.at > slack,
  );
  return lines.flatMap((line) => {
    const { at } = line[0];
    const whole: Rule[] = [];
    for (const { from, to } of line.sort((a, b) => a.from - b.from)) {
      const last = whole.at(-1);
      if (last && from <= last.to + slack * 1.5) last.to = Math.max(last.to, to);
      else whole.push({ at, from, to });
    }
    return whole;
  });
}

const covers = (rule: Rule, place: number) => rule.from - slack <= place && place <= rule.to + slack;

/** The sets of rules that touch one another. */
function gridsOf(across: Rule[], down: Rule[]): Rules[] {
  let grids: Rules[] = [];
  for (const rule of down) {
    const crossed = across.filter((other) => covers(rule, other.at) && covers(other, rule.at));
    const touched = grids.filter((grid) => grid.across.some((other) => crossed.includes(other)));
    const grid = {
      across: [...new Set([...crossed, ...touched.flatMap((one) => one.across)])],
      down: [rule, ...touched.flatMap((one) => one.down)],
    };
    grids = [...grids.filter((one) => !touched.includes(one)), grid];
  }
  return grids.filter((grid) => grid.across.length > 1);
}

/** Where the rules stand, and where those that cross them end, since a table may have no frame. */
function edgesOf(rules: Rule[], crossing: Rule[]): number[] {
  const ends = [Math.min(...crossing.map(({ from }) => from)), Math.max(...crossing.map(({ to }) => to))];
  const places = [...rules.map(({ at }) => at), ...ends].sort((a, b) => a - b);
  return groupsOf(places, (before, place) => place - before > slack * 1.5).map(([first]) => first);
}

function withTable(words: Span[], grid: Rules): Span[] {
  const [xs, ys] = [edgesOf(grid.down, grid.across), edgesOf(grid.across, grid.down)];
  if (xs.length < 3 || ys.length < 3 || xs.length * ys.length > mostCells) return words;
  const places = areasOf(grid, xs, ys);
  const outside = words.filter((word) => {
    const [x, y] = [(word.left + word.right) / 2, word.baseline - word.size * 0.3];
    const area = places[ys.findIndex((edge) => edge > y) - 1]?.[xs.findIndex((edge) => edge > x) - 1];
    return word.table || !area?.words.push(word);
  });
  const areas = [...new Set(places.flat())];
  const lines = new Map(areas.map((area) => [area, rowsOf(spansOf(area.words))]));
  const filled = [...lines.values()].filter((rows) => rows.length > 0);
  const holdsColumns = (rows: Row[]) =>
    rows.some((row) => row.length > 1 && row.filter(({ text }) => isValue(text)).length > 1);
  const isTable =
    filled.length >= Math.max(3, areas.length / 8) &&
    filled.every((rows) => rows.length <= mostLinesInACell || rows.every((row) => textOf(row).length < 30)) &&
    filled.every((rows) => rows.filter((row) => row.length > 1 && isWideApart(row)).length < 3) &&
    filled.filter(holdsColumns).length < Math.max(2, filled.length / 10);
  const first = filled[0]?.[0]?.[0];
  if (!isTable || !first) return words;

  const rows = places.flatMap((covering, row) => {
    const own = [...new Set(covering)].filter((area) => area.row === row);
    return cellRows(
      own,
      own.map((area) => lines.get(area) ?? []),
    );
  });
  const columns = xs.slice(1).map((right, index) => ({ left: xs[index] ?? 0, right }));
  const frame = { left: xs[0] ?? 0, right: xs.at(-1) ?? 0, baseline: (ys[0] ?? 0) + first.size };
  return [
    ...outside,
    { ...first, ...frame, text: "", table: { columns, rows, isRuled: true, bottom: ys.at(-1) ?? 0 } },
  ];
}

const isWideApart = (row: Row) =>
  row.some((span, at) => span.left - (row[at - 1]?.right ?? span.left) > span.size * 2.5);

/** The cell at each place of the grid. Where a rule is missing, the places on its two sides are one cell. */
function areasOf({ across, down }: Rules, xs: number[], ys: number[]): Area[][] {
  const middle = (edges: number[], index: number) => ((edges[index] ?? 0) + (edges[index + 1] ?? 0)) / 2;
  const rulesAt = (rules: Rule[], edges: number[]) =>
    edges.map((edge) => rules.filter(({ at }) => Math.abs(at - edge) <= slack * 2));
  const [sides, floors] = [rulesAt(down, xs), rulesAt(across, ys)];
  const isRuled = (rules: Rule[] | undefined, place: number) =>
    rules?.some(({ from, to }) => from < place && place < to);
  const places: Area[][] = ys.slice(1).map(() => []);
  for (const [row, areas] of places.entries()) {
    for (let column = 0; column < xs.length - 1; column++) {
      if (areas[column]) continue;
      const area = { row, column, rows: 1, columns: 1, words: [] };
      const isOpenAt = (next: number) => next < xs.length - 1 && !areas[next] && !isRuled(sides[next], middle(ys, row));
      while (isOpenAt(column + area.columns)) area.columns++;
      while (row + area.rows < places.length && !isRuled(floors[row + area.rows], middle(xs, column))) area.rows++;
      for (const covered of places.slice(row, row + area.rows)) {
        for (let at = column; at < column + area.columns; at++) covered[at] = area;
      }
    }
  }
  return places;
}

/** One row of cells, or several where the rules leave rows of values with no line between them. */
function cellRows(areas: Area[], lines: Row[][]): Cell[][] {
  const cellOf = (rows: Row[], area: Area | undefined): Cell => ({
    text: rows.map(textOf).join("\n"),
    columns: area?.columns,
    rows: area?.rows,
    isHeader: rows.length > 0 && rows.flat().every(({ isBold }) => isBold),
  });
  const stacks = lines.filter((rows) => rows.length > 1);
  const isOfValues = (rows: Row[]) => rows.filter((row) => isValue(textOf(row))).length > Math.max(1, rows.length / 2);
  const isOfCodes = (rows: Row[]) => rows.length > 2 && rows.every((row) => /^[^\p{Ll}]{1,8}$/u.test(textOf(row)));
  const isStacked =
    stacks.length > Math.max(1, lines.length / 2) && stacks.some((rows) => isOfValues(rows) || isOfCodes(rows));
  if (!isStacked || areas.some(({ rows }) => rows > 1)) return [lines.map((rows, index) => cellOf(rows, areas[index]))];

  const inLine = (line: Row, rows: Row[]) =>
    rows.filter(([span]) => Math.abs(span.baseline - line[0].baseline) <= span.size * 0.4);
  const all = rowsOf(stacks.flat(2));
  // A cell's only line, where it is level with no row, stands in the middle of them all.
  const isShared = lines.map((rows) => all.every((line) => inLine(line, rows).length === 0));
  return all.map((line) =>
    lines.map((rows, index) => cellOf(isShared[index] ? rows : inLine(line, rows), areas[index])),
  );
}
