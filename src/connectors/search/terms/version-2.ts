// The terms of bases with `index_version` 2. They are stored, so a change to `indexText` needs a new version.
import type { QueryTerm } from "../scores.js";
import {
  asPart,
  detectLanguages,
  english,
  fromBits,
  german,
  type Language,
  languagesOf,
  memoized,
  partStemsOf,
  signsOf,
  stemsOf,
  sureSigns,
  toBits,
} from "./languages.js";
import { fold } from "./stemmers.js";
import { englishStopWords } from "./stop-words.js";
import { isElided, joined, type Piece, segmentsOf, tokensOf } from "./tokens.js";
import { charactersAndPairs, segmentedTerms, startsUnspaced } from "./unspaced.js";

const longestWord = 48;
/** Neighbouring pieces are indexed together up to this many, so that `2.3.1` is found in `v2.3.1-beta`. */
const longestRun = 4;
/** More than this is a digest or the like, whose pieces mean nothing. */
const mostPieces = 12;
/** Of a query's word that is a stop word in one of the base's languages, but may not be meant as one. */
const doubtfulWeight = 0.4;

export interface IndexedText {
  /** With a space between them. */
  terms: string;
  /** Its length to BM25, in which a word counts once however many terms it has. */
  words: number;
  /** A bit for each language that it was indexed in. */
  languages: number;
}

/** `before` is the `languages` of the passage before it. */
export function indexText(text: string, before: number): IndexedText {
  const tokens = tokensOf(text);
  const languages = toBits(detectLanguages(wordsOf(tokens), fromBits(before)));
  const hasSmallLetters = /[a-z]/.test(text);
  const all: string[] = [];
  let length = 0;
  for (const token of tokens) {
    if (isIgnored(token, hasSmallLetters)) continue;
    const { terms, words } = token.length > longestWord ? indexToken(token, languages) : known(`${languages} ${token}`);
    if (terms) all.push(terms);
    length += words;
  }
  return { terms: all.join(" "), words: length, languages };
}

const known = memoized((key) => indexToken(key.slice(key.indexOf(" ") + 1), Number.parseInt(key, 10)));

function indexToken(token: string, bits: number): Omit<IndexedText, "languages"> {
  if (startsUnspaced.test(token)) {
    const terms = charactersAndPairs(token);
    return { terms: terms.join(" "), words: terms.length };
  }
  const languages = fromBits(bits);
  const segments = segmentsOf(token);
  const pieces = segments.flatMap(piecesOrWhole);
  if (pieces.length === 1) {
    const terms = indexWord(token, languages);
    return { terms: terms.join(" "), words: Math.min(terms.length, 1) };
  }
  const wholes = [...runsOf(pieces), ...segments.filter((one) => piecesOrWhole(one).length > 1), pieces];
  const terms = [
    ...pieces.flatMap(({ text }) => (isIgnored(text, true) ? [] : indexWord(text, languages))),
    ...[...new Set(wholes.map(joined))].flatMap((whole) => formsOf(whole, languages)),
  ];
  return { terms: terms.join(" "), words: segments.length };
}

function indexWord(written: string, languages: Language[]): string[] {
  const word = shorten(written.toLowerCase());
  if (/\d/.test(word)) return [fold(word)];
  return languagesOf(word, languages).flatMap((language) => {
    if (language !== english && isStopWord(written, language)) return [];
    return [...stemsOf(word, language), ...(language === german ? partStemsOf(word).map(asPart) : [])];
  });
}

/** What to look for in a base that holds these languages. A query is too short to tell its own, so it is read in each. */
export function queryTerms(query: string, held: number): QueryTerm[] {
  // "A 1234" may be a code too.
  const tokens = tokensOf(query.replace(/\b([A-Z]{1,4}) (?=\d)/g, "$1-"));
  const languages = fromBits(held | toBits([english]));
  const signs = signsOf(wordsOf(tokens));
  const evident = languages.filter((one) => one.script !== "Latin" || (signs.get(one) ?? 0) >= sureSigns);
  const hasSmallLetters = /[a-z]/.test(query);

  function ofWord(written: string): QueryTerm[] {
    if (isIgnored(written, hasSmallLetters) || evident.some((language) => isStopWord(written, language))) return [];
    const word = shorten(written.toLowerCase());
    const forms = formsOf(word, languages);
    if (languages.some((language) => language !== english && isStopWord(written, language))) {
      return [{ forms, weight: doubtfulWeight, optional: true }];
    }
    if (!languagesOf(word, languages).includes(german) || /\d/.test(word)) return [{ forms, weight: 1 }];
    const parts = partStemsOf(word).map((stem) => ({ forms: [stem], weight: 1, optional: true }));
    return [{ forms: [...forms, ...stemsOf(word, german).map(asPart)], weight: 1, parts }];
  }

  const ofWhole = (pieces: Piece[], parts: QueryTerm[]): QueryTerm[] => [
    { forms: formsOf(joined(pieces), languages), weight: 1, optional: parts.length > 0, parts },
  ];
  const ofSegment = (segment: Piece[]) => {
    const parts = piecesOrWhole(segment).flatMap(({ text }) => ofWord(text));
    return segment.length > 1 && segment.length <= mostPieces ? ofWhole(segment, parts) : parts;
  };

  return tokens.flatMap((token) => {
    if (isIgnored(token, hasSmallLetters)) return [];
    if (startsUnspaced.test(token)) return segmentedTerms(token).map((term) => ({ forms: [term], weight: 1 }));
    const segments = segmentsOf(token);
    const parts = segments.flatMap(ofSegment);
    return segments.length > 1 ? ofWhole(segments.flat(), parts) : parts;
  });
}

function formsOf(whole: string, languages: Language[]): string[] {
  const word = shorten(whole);
  return /\d/.test(word) ? [fold(word)] : languagesOf(word, languages).flatMap((language) => stemsOf(word, language));
}

/** The different words that may tell a language. A lone capital is a name, as in "vitamin E". */
function wordsOf(tokens: string[]): string[] {
  const words = [...new Set(tokens)].filter((token) => !/^[A-Z]$|\d/.test(token));
  return [...new Set(words.map((word) => word.toLowerCase()))];
}

function isStopWord(written: string, { stopWords }: Language): boolean {
  return stopWords.has(written.toLowerCase()) && !/^[A-Z]{1,3}$/.test(written);
}

/** Among small letters, "IT" and "WHO" are names. */
function isIgnored(written: string, isAmongSmallLetters: boolean): boolean {
  const word = written.toLowerCase();
  return isElided(word) || (englishStopWords.has(word) && !(isAmongSmallLetters && /^[A-Z]{2,3}$/.test(written)));
}

function piecesOrWhole(segment: Piece[]): Piece[] {
  return segment.length > mostPieces ? [{ text: joined(segment), joint: segment[0]?.joint ?? "" }] : segment;
}

function* runsOf(pieces: Piece[]): Generator<Piece[]> {
  for (let length = 2; length <= longestRun; length++) {
    for (let start = 0; start + length <= pieces.length; start++) yield pieces.slice(start, start + length);
  }
}

function shorten(word: string): string {
  return word.length > longestWord ? [...word].slice(0, longestWord).join("") : word;
}
