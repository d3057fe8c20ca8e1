import { tickBox } from "../../document.js";
import type { Range, Rules, Span } from "./page.js";

export type Point = [number, number];

interface Box extends Range {
  top: number;
  bottom: number;
}

const thickestRule = 3;
const mostMarks = 500;
/** How many numbers follow each step of a path: move, line, curve, quadratic curve, close. */
const pathArguments = [2, 2, 6, 4, 0];

/** Picks from a page's paths those that carry meaning: the rules of tables, and tick boxes. */
export class Shapes {
  readonly rules: Rules = { across: [], down: [] };
  readonly #squares: Box[] = [];
  /** Small slanted strokes and dark spots, which tick a square that they lie in. */
  readonly #marks: Box[] = [];

  add(
    path: ArrayLike<number>,
    onPage: (x: number, y: number) => Point,
    isStroked: boolean,
    isFilledDark: boolean,
  ): void {
    const shapes: Point[][] = [];
    for (let at = 0; at < path.length; ) {
      const step = path[at] ?? 0;
      at += 1 + (pathArguments[step] ?? 0);
      const point = (step === 4 && shapes.at(-1)?.[0]) || onPage(path[at - 2] ?? 0, path[at - 1] ?? 0);
      if (step === 1 || step === 4) shapes.at(-1)?.push(point);
      else shapes.push([point]);
    }
    for (const points of shapes) {
      if (points.length < 2 || points.length > 10) continue;
      const box = boxOf(points);
      const [width, height] = [box.right - box.left, box.bottom - box.top];
      if (Math.min(width, height) > thickestRule && Math.max(width, height) < 17) {
        const isUpright =
          points.length > 4 &&
          points.every(
            ([x, y]) => (x - box.left < 0.5 || box.right - x < 0.5) && (y - box.top < 0.5 || box.bottom - y < 0.5),
          );
        if (isStroked && isUpright && Math.abs(width - height) < width * 0.25 && width > 5) this.#squares.push(box);
        if (isFilledDark || (isStroked && !isUpright)) this.#marks.push(box);
      } else if (!isStroked) this.#addRule(box);
      else for (let at = 1; at < points.length; at++) this.#addRule(boxOf(points.slice(at - 1, at + 1)));
    }
  }

  /** The words, and a tick box for each small square beside one. A cross or a tick typed into a square is part of it. */
  withTickBoxes(words: Span[]): Span[] {
    if (this.#squares.length === 0 || this.#squares.length + this.#marks.length > mostMarks) return words;
    const typed = new Set<Span>();
    const boxes = this.#squares.flatMap((square) => {
      const holds = (x: number, y: number) =>
        square.left < x && x < square.right && square.top < y && y < square.bottom;
      const inside = words.filter(({ left, right, baseline, size }) =>
        holds((left + right) / 2, baseline - size * 0.3),
      );
      const label = words.find(
        (word) =>
          !inside.includes(word) &&
          Math.abs(word.baseline - square.bottom) < 6 &&
          Math.max(word.left - square.right, square.left - word.right) < 25,
      );
      if (!label || inside.some(({ text }) => !/^[xX×✓✔✗✘■●]$/.test(text))) return [];
      for (const word of inside) typed.add(word);
      const isTicked =
        inside.length > 0 ||
        this.#marks.some((mark) => holds((mark.left + mark.right) / 2, (mark.top + mark.bottom) / 2));
      return { ...label, text: tickBox(isTicked), left: square.left + 1, right: square.right - 1, spaceEnd: undefined };
    });
    // Squares that are all filled are bullets, or the legend of a chart.
    const areBoxes = typed.size > 0 || boxes.some(({ text }) => text === tickBox(false));
    return areBoxes ? [...words.filter((word) => !typed.has(word)), ...boxes] : words;
  }

  #addRule({ left, right, top, bottom }: Box): void {
    const [isFlat, isNarrow] = [bottom - top <= thickestRule, right - left <= thickestRule];
    if (isFlat && !isNarrow) this.rules.across.push({ at: (top + bottom) / 2, from: left, to: right });
    if (isNarrow && !isFlat) this.rules.down.push({ at: (left + right) / 2, from: top, to: bottom });
  }
}

function boxOf(points: Point[]): Box {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}
