import { type Font, fontOf, type Glyph, WordCollector } from "./glyphs.js";
import { type Point, Shapes } from "./shapes.js";

export type Matrix = [number, number, number, number, number, number];

interface State extends Record<"fontSize" | "charSpacing" | "wordSpacing" | "scale" | "leading" | "rise", number> {
  matrix: Matrix;
  font: Font;
  fill: string;
}

const setBy = {
  setCharSpacing: "charSpacing",
  setWordSpacing: "wordSpacing",
  setHScale: "scale",
  setLeading: "leading",
  setTextRise: "rise",
} as const;
const identity: Matrix = [1, 0, 0, 1, 0, 0];

function multiply([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + l];
}

export const pointOn = ([a, b, c, d, e, f]: Matrix, x: number, y: number): Point => [
  a * x + c * y + e,
  b * x + d * y + f,
];

/**
 * Follows a page's drawing operations, which have PDF.js's names, to learn where its words and rules are. PDF.js's own
 * text extraction costs as much, and gives no rules, no bold type, and Arabic ligatures backwards.
 */
export class Drawing {
  readonly text = new WordCollector();
  readonly shapes = new Shapes();
  /** In square points. */
  largestPicture = 0;
  #state: State;
  readonly #saved: State[] = [];
  #lineMatrix = identity;
  /** How far the text has advanced from the start of its line. */
  #advance = 0;
  #isUnusedTransform = false;

  constructor(
    matrix: Matrix,
    private readonly fonts: Map<string, Font>,
  ) {
    this.#state = {
      matrix,
      font: fontOf({}),
      fill: "#000000",
      fontSize: 0,
      charSpacing: 0,
      wordSpacing: 0,
      scale: 100,
      leading: 0,
      rise: 0,
    };
  }

  /** The casts give each operation's arguments the types that PDF.js documents for them. */
  follow(name: string | undefined, args: unknown[]): void {
    const state = this.#state;
    const first = (args[0] ?? 0) as number;
    const second = (args[1] ?? 0) as number;
    switch (name) {
      case "save":
      case "paintFormXObjectBegin":
        this.#saved.push({ ...state });
        if (args[0]) state.matrix = multiply(args[0] as Matrix, state.matrix);
        this.#isUnusedTransform = false;
        break;
      case "restore":
      case "paintFormXObjectEnd": {
        // Pictures are not decoded, so all that is left of one is the transform that placed it.
        const [a, b, c, d] = state.matrix;
        if (this.#isUnusedTransform) this.largestPicture = Math.max(this.largestPicture, Math.abs(a * d - b * c));
        this.#isUnusedTransform = false;
        this.#state = this.#saved.pop() ?? state;
        break;
      }
      case "transform":
        state.matrix = multiply(args as Matrix, state.matrix);
        this.#isUnusedTransform = true;
        break;
      case "setFillRGBColor":
        state.fill = String(args[0]);
        break;
      case "shadingFill":
      case "paintSolidColorImageMask":
        this.#isUnusedTransform = false;
        break;
      case "setGState":
        for (const [key, value] of args[0] as [string, [string, number]][]) if (key === "Font") this.#setFont(...value);
        break;
      case "setFont":
        this.#setFont(args[0] as string, second);
        break;
      case "setCharSpacing":
      case "setWordSpacing":
      case "setHScale":
      case "setLeading":
      case "setTextRise":
        state[setBy[name]] = first;
        break;
      case "beginText":
      case "setTextMatrix":
        this.#startLine((args[0] as Matrix | undefined) ?? identity);
        break;
      case "moveText":
      case "setLeadingMoveText":
      case "nextLine":
        if (name === "setLeadingMoveText") state.leading = -second;
        this.#startLine(multiply([1, 0, 0, 1, first, name === "nextLine" ? -state.leading : second], this.#lineMatrix));
        break;
      case "showText":
        this.#show(args[0] as (Glyph | number)[]);
        this.#isUnusedTransform = false;
        break;
    }
  }

  /** Strokes or fills a path, as the operation's name says. */
  paint(how: string, args: unknown[]): void {
    const { matrix, fill } = this.#state;
    const [path] = args[1] as (Float32Array | null)[];
    const isDark = /fill/i.test(how) && !/^#[c-f].[c-f].[c-f]/.test(fill);
    if (path && how !== "endPath") this.shapes.add(path, (x, y) => pointOn(matrix, x, y), /stroke/i.test(how), isDark);
    this.#isUnusedTransform = false;
  }

  #setFont(name: string, size: number): void {
    this.#state.font = this.fonts.get(name) ?? fontOf({});
    this.#state.fontSize = size;
  }

  #startLine(matrix: Matrix): void {
    this.#lineMatrix = matrix;
    this.#advance = 0;
  }

  #show(glyphs: (Glyph | number)[]): void {
    const { matrix, font, scale, rise } = this.#state;
    // A negative size turns the text half round, as a negative matrix does.
    const sign = this.#state.fontSize < 0 ? -1 : 1;
    const fontSize = this.#state.fontSize * sign;
    const [charSpacing, wordSpacing] = [this.#state.charSpacing * sign, this.#state.wordSpacing * sign];
    const onPage = multiply(this.#lineMatrix, matrix);
    const [a, b, c, d] = onPage;
    const [dx, dy] = font.vertical ? [-c * sign, -d * sign] : [(a * scale * sign) / 100, (b * scale * sign) / 100];
    const unit = Math.hypot(dx, dy);
    const [cos, sin] = [dx / unit, dy / unit];
    const angle = (Math.round((Math.atan2(dy, dx) * 180) / Math.PI / 5) * 5 + 360) % 360;
    const [x, y] = pointOn(onPage, 0, rise);
    const [start, baseline] = angle === 0 ? [x, y] : [x * cos + y * sin, y * cos - x * sin];
    const glyphUnit = fontSize * font.unit;
    const height = (fontSize <= 1 && font.ownHeight * Math.abs(glyphUnit)) || fontSize;
    const size = (height * Math.abs(a * d - b * c)) / Math.hypot(a, b);
    // Spacing between all the letters of a longer text is no gap between words.
    const tracking = glyphs.length > 3 && charSpacing < fontSize * 0.4 ? Math.max(charSpacing, 0) : 0;
    if (!(size > 0 && unit > 0)) return;

    for (const glyph of glyphs) {
      if (typeof glyph === "number") {
        this.#advance += (glyph * fontSize) / (font.vertical ? 1000 : -1000);
        continue;
      }
      const width = (font.vertical ? -(glyph.vmetric?.[0] ?? -1000) : glyph.width) * glyphUnit;
      const spacing = charSpacing + (glyph.isSpace ? wordSpacing : 0);
      const left = start + this.#advance * unit;
      this.text.add(
        glyph,
        font,
        angle,
        left,
        left + (width + (glyph.isSpace ? spacing : tracking)) * unit,
        baseline,
        size,
      );
      this.#advance += width + spacing;
    }
  }
}
