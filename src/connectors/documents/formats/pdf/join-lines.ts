import { readFileSync } from "node:fs";
import wordListPath from "word-list";

export type JoinLines = (before: string, after: string, separator?: string) => string;

const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー，。、]$/u;
const hyphenatedPrefix = /^(self|non|ex|anti|semi|quasi|e|x)$/;
let english: string | undefined;

/** Joins two lines of a paragraph. Whether a hyphen at the break is the word's own is learnt from the whole `text`. */
export function lineJoiner(text: string): JoinLines {
  let vocabulary: Set<string> | undefined;
  const isUsed = (word: string) => {
    vocabulary ??= new Set(
      text
        .toLowerCase()
        .replace(/\p{L}+-\n\p{L}+/gu, "")
        .match(/\p{L}+(?:-\p{L}+)*/gu),
    );
    return vocabulary.has(word);
  };
  const isWord = (word: string) => (word.length > 2 && isUsed(word)) || isEnglish(word);

  function isOwnHyphen(start: string, end: string): boolean {
    if (isUsed(`${start}-${end}`)) return true;
    const [first = "", second = ""] = [start.split("-").at(-1), end.split("-")[0]];
    if (isUsed(first + second) || isEnglish(first + second)) return false;
    const isLongEnough = first.length > 2 && second.length > 2;
    return (
      hyphenatedPrefix.test(first) ||
      ((isLongEnough || `${start}${end}`.includes("-")) && isWord(first) && isWord(second))
    );
  }

  return (before, after, separator = " ") => {
    const tail = before.slice(-40);
    if (!/[^\s-][-‐]$/.test(tail)) return before + (unspaced.test(tail) && separator === " " ? "" : separator) + after;
    const start = /[\p{L}-]*\p{L}(?=.$)/u.exec(tail)?.[0];
    const end = /^\p{L}+(-\p{L}+)*/u.exec(after)?.[0];
    if (!start || !end) return before + after;
    // As in "pre- and post-war".
    if (/^(and|or|und|oder)$/.test(end) && !isEnglish(start.toLowerCase() + end)) return `${before} ${after}`;
    const startsName = /^\p{Lu}/u.test(end) && !/\p{Lu}{2}$/u.test(start);
    const isAfterAcronym =
      /\p{Lu}{2}$/u.test(start) && !(end === end.toUpperCase() && isWord((start + end).toLowerCase()));
    return (
      (startsName || isAfterAcronym || isOwnHyphen(start.toLowerCase(), end.toLowerCase())
        ? before
        : before.slice(0, -1)) + after
    );
  };
}

/** A binary search in the sorted list, which would take far longer to load into a set. */
function isEnglish(word: string): boolean {
  english ??= `\n${readFileSync(wordListPath, "latin1")}\n`;
  for (let [low, high] = [0, english.length - 1]; low < high; ) {
    const start = english.lastIndexOf("\n", (low + high) >> 1);
    const end = english.indexOf("\n", start + 1);
    const found = english.slice(start + 1, end);
    if (found === word) return true;
    if (found < word) low = end;
    else high = start;
  }
  return false;
}
