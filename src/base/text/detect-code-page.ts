import { createRequire } from "node:module";

type Decode = (bytes: Buffer, charset: string) => string;

/** Is told of a code page that fits a text as well as Windows-1252, in which it was read. */
export type OnDoubt = (charset: string) => void;

/** The code pages of other scripts, each with its languages' most frequent letters. */
const scripts: [charsets: string[], letter: RegExp, frequent: string][] = [
  [["windows-1251", "koi8-u", "cp866", "iso-8859-5"], /[а-яёіїєґўјљњћђџ]/, "оеаинтсрвлкмдпуі"],
  [["windows-1253", "iso-8859-7"], /[ά-ώ]/, "αοιετσνηυρπκμλςάέίό"],
  [["windows-1255"], /[א-ת]/, "יוהלארתבמשנעם"],
  [["windows-1256", "iso-8859-6"], /[ء-ْپچژگکی]/, "اليمونرتبةعدهسف"],
  [["windows-874"], /[ก-๎]/, "านรอกเงมยลวดทสิีั่้ะ"],
];

const western = ["äöüßé", "éèêàçùâîôûëïœ", "áéíóúñü", "ãõçáéíóúâêôà", "àèéìòù", "åäöé", "æøåé", "áéíóúýþæðö"];
const central = ["ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"];
/** The other code pages of the Latin script, each with the alphabets that are written in it. */
const latin: [charset: string, alphabets: string[]][] = [
  ["windows-1250", central],
  ["iso-8859-2", central],
  ["windows-1254", ["çğıöşüâîİ"]],
  ["windows-1257", ["ąčęėįšųūž", "āčēģīķļņšūž"]],
  ["cp850", western],
  ["macintosh", western],
  ["cp852", central],
];
/** Accents where Western languages hardly have them, as in "Gdañsk", "koèka", "Gyõr", "mìsto" and "Petroviæ". */
const misspelt = /ñ(?![aeiouáéíóú])|[aeo][èø]|è[aiou]|õ(?!e)|[ìòù]\p{L}|[aeiouy]æ|\p{L}[ºþ]\p{L}/iu;
const punctuation = /[\s«»„“”‘’–—…€£§°•№©®™·،؛؟]/;

/** The code page of another script that gives the most ordinary words, with a score of up to 1. */
export function bestScript(sample: Buffer, decode: Decode): [charset: string, score: number] {
  let best: [string, number] = ["", 0];
  // Western words have few accents in a row.
  if (!/[\x80-\xff]{4}/.test(sample.toString("latin1"))) return best;
  for (const [charsets, letter, frequent] of scripts) {
    for (const charset of charsets) {
      const text = decode(sample, charset);
      let [points, count] = [0, 1];
      for (const { 0: character, index } of text.matchAll(/[\u0080-\uffff]/g)) {
        if (punctuation.test(character)) continue;
        const [small, before, after] = [character.toLowerCase(), text.charAt(index - 1), text.charAt(index + 1)];
        const isInside = /\p{L}/u.test(before);
        const isOutOfPlace =
          /[A-Za-z]/.test(before + after) ||
          (small !== character && /\p{Ll}/u.test(before)) ||
          (/[ςךםןףץة]/.test(character) && /\p{L}/u.test(after));
        count++;
        if (!letter.test(small) || isOutOfPlace) points -= 1;
        else points += (frequent.includes(small) ? 1 : 0.5) * (small !== character && isInside ? 0.9 : 1);
      }
      if (points / count > best[1]) best = [charset, points / count];
    }
  }
  return best;
}

/**
 * Windows-1252, unless another code page gives the letters of one language where that does not. A list of names from
 * several Western countries can do so by chance, so there must also be signs inside words, or a statistical match.
 */
export function bestLatin(sample: Buffer, decode: Decode, onDoubt?: OnDoubt): string {
  const usual = decode(sample, "windows-1252");
  const usualShare = shareIn(western, usual);
  const fitting = latin
    .map(([charset, alphabets]) => ({ charset, share: shareIn(alphabets, decode(sample, charset)) }))
    .filter(({ share }) => share >= Math.max(usualShare, 0.8))
    .sort((a, b) => b.share - a.share);
  const better = fitting.filter(({ share }) => share > usualShare).map(({ charset }) => charset);
  const [best] = better;
  if (best && (hasSignsInWords(usual) || better.includes(statisticalMatch(sample)))) return best;
  const rival = fitting.find(({ charset }) => decode(sample, charset) !== usual);
  if (rival && (best || misspelt.test(usual))) onDoubt?.(rival.charset);
  return "windows-1252";
}

function hasSignsInWords(usual: string): boolean {
  const odd =
    usual.match(/\p{L}[^\0-\x7fÀ-ÖØ-öø-ÿŒœŠšŽž\s’‘“–—…´·°•®™©€£\u00ad]\p{Ll}|\p{L}Ÿ\p{Ll}|[a-z][ŠŽ]|[ýþð]/gu)?.length ??
    0;
  return odd * 25 > (usual.match(/[\u0080-\uffff]/g)?.length ?? 0);
}

/** It is empty where the sample is too short to tell. */
function statisticalMatch(sample: Buffer): string {
  if (sample.length <= 40) return "";
  const chardet: typeof import("chardet") = createRequire(import.meta.url)("chardet");
  const guess = chardet.detect(sample)?.toLowerCase() ?? "";
  return guess.replace("iso-8859-9", "windows-1254").replace("iso-8859-2", "windows-1250");
}

/** The largest share of a text's characters beyond ASCII that one of the alphabets has. */
function shareIn(alphabets: string[], text: string): number {
  const characters = text.match(/[\u0080-\uffff]/g) ?? [];
  const isUsual = (alphabet: string) => (character: string) =>
    alphabet.includes(character) || alphabet.includes(character.toLowerCase()) || punctuation.test(character);
  const misplaced = text.match(/\p{Ll}[„”“«»§°•]\p{Ll}/gu)?.length ?? 0;
  return (
    (Math.max(...alphabets.map((alphabet) => characters.filter(isUsual(alphabet)).length)) - misplaced) /
    characters.length
  );
}
