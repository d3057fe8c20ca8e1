import { stem as englishStem } from "porter2";
import { compoundParts, withoutSpelledUmlauts } from "./german.js";
import { arabic, fold, greek, polish, type Stem, snowball, ukrainian } from "./stemmers.js";
import { englishStopWords, functionWords } from "./stop-words.js";

const scripts = {
  Latin: /^[a-z\u00df-\u024f]/,
  Cyrillic: /^\p{sc=Cyrl}/u,
  Greek: /^\p{sc=Grek}/u,
  Arabic: /^\p{sc=Arab}/u,
};
type Script = keyof typeof scripts;

export interface Language {
  code: string;
  script: Script;
  stopWords: ReadonlySet<string>;
  /** Spellings that speak for it. */
  spelling?: RegExp;
  stem: Stem;
}

function language(code: keyof typeof functionWords, script: Script, stem: Stem, spelling?: RegExp): Language {
  return { code, script, stem, spelling, stopWords: new Set(functionWords[code].split(/\s+/)) };
}

/** It also takes the words of scripts that have no language here, and leaves them as they are. */
export const english: Language = { code: "en", script: "Latin", stopWords: englishStopWords, stem: englishStem };

const germanSpelling = /[äöüß]|sch[lmnrw]|.{4}(?:ung(?:en|s.+)?|[hk]eit|schaft|lich(?:e.?)?)$/;
export const german = language("de", "Latin", snowball("german", withoutSpelledUmlauts), germanSpelling);

const spanish = snowball("spanish", (word) => word.replace(/cion$/, "ción"));
const portuguese = snowball("portuguese", (word) => word.replace(/(?:ções|coes|cao)$/, "ção"));

/** A base stores which it holds as a bit for each, so a new one goes at the end. An earlier one wins a tie. */
const languages = [
  english,
  german,
  language("fr", "Latin", snowball("french"), /[éèêàâçîôûœ]|eaux$/),
  language("es", "Latin", spanish, /[ñáéíóú]|ciones$/),
  language("it", "Latin", snowball("italian"), /[àèìòù]$|zion[ei]$/),
  language("pt", "Latin", portuguese, /[ãõçáâéêíóôú]/),
  language("nl", "Latin", snowball("dutch"), /ij[dfgklnstvz]|heid$|ingen$/),
  language("sv", "Latin", snowball("swedish"), /[åäö]/),
  language("da", "Latin", snowball("danish"), /[åæø]/),
  language("no", "Latin", snowball("norwegian"), /[åæø]/),
  language("fi", "Latin", snowball("finnish"), /[äö]/),
  language("pl", "Latin", polish, /[ąćęłńóśźż]|cz|rz[ey]/),
  language("cs", "Latin", snowball("czech"), /[áčďéěíňřšťúůýž]/),
  language("ro", "Latin", snowball("romanian"), /[ăâîșşțţ]/),
  language("hu", "Latin", snowball("hungarian"), /[áéíóöőúüű]/),
  language("tr", "Latin", snowball("turkish"), /[çğıöşü]/),
  language("ru", "Cyrillic", snowball("russian"), /[ыэъё]/),
  language("uk", "Cyrillic", ukrainian, /[іїєґ]/),
  language("el", "Greek", greek),
  language("ar", "Arabic", arabic),
];

export function toBits(some: Language[]): number {
  return some.reduce((bits, one) => bits | (1 << languages.indexOf(one)), 0);
}

export function fromBits(bits: number): Language[] {
  return languages.filter((_, at) => bits & (1 << at));
}

/** Those of the languages that a lower-case word is written in. */
export function languagesOf(word: string, among: Language[]): Language[] {
  const fitting = among.filter(({ script }) => scripts[script].test(word));
  return fitting.length > 0 ? fitting : [english];
}

/** This many different signs of a language are no accident. Fewer may be: "van door" is English. */
export const sureSigns = 3;
/** With this many, a passage is in that language even where more of it is English. */
const signsOfBoth = 6;
/** Signs that are rarer than this are chance. */
const mostWordsToASign = 40;
const mostRemembered = 30_000;

/** Words recur, so what is worked out for one is kept, until there are too many. */
export function memoized<Value>(make: (word: string) => Value): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    let value = known.get(word);
    if (value === undefined) {
      if (known.size === mostRemembered) known.clear();
      value = make(word);
      known.set(word, value);
    }
    return value;
  };
}

/** The languages other than English that a word speaks for: as a function word, or half as much by its spelling. */
const signsIn = memoized((word) =>
  languagesOf(word, languages).flatMap((one): [Language, number][] => {
    if (one === english || englishStopWords.has(word)) return [];
    if (one.stopWords.has(word)) return [[one, 1]];
    if (one.spelling?.test(word)) return [[one, 0.5]];
    return one.script === "Latin" ? [] : [[one, 0]];
  }),
);

/** How much speaks for each language in these different lower-case words. */
export function signsOf(words: string[]): Map<Language, number> {
  const signs = new Map<Language, number>();
  for (const word of words) for (const [one, sign] of signsIn(word)) signs.set(one, (signs.get(one) ?? 0) + sign);
  return signs;
}

/**
 * The languages to index a passage in: one for each script, and English too where it may be that. The languages of
 * the passage before decide where its words do not.
 */
export function detectLanguages(words: string[], before: Language[]): Language[] {
  const signs = signsOf(words);
  for (const one of before) if (one !== english) signs.set(one, (signs.get(one) ?? 0) + 1);
  const signsFor = (one: Language) => signs.get(one) ?? 0;
  const ranked = languages.filter((one) => signs.has(one)).sort((a, b) => signsFor(b) - signsFor(a));
  const likeliest = ranked.filter((one) => one === ranked.find(({ script }) => script === one.script));
  const latin = likeliest.find(({ script }) => script === "Latin");
  if (!latin) return [english, ...likeliest];
  const forEnglish = words.filter((word) => englishStopWords.has(word) && !latin.stopWords.has(word)).length;
  if (signsFor(latin) < Math.max(Math.min(forEnglish, signsOfBoth), words.length / mostWordsToASign))
    return [english, ...likeliest.filter((one) => one !== latin)];
  return signsFor(latin) < sureSigns || forEnglish >= sureSigns ? [english, ...likeliest] : likeliest;
}

/**
 * A word's terms in a language: its stem, and the stem that it has when it is typed without accents. They end in the
 * language's code, so that a query's stem in one language never meets another word's stem in another.
 */
export function stemsOf(word: string, { code, stem }: Language): string[] {
  const plain = fold(word);
  if (code === "en") return [/^[a-z]{3,}$/.test(plain) ? stem(plain) : plain];
  return unique(unique([word, plain]).map((form) => `${fold(stem(form)) || plain}_${code}`));
}

/** The terms of what a German word may be made of. */
export function partStemsOf(word: string): string[] {
  return unique(compoundParts(fold(word)).flatMap((part) => stemsOf(part, german)));
}

const unique = (words: string[]) => [...new Set(words)];

/** A stem as it is stored where it is a part of a compound. */
export function asPart(stem: string): string {
  return `${stem}p`;
}
