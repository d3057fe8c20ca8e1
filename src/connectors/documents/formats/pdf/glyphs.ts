import { inFont } from "../../office/symbol-fonts.js";
import type { Span } from "./page.js";
import { rightToLeft } from "./right-to-left.js";

/** What PDF.js tells of a font. Each of its fields is decoded again whenever it is read. */
export interface LoadedFont {
  name?: string;
  fontMatrix?: number[];
  bbox?: number[];
  composite?: boolean;
  isType3Font?: boolean;
  vertical?: boolean;
}

export type Font = ReturnType<typeof fontOf>;

export function fontOf({ name = "", fontMatrix, bbox, composite, isType3Font, vertical }: LoadedFont) {
  const [, low = 0, , high = 0] = bbox ?? [];
  return {
    name,
    composite,
    vertical,
    unit: fontMatrix?.[0] ?? 0.001,
    /** Of a font whose glyphs are drawings, which may be set at size 1 and still be large. */
    ownHeight: isType3Font ? Math.abs(high - low) : 0,
    isBold: /bold|black|heavy|demi|-medi\b|CMBX|SFBX/i.test(name),
    symbols: /Wingdings.?2/.test(name) ? "Wingdings 2" : /Wingdings|Symbol|ZapfDingbats/.exec(name)?.[0],
  };
}

export interface Glyph {
  unicode: string;
  originalCharCode: number;
  width: number;
  isSpace: boolean;
  vmetric?: number[];
}

/** Its coordinates are those of the page when it is turned so that the word reads across. */
export interface Word extends Span {
  /** How far its baseline is turned clockwise, in degrees. */
  angle: number;
  font: Font;
}

const presentationForms = /[\ufb00-\ufdff\ufe10-\ufe4f\ufe70-\ufefc\u2e80-\u2fdf]/g;
const accents: Record<string, string> = {
  "`": "\u0300",
  "´": "\u0301",
  ˆ: "\u0302",
  "˜": "\u0303",
  "¯": "\u0304",
  "˘": "\u0306",
  "˙": "\u0307",
  "¨": "\u0308",
  "˚": "\u030a",
  "˝": "\u030b",
  ˇ: "\u030c",
  "¸": "\u0327",
};

/** Gathers glyphs into words, as they are drawn. */
export class WordCollector {
  readonly words: Word[] = [];
  /** Fonts that give the numbers of their glyphs where characters should be. */
  readonly undecoded = new Set<Font>();
  readonly #texts = new Map<Glyph, string>();
  #word: Word | undefined;
  #lastLeft = 0;

  add(glyph: Glyph, font: Font, angle: number, left: number, right: number, baseline: number, size: number): void {
    let text = this.#texts.get(glyph);
    if (text === undefined) {
      text = this.#textOf(glyph, font);
      this.#texts.set(glyph, text);
    }
    const word = this.#word;
    if (text === " ") {
      if (word) word.spaceEnd = right;
      this.#word = undefined;
      return;
    }
    const gap = word ? left - word.right : 0;
    const isInLine = word?.angle === angle && Math.abs(baseline - word.baseline) < size * 0.3 && gap < size * 0.11;
    const isOnTop = gap < -Math.min(size * 0.2, (right - left) / 2) && left > this.#lastLeft - size * 0.4;
    if (word && isInLine && isOnTop && this.#overprint(word, text, left, right)) return;
    if (
      word &&
      isInLine &&
      gap > -size * 0.3 &&
      Math.abs(baseline - word.baseline) + Math.abs(size - word.size) < size * 0.08
    ) {
      word.text += text;
      word.right = Math.max(word.right, right);
    } else {
      this.#word = {
        text,
        left,
        right,
        baseline,
        size,
        isBold: font.isBold,
        order: this.words.length,
        spaceEnd: undefined,
        angle,
        font,
      };
      this.words.push(this.#word);
    }
    this.#lastLeft = left;
  }

  /** A glyph on top of the last one is its accent, its letter, or itself again to look bold. */
  #overprint(word: Word, text: string, left: number, right: number): boolean {
    const last = word.text.slice(-1);
    if (accents[last]) word.text = word.text.slice(0, -1) + text.replace("ı", "i") + accents[last];
    else if (accents[text] || /^\p{M}/u.test(text)) word.text += accents[text] ?? text;
    else if (!word.text.endsWith(text) || Math.abs(left - this.#lastLeft) > (right - left) * 0.3) return false;
    word.right = Math.max(word.right, right);
    return true;
  }

  #textOf({ unicode, originalCharCode }: Glyph, font: Font): string {
    const code = unicode.charCodeAt(0);
    if (code < 9 && code > 0 && code === originalCharCode && font.composite) this.undecoded.add(font);
    if (/^\s+$/.test(unicode)) return " ";
    if (unicode === "\u00ad") return "-";
    const shown = font.symbols !== "Symbol" || code >= 0xf000 ? inFont(unicode, font.symbols) : unicode;
    const text = shown
      .replace(presentationForms, (form) => form.normalize("NFKC").trim())
      .replace(/\p{Cc}/gu, "\ufffd");
    // A ligature's letters are given in reading order, and the line around it is not yet.
    return text.length > 1 && rightToLeft.test(text) ? [...text].reverse().join("") : text;
  }
}
