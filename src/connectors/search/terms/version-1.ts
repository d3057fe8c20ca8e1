// The terms of bases with `index_version` 1. They are stored, so nothing here may change what it gives.
import { stem } from "porter2";
import { englishStopWords } from "./stop-words.js";
import { charactersAndPairs, letter, segmentedTerms, startsUnspaced, unspaced } from "./unspaced.js";

const longestWord = 48;
const token = new RegExp(`[${unspaced}]{1,1000}|${letter}{1,1000}(?:'${letter}{1,3}(?!${letter}))?`, "gu");
const asciiToken = /[a-z0-9]{1,1000}(?:'[a-z0-9]{1,3}(?![a-z0-9]))?/gi;

export function indexTerms(text: string): string[] {
  return termsOf(text, charactersAndPairs);
}

export function queryTerms(query: string): string[] {
  return [...new Set(termsOf(query, segmentedTerms))];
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
