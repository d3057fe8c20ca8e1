import { createRequire } from "node:module";
import type { Stemmer } from "snowball-stemmers";

export type Stem = (word: string) => string;

/** The package is most of a megabyte, and English does not need it. `respell` gives a word as the stemmer expects it. */
export function snowball(algorithm: string, respell: Stem = (word) => word): Stem {
  let stemmer: Stemmer | undefined;
  return (word) => {
    if (!stemmer) {
      const library: typeof import("snowball-stemmers") = createRequire(import.meta.url)("snowball-stemmers");
      stemmer = library.newStemmer(algorithm);
    }
    return stemmer.stem(respell(word));
  };
}

/** For a language that the package lacks: drops the longest ending that leaves three letters. */
function withoutEnding(endings: string): Stem {
  const ending = new RegExp(`(?<=.{3})(?:${endings.replaceAll(" ", "|")})$`, "u");
  return (word) => fold(word).replace(ending, "");
}

export const polish = withoutEnding(
  "a e i o u y ia ie ii io iu ach ami em om ow owi owie iach iami iem iom ego ej emu ich im imi ych ym ymi iego iej " +
    "ac ec ic yc owac uje uja ujemy aja amy",
);

export const ukrainian = withoutEnding(
  "а е и і о у ю я ь є ам ами ах ев еві ем ею ии ии им ими их іи ів ім іх ія іі ію ією ова ові ого оі ом ому ою ям ями ях " +
    "ати ити ти ає ають ить уть ють",
);

export const greek = withoutEnding(
  "α ε η ι ο ω ασ εσ ησ οσ οι ου ουσ ων ια ιασ ιεσ ιου ιων ει εισ εων εωσ ουν ουμε ετε",
);

/** The article with what is joined before it, and the commonest endings, as in Larkey's light stemmer. */
export function arabic(word: string): string {
  return fold(word)
    .replace(/^(?:[وف]?[بك]?ال|[وف]?لل)(?=.{2})|^و(?=.{4})/, "")
    .replace(/(?<=.{2})(?:ها|ان|ات|ون|ين|يه|ه|ي)$/, "");
}

const plainLetters: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" },
  ...{ ة: "ه", ى: "ي", ی: "ي", ک: "ك", ٱ: "ا" },
};

/** A lower-case word without its accents and hamzas. */
export function fold(word: string): string {
  if (Buffer.byteLength(word) === word.length) return word;
  return word
    .normalize("NFD")
    .replace(/[\u0300-\u036f\u0653-\u0655]/g, "")
    .normalize("NFC")
    .replace(/[ßæœøłđıςةىیکٱ]/g, (letter) => plainLetters[letter] ?? letter);
}
