import { letter, unspaced } from "./unspaced.js";

/** A piece of a token, which is letters or digits, with what joins it to the piece before. */
export interface Piece {
  text: string;
  joint: string;
}

const elided = "[cdjlmnst]|(?:jus|lors|puis)?qu|un|(?:da|de|ne|su|a|que)ll|quest";
const elision = new RegExp(`(?<![\\p{L}\\p{N}'])(?:${elided})'(?=\\p{L})(?!s\\b)`, "giu");
const elidedWord = new RegExp(`^(?:${elided})'$`);

const tokenOf = (letter: string) =>
  String.raw`${letter}{1,1000}(?:(?:[-./']|_{1,2}|(?<=\d)[,:](?=\d))${letter}{1,1000}){0,30}(?:'(?=\t))?`;
const token = new RegExp(`[${unspaced}]{1,1000}|${tokenOf(letter)}`, "gu");
const asciiToken = new RegExp(tokenOf("[a-zA-Z0-9]"), "g");
const inner = /(?<=\d)(?=\D)|(?<=\D)(?=\d)|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
/** Small letters and digits that change places more than once, as in a digest. Its pieces would be everywhere. */
const generatedId = /^(?=[a-z\d]+$)(?:[a-z]+\d+[a-z]|\d+[a-z]+\d)/;

/** The words, codes and names of a text as they are written, and its runs of unspaced script. */
export function tokensOf(text: string): string[] {
  const isAscii = Buffer.byteLength(text) === text.length;
  let plain = isAscii ? text : normalize(text);
  // A tab marks the apostrophe of "l'eau" as the end of its word.
  if (plain.includes("'"))
    plain = plain
      .replaceAll("\t", " ")
      .replace(elision, "$&\t")
      .replace(/(?<=\S)'s\b/gi, "");
  return plain.match(isAscii ? asciiToken : token) ?? [];
}

/** Full-width forms and ligatures become plain letters, and vowel marks and invisible characters go. */
function normalize(text: string): string {
  return (
    text
      // 10⁵ must not become 105.
      .replace(/(?<=\d)\p{No}/gu, " $&")
      .normalize("NFKC")
      .replaceAll("İ", "I")
      .replace(
        /[\u0300-\u036f]|[\u0591-\u05bd\u05c1\u05c2]|[\u064b-\u065f\u0670]|[\u00ad\u0640\u200c\u2060]|\u200d/g,
        "",
      )
      .replace(/[’ʼ]/g, "'")
      .replace(/[‐–−]/g, "-")
      .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
  );
}

/** Such as the "l'" of "l'eau". */
export function isElided(word: string): boolean {
  return word.endsWith("'") && elidedWord.test(word);
}

/** What stands between a token's signs, each cut where digits start or end and at the humps of camelCase. */
export function segmentsOf(token: string): Piece[][] {
  if (/^[A-Z]?[a-z]+$/.test(token)) return [[{ text: token, joint: "" }]];
  return Array.from(token.matchAll(/([-./'_,:]*)([^-./'_,:]+)/g), ([, joint = "", segment = ""]) =>
    (generatedId.test(segment) ? [segment] : segment.split(inner)).map((text, at) => ({
      text,
      joint: at === 0 ? joint : "",
    })),
  );
}

/** Pieces as one lower-case word, the same however they were joined. Numbers stay apart where 2.3 would become 23. */
export function joined(pieces: Piece[]): string {
  let [word, last] = ["", ""];
  for (const { text, joint } of pieces) {
    const areNumbers = /^\d/.test(last) && /^\d/.test(text);
    const isOneNumber = joint === "," ? text.length === 3 : joint === "-" && last.length + text.length > 4;
    word += areNumbers && !isOneNumber ? `_${text}` : text;
    last = text;
  }
  return word.toLowerCase();
}
