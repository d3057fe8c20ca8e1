import { countCodePoints, offsetOfCodePoint } from "../../base/bounded/code-points.js";
import { matchesPattern } from "../../base/bounded/pattern.js";
import { asIndex, asList, asNumber, asString, type Evaluation, requireRoom } from "./evaluation.js";
import type { Operation } from "./expression.js";
import { isIn } from "./operators.js";
import { typed } from "./result-schemas.js";

/** The native search is linear only for what fits its tables; past that, each candidate is paid for. */
const longestNativeSearch = 200;
const stepsForAPiece = 8;
const nonAscii = /[^\0-\x7f]/;

const test = (holds: (text: string, other: string, evaluation: Evaluation) => boolean): Operation => ({
  arity: [2, 2],
  gives: typed.boolean,
  apply(evaluation, text, other) {
    evaluation.scan(asString(other).length * 2);
    return holds(asString(text), asString(other), evaluation);
  },
});

const rewrite = (change: (text: string, evaluation: Evaluation) => string): Operation => ({
  arity: [1, 1],
  gives: typed.string,
  apply(evaluation, text) {
    evaluation.scan(asString(text).length * 2);
    return change(asString(text), evaluation);
  },
});

export const stringFunctions: Record<string, Operation> = {
  startsWith: test((text, start) => text.startsWith(start)),
  endsWith: test((text, end) => text.endsWith(end)),
  matches: test((text, pattern, evaluation) => matchesPattern(pattern, text, evaluation)),
  trim: rewrite((text) => text.trim()),
  lowerAscii: rewrite((text, evaluation) => changeCase(evaluation, text, "A", "toLowerCase")),
  upperAscii: rewrite((text, evaluation) => changeCase(evaluation, text, "a", "toUpperCase")),
  contains: {
    arity: [2, 2],
    gives: typed.boolean,
    apply: (evaluation, whole, part) =>
      Array.isArray(whole) ? isIn(evaluation, part, whole) : find(evaluation, asString(whole), asString(part), 0) >= 0,
  },
  indexOf: {
    arity: [2, 3],
    gives: typed.integer,
    apply(evaluation, value, part, from = 0) {
      const text = asString(value);
      const start = offsetOfCodePoint(text, asIndex(from), evaluation);
      return indexAt(evaluation, text, find(evaluation, text, asString(part), start));
    },
  },
  lastIndexOf: { arity: [2, 3], gives: typed.integer, apply: lastIndexOf },
  charAt: {
    arity: [2, 2],
    gives: typed.string,
    apply: (evaluation, text, index) => substring(evaluation, text, index, asIndex(index) + 1),
  },
  substring: { arity: [2, 3], gives: typed.string, apply: substring },
  split: {
    arity: [2, 3],
    gives: { type: "array", items: typed.string },
    apply: (evaluation, text, separator, most = -1) =>
      split(evaluation, asString(text), asString(separator), asNumber(most)),
  },
  replace: { arity: [3, 4], gives: typed.string, apply: replace },
  join: {
    arity: [1, 2],
    gives: typed.string,
    apply: (evaluation, list, separator = "") => join(evaluation, asList(list), asString(separator)),
  },
  oxford: {
    arity: [1, 2],
    gives: typed.string,
    apply(evaluation, value, word = "or") {
      const list = asList(value);
      if (list.length < 3) return join(evaluation, list, ` ${asString(word)} `);
      return join(evaluation, [join(evaluation, list.slice(0, -1), ", "), list.at(-1)], `, ${asString(word)} `);
    },
  },
  numbered: {
    arity: [1, 1],
    gives: typed.string,
    apply(evaluation, list) {
      evaluation.spend(asList(list).length * stepsForAPiece);
      const lines = asList(list).map((item, index) => `${index + 1}. ${evaluation.text(item)}`);
      return join(evaluation, lines, "\n");
    },
  },
};

function changeCase(evaluation: Evaluation, text: string, first: "a" | "A", native: "toLowerCase" | "toUpperCase") {
  if (!nonAscii.test(text)) return text[native]();
  evaluation.spend(32 + text.length);
  const lowest = first.charCodeAt(0);
  const bytes = Buffer.from(text, "utf16le");
  for (let offset = 0; offset < bytes.length; offset += 2) {
    const code = bytes[offset] ?? 0;
    if (bytes[offset + 1] === 0 && code >= lowest && code < lowest + 26) bytes[offset] = code ^ 32;
  }
  return bytes.toString("utf16le");
}

function find(evaluation: Evaluation, text: string, part: string, from: number): number {
  const head = part.slice(0, longestNativeSearch);
  for (let start = from; ; ) {
    const found = text.indexOf(head, start);
    evaluation.scan(2 * ((found < 0 ? text.length : found) - start + part.length));
    if (found < 0 || head.length === part.length || text.slice(found, found + part.length) === part) return found;
    start = found + 1;
  }
}

function indexAt(evaluation: Evaluation, text: string, offset: number): number {
  return offset < 0 ? -1 : countCodePoints(text.slice(0, offset), evaluation);
}

/** Searches forwards, because the native backward search is quadratic. */
function lastIndexOf(evaluation: Evaluation, value: unknown, wanted: unknown, from: unknown): number {
  const [text, part] = [asString(value), asString(wanted)];
  const limit = from === undefined ? text.length : offsetOfCodePoint(text, asIndex(from), evaluation);
  let last = part === "" ? limit : -1;
  while (last < limit) {
    evaluation.spend(2);
    const next = find(evaluation, text, part, last + 1);
    if (next < 0 || next > limit) break;
    last = next;
  }
  return indexAt(evaluation, text, last);
}

function substring(evaluation: Evaluation, value: unknown, start: unknown, end: unknown): string {
  const text = asString(value);
  const offsetOf = (index: unknown) => offsetOfCodePoint(text, asIndex(index), evaluation);
  return text.slice(offsetOf(start), end === undefined ? undefined : offsetOf(end));
}

/** At most `most` pieces, the last holding the rest; a negative number is no limit. */
export function split(evaluation: Evaluation, text: string, separator: string, most: number): string[] {
  if (most === 0 || (text === "" && separator === "")) return [];
  const pieces: string[] = [];
  let start = 0;
  while (most < 0 || pieces.length < most - 1) {
    evaluation.spend(stepsForAPiece);
    const end = separator
      ? find(evaluation, text, separator, start)
      : start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
    if (end < 0 || end >= text.length) break;
    pieces.push(text.slice(start, end));
    start = end + separator.length;
  }
  pieces.push(text.slice(start));
  return pieces;
}

function replace(evaluation: Evaluation, text: unknown, old: unknown, replacement: unknown, most: unknown = -1) {
  const times = asNumber(most);
  if (old !== "") {
    const pieces = split(evaluation, asString(text), asString(old), times < 0 ? -1 : times + 1);
    return join(evaluation, pieces, asString(replacement));
  }
  // The empty string is found before and after every character.
  const pieces = ["", ...split(evaluation, asString(text), "", -1), ""];
  const replaced = pieces.splice(0, times < 0 ? pieces.length : times + 1);
  return join(evaluation, replaced, asString(replacement)) + pieces.join("");
}

function join(evaluation: Evaluation, list: unknown[], separator: string): string {
  evaluation.spend(list.length * 3);
  const texts = list.map((item) => evaluation.text(item));
  const length = texts.reduce((sum, text) => sum + text.length + separator.length, 0);
  requireRoom(length);
  evaluation.scan(length);
  return texts.join(separator);
}
