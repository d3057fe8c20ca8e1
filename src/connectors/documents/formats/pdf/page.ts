import type { Cell } from "../../structure/table.js";

/** Text on one baseline: a word, or words with no wide gap between them. In points, from the page's top left corner. */
export interface Span {
  /** In the order in which it is seen, from left to right. */
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  isBold: boolean;
  /** When it was drawn, counted in words. */
  order: number;
  /** Where the space that follows it ends, if one was drawn. */
  spaceEnd?: number;
  /** A ruled table takes its place on the page as a span with no text. */
  table?: Table & { bottom: number };
}

export interface PageText {
  spans: Span[];
  height: number;
  /** What is read apart from the page's text: the first of each running head, turned text, and notes. */
  asides: string[];
}

export interface Range {
  left: number;
  right: number;
}

export interface Table {
  columns: Range[];
  rows: Cell[][];
  isRuled: boolean;
}

/** A straight line: across the page at the height `at`, or down it at the distance `at` from the left. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

export interface Rules {
  across: Rule[];
  down: Rule[];
}

/** The spans that share a baseline, from left to right. */
export type Row = [Span, ...Span[]];

export const leftOf = (ranges: Range[]) => ranges.reduce((least, { left }) => Math.min(least, left), Infinity);
export const rightOf = (ranges: Range[]) => ranges.reduce((most, { right }) => Math.max(most, right), -Infinity);
export const overlap = (a: Range, b: Range) => Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** The distance between two rows' baselines, in units of the smaller type. */
export const leading = ([upper]: Row, [lower]: Row) =>
  (lower.baseline - upper.baseline) / Math.min(upper.size, lower.size);

/** Cuts a list wherever `isApart` says so of two neighbours. */
export function groupsOf<Item>(
  items: Item[],
  isApart: (before: Item, item: Item, first: Item) => boolean,
): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = [];
  for (const item of items) {
    const group = groups.at(-1);
    if (group && !isApart(group.at(-1) ?? group[0], item, group[0])) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
