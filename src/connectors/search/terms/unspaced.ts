import { unspacedStopWords } from "./stop-words.js";

/** Scripts that put no space between words, and Korean, which joins particles to them. */
export const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
/** A letter, digit or mark of any other script. */
export const letter = String.raw`(?:(?![${unspaced}])[\p{L}\p{N}\p{M}])`;
export const startsUnspaced = new RegExp(`^[${unspaced}]`, "u");

/** Every character and every pair. These are stored, so they depend on no dictionary. */
export function charactersAndPairs(run: string): string[] {
  return [...run, ...pairsOf(run)];
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  return characters.slice(1).map((character, index) => characters[index] + character);
}

let segmenter: Intl.Segmenter | undefined;

/** What to look for. A dictionary cuts the text into words, so that pairs do not straddle two. */
export function segmentedTerms(run: string): string[] {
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
