import { subscript, superscript } from "../../structure/scripts.js";
import { groupsOf, type Row, type Span } from "./page.js";
import { inReadingOrder } from "./right-to-left.js";

const longestScript = 24;
const mostNeighbours = 300;
/** The baselines around a word's own on which it may have a host, the likeliest first. */
const nearLevels = [1, 2, 3, 4, 5, 6, -1, -2, -3, -4];
/** In units of the type's size. A wider gap may be one between columns. */
const widestSpace = 0.75;
export const listLabel =
  /^([•◦▪▫■●○‣⁃∙·➢➔❖✓☐☑☒*–—\p{Co}-]|\(?(\d{1,2}(\.\d+)*|[a-zA-Z]|[ivx]{1,4})[.)]|\[\d+\])(?= |$)/u;

/** Spans in rows, from the top down. */
export function rowsOf(spans: Span[]): Row[] {
  if (spans.length < 2) return spans.map((span) => [span]);
  const fromTop = spans.toSorted((a, b) => a.baseline - b.baseline);
  const isLower = (before: Span, span: Span, first: Span) =>
    Boolean(span.table ?? before.table) || span.baseline - first.baseline > Math.min(span.size, first.size) * 0.4;
  return groupsOf(fromTop, isLower).map((row) => row.sort((a, b) => a.left - b.left));
}

/** Joins the words that only a space keeps apart. */
export function spansOf(words: Span[]): Span[] {
  return rowsOf(words).flatMap((row) => {
    const spans: Span[] = [];
    let last: Span | undefined;
    for (const word of row) {
      const span = spans.at(-1);
      const before = last;
      last = word;
      // Bold type is sometimes made by printing a word twice.
      if (before?.text === word.text && word.left - before.left < Math.min(word.size, word.right - word.left) * 0.3)
        continue;
      const gap = span ? (word.left - span.right) / Math.min(span.size, word.size) : Infinity;
      const spaceEnd = before?.spaceEnd ?? -Infinity;
      const isStretchedSpace = gap < 2 && Math.abs(word.left - spaceEnd) < word.size * 0.1;
      const isLabelled = span && gap >= widestSpace && gap < 3 && span.text.length < 9 && isLabel(span.text, word.text);
      if (!span || !(gap < widestSpace || isStretchedSpace || isLabelled)) spans.push(spanOf(word));
      else join(span, word, gap > (spaceEnd > span.right ? 0.04 : 0.11) || gap < -1 ? " " : "");
    }
    return spans;
  });
}

/** A bullet, a clause number or a currency sign belongs to what follows it, though a tab keeps them apart. */
function isLabel(text: string, next: string): boolean {
  if (/^\p{Sc}$/u.test(text)) return /^[(\d]/.test(next);
  return listLabel.exec(text)?.[0] === text && !/^[–—-]$/.test(text) && /^[^\d–—-]/.test(next);
}

const spanOf = ({ text, left, right, baseline, size, isBold, order, spaceEnd }: Span): Span => ({
  text,
  left,
  right,
  baseline,
  size,
  isBold,
  order,
  spaceEnd,
});

function join(span: Span, word: Span, space: string): void {
  if (word.text.length > span.text.length) {
    span.size = word.size;
    span.baseline = word.baseline;
  }
  span.text += space + word.text;
  span.right = Math.max(span.right, word.right);
  span.isBold &&= word.isBold;
  span.spaceEnd = word.spaceEnd;
}

export function textOf(row: Span[]): string {
  const separator = (span: Span, before: Span | undefined) =>
    !before
      ? ""
      : span.left - before.right > span.size * 2 &&
          !/^[\d.()]*\.[\d.()]*$|:$/.test(before.text) &&
          !/^\p{Ll}/u.test(span.text)
        ? " | "
        : " ";
  return inReadingOrder(row.map((span, index) => separator(span, row[index - 1]) + span.text).join(""));
}

/** Marks each word that stands raised or lowered against its neighbour, and puts it on that one's baseline. */
export function markScripts(words: Span[]): void {
  const fromTop = words.toSorted((a, b) => a.baseline - b.baseline);
  const levels = groupsOf(fromTop, (_, word, first) => word.baseline - first.baseline > 0.05);
  const sizes = levels.map((level) => level.reduce((most, { size }) => Math.max(most, size), 0));
  const hosts = new Map<Span, Span>();
  for (const [index, level] of levels.entries()) {
    const near = nearLevels.flatMap((step) => {
      const other = levels[index + step];
      return other && Math.abs(other[0].baseline - level[0].baseline) <= (sizes[index + step] ?? 0) * 0.7
        ? other.slice(0, mostNeighbours)
        : [];
    });
    for (const word of near.length > 0 ? level : []) {
      const host = word.text.length <= longestScript && near.find((other) => isScriptOf(word, other, words));
      if (host) hosts.set(word, host);
    }
  }
  if (hosts.size === 0) return;
  for (const [index, word] of words.entries()) {
    // A script of several words touches its host only with the first.
    const before = words[index - 1];
    const host = before && hosts.get(before);
    const goesOn = host && word.size < host.size * 0.9 && Math.abs(word.baseline - before.baseline) < 0.1;
    if (goesOn && Math.abs(word.left - before.right) < word.size * 0.5) hosts.set(word, host);
  }
  for (const [word, host] of hosts) word.text = (word.baseline < host.baseline ? superscript : subscript)(word.text);
  for (const [word, host] of hosts) {
    const { baseline, size, isBold } = hosts.get(host) ?? host;
    Object.assign(word, { baseline, size, isBold });
  }
}

function isScriptOf(word: Span, host: Span, words: Span[]): boolean {
  const after = (word.left - host.right) / host.size;
  const before = (host.left - word.right) / host.size;
  const rise = (host.baseline - word.baseline) / host.size;
  const follows = after > -0.25 && after < 0.35;
  if (Math.abs(rise) < 0.08 || rise > 0.7 || rise < -0.55 || host.size > word.size * 2.2) return false;
  if (word.size < host.size * 0.92) return follows || (rise > 0 && before > -0.1 && before < 0.45);
  // Type of the same size is a script only where it is short, clearly shifted, and touches the word before it.
  const isShifted = Math.abs(rise) > 0.2 && word.text.length <= 3 && after < 0.1 && word.size < host.size * 1.02;
  return (
    follows && isShifted && (rise > 0 || host.text.length >= word.text.length) && !isScriptBetween(words, host, word)
  );
}

/** Whether the word goes on with the line that a script, here taken for its host, has interrupted. */
function isScriptBetween(words: Span[], host: Span, word: Span): boolean {
  return words.some((other) => other.order === host.order - 1 && Math.abs(other.baseline - word.baseline) < 0.1);
}
