import { fromJson, mostDigits, wholeNumber } from "../../../schemas/json-text.js";

export interface JsonMistake {
  offset: number;
  reason: string;
}

/** Told of each member and item, with the keys and indexes that lead to it, and the offset where it starts. */
type Visit = (path: readonly (string | number)[], offset: number) => void;

const space = /[ \t\r\n]*/y;
const literal = /(?:true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)(?![\w.])/y;
const endlessInteger = new RegExp(`(?=-?\\d{${mostDigits + 1}})`, "y");
/** Every number past a float's range has one of these, and few other texts do. */
const mayOverflow = /\d[eE]\+?\d{3,}(?:[\s,\]}]|$)|(?<!\d)\d{200}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in a string
const plainCharacters = /[^"\\\u0000-\u001f]*/y;
const escapeSequence = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;

/** `fromJson` for a text from outside. It refuses a number such as 1e400, which would be written back as null. */
export function fromForeignJson<Value = unknown>(text: string): Value {
  const value = fromJson<Value>(text);
  const mistake = mayOverflow.test(text) ? scanJson(text) : undefined;
  if (mistake) throw new SyntaxError(mistake.reason);
  return value;
}

/** Walks JSON source without recursion, and gives its first mistake in words that say how to mend it. */
export function scanJson(text: string, visit?: Visit): JsonMistake | undefined {
  const path: (string | number)[] = [];
  let offset = 0;

  const skip = (pattern: RegExp): boolean => {
    pattern.lastIndex = offset;
    if (!pattern.test(text)) return false;
    offset = pattern.lastIndex;
    return true;
  };
  const next = (): string => {
    if (text.charCodeAt(offset) <= 0x20) skip(space);
    return text.charAt(offset);
  };
  const closer = () => (typeof path.at(-1) === "number" ? "]" : "}");
  const expected = (what: string): JsonMistake => ({
    offset,
    reason: reasonFor(text.slice(offset, offset + 12), what),
  });

  const readString = (): JsonMistake | undefined => {
    const start = offset++;
    do skip(plainCharacters);
    while (text[offset] === "\\" && skip(escapeSequence));
    if (text[offset] !== '"') return { offset: offset < text.length ? offset : start, reason: badString(text[offset]) };
    offset++;
    return undefined;
  };

  const readLiteral = (): JsonMistake | undefined => {
    const start = offset;
    if (skip(endlessInteger)) return { offset, reason: tooLarge(`an integer may have at most ${mostDigits} digits`) };
    if (!skip(literal)) return expected("a value");
    const written = text.slice(start, offset);
    const overflows = Math.abs(Number(written)) === Number.POSITIVE_INFINITY && !wholeNumber.test(written);
    return overflows ? { offset: start, reason: tooLarge("a number may be at most 1.79e308") } : undefined;
  };

  const startEntry = (): JsonMistake | undefined => {
    const last = path.at(-1);
    const first = next();
    const start = offset;
    if (typeof last === "number") path[path.length - 1] = last + 1;
    else {
      const mistake = first === '"' ? readString() : expected("a key in double quotes");
      if (mistake) return mistake;
      if (visit) path[path.length - 1] = fromJson(text.slice(start, offset));
      if (next() !== ":") return expected('":" after the key');
      offset++;
    }
    visit?.(path, start);
    return undefined;
  };

  for (;;) {
    const first = next();
    let opened = first === "{" || first === "[";
    if (opened) {
      path.push(first === "[" ? -1 : "");
      offset++;
    } else {
      const mistake = first === '"' ? readString() : readLiteral();
      if (mistake) return mistake;
    }

    while (path.length > 0 && next() === closer()) {
      path.pop();
      offset++;
      opened = false;
    }
    if (path.length === 0) return next() === "" ? undefined : expected("the end of the text");
    if (!opened) {
      if (next() !== ",") return expected(`"," or "${closer()}"`);
      const comma = offset++;
      if (next() === closer()) return { offset: comma, reason: "a trailing comma is not allowed; remove it" };
    }
    const mistake = startEntry();
    if (mistake) return mistake;
  }
}

function tooLarge(rule: string): string {
  return `${rule}; put this one in double quotes`;
}

function badString(character: string | undefined): string {
  if (character === undefined) return "this string is never closed";
  if (character === "\\") return "this backslash starts no escape; write \\\\ for a backslash";
  if (character === "\n" || character === "\r") return "a string cannot hold a line break; close it, or write \\n";
  return "a string cannot hold a tab or a control character; write it as an escape, such as \\t";
}

function reasonFor(found: string, wanted: string): string {
  if (found === "") return `the text ends where ${wanted} should be`;
  if (/^(\/[/*]|#)/.test(found)) return "JSON has no comments; remove this one";
  if (/^[“”„‘’]/.test(found)) return 'this is a curly quote; use a straight one (")';
  if (found.startsWith("'")) return 'JSON strings take double quotes ("), not single ones';
  if (/^[\s\u200b]/.test(found)) return "this is a no-break or invisible space; use a plain one";
  if (/^[，：]/.test(found)) return "this is full-width punctuation; use a plain comma or colon";
  if (/^(True|False|None|NaN|-?Infinity|undefined)\b/.test(found)) return "JSON's only words are true, false and null";
  if (wanted !== "a value") return `expected ${wanted}`;
  if (/^[-+.\d]/.test(found)) return "this is not a JSON number; write one like -1.5, or put it in double quotes";
  return /^\p{L}/u.test(found) ? "expected a value; text needs double quotes" : "expected a value";
}
