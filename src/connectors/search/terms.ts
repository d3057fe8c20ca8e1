import { stem } from "porter2";
import { englishStopWords, unspacedStopWords } from "./stop-words.js";

const longestWord = 48;
const longestQuery = 2000;
const mostQueryTerms = 128;

/** Scripts that put no space between words, and Korean, which joins particles to them. */
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const letter = String.raw`(?:(?![${unspaced}])[\p{L}\p{N}\p{M}])`;
const token = new RegExp(`[${unspaced}]{1,1000}|${letter}{1,1000}(?:'${letter}{1,3}(?!${letter}))?`, "gu");
const startsUnspaced = new RegExp(`^[${unspaced}]`, "u");
const asciiToken = /[a-z0-9]{1,1000}(?:'[a-z0-9]{1,3}(?![a-z0-9]))?/gi;

/**
 * What a text is indexed under: the stems of its words and, in a script without spaces, every character and every
 * pair. These are stored, so they depend on no dictionary, and a change here needs the index built again.
 */
export function indexTerms(text: string): string[] {
  return termsOf(text, (run) => [...run, ...pairsOf(run)]);
}

/** The different terms to look for. A dictionary cuts unspaced text into words, so that pairs do not straddle two. */
export function queryTerms(query: string): string[] {
  return [...new Set(termsOf(query.slice(0, longestQuery), segmentedTerms))].slice(0, mostQueryTerms);
}

function termsOf(text: string, ofUnspaced: (run: string) => string[]): string[] {
  const isAscii = Buffer.byteLength(text) === text.length;
  // Among small letters, "IT" and "WHO" are names.
  const capitalsCount = /[a-z]/.test(text);
  const terms: string[] = [];
  for (const word of (isAscii ? text.match(asciiToken) : fold(text).match(token)) ?? []) {
    if (!isAscii && startsUnspaced.test(word)) {
      terms.push(...ofUnspaced(word));
      continue;
    }
    const lower = word.toLowerCase();
    const bare = lower.endsWith("'s") ? lower.slice(0, -2) : lower;
    if (englishStopWords.has(bare) && !(capitalsCount && /^[A-Z]{2,3}$/.test(word))) continue;
    terms.push(/^[a-z]{3,48}$/.test(bare) ? stem(bare) : shorten(bare.replace("'", "")));
  }
  return terms;
}

/** Full-width forms, ligatures and accents become plain letters. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replaceAll("’", "'")
    .replaceAll("ß", "ss");
}

function shorten(word: string): string {
  return word.length > longestWord ? [...word].slice(0, longestWord).join("") : word;
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

let segmenter: Intl.Segmenter | undefined;

function segmentedTerms(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const terms: string[] = [];
  let previous = "";
  for (const { segment } of segmenter.segment(run)) {
    const isStop = unspacedStopWords.has(segment) || /^\p{sc=Hiragana}$/u.test(segment);
    const isSingle = !isStop && [...segment].length === 1;
    // The dictionary spells out a word that it does not know, so neighbouring characters may be one.
    if (isSingle) terms.push(...(previous ? [segment, previous + segment] : [segment]));
    else if (!isStop) terms.push(...pairsOf(segment));
    previous = isSingle ? segment : "";
  }
  return terms;
}
