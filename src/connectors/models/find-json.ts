import type { Values } from "../../../schemas/json.js";
import { closingQuote, toJson } from "../../../schemas/json-text.js";
import { fromForeignJson, scanJson } from "../../base/text/scan-json.js";

const deepest = 128;
/** A failed parse costs microseconds whatever its length, so their number is bounded too. */
const mostCandidates = 256;
const none = "it holds no JSON object.";

export function findJsonObject(text: string): Values | undefined {
  const found = readJsonObject(text);
  return typeof found === "string" ? undefined : found;
}

/**
 * The first JSON object in a reply, bare or wrapped in prose or a fence, or else what is wrong. Unless it is read
 * `strictly`, it may have slips with one plain meaning. A comment is not one, since it often stands for what was left
 * out. An object that is cut short is never completed, and those inside it are never taken for the answer.
 */
export function readJsonObject(text: string, strictly = false): Values | string {
  // Only a brace before a quote or its own end opens an object: others are prose, such as `{name}`.
  const opening = /\{\s*["}]/g;
  let fault: string | undefined;
  let mended: Values | undefined;
  for (let tried = 0; tried < mostCandidates; tried++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const { end, depth } = measure(text, start);
    if (end === undefined) {
      fault ??= "its JSON object is never closed.";
      break;
    }
    opening.lastIndex = end;
    if (depth > deepest) continue;
    const json = text.slice(start, end);
    // A later object may be the model's own correction.
    const exact = parse(json);
    if (exact) return exact;
    if (strictly || mended) continue;
    mended = parse(mend(json));
    fault ??= mended ? undefined : faultIn(mend(json));
  }
  if (strictly) return none;
  return (
    mended ?? fault ?? (/\{\s*(?:'|\w+\s*:)/.test(text) ? `${none} Its names and strings need double quotes.` : none)
  );
}

/** Whether the text stops in a string of a JSON object or list. */
export function endsInsideJson(text: string): boolean {
  const opening = /[{[]\s*"/g;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const { end, quoted } = measure(text, found.index);
    if (end === undefined) return quoted;
    opening.lastIndex = end;
  }
  return false;
}

function parse(json: string): Values | undefined {
  try {
    return fromForeignJson<Values>(json);
  } catch {
    return undefined;
  }
}

function faultIn(json: string): string {
  const { offset, reason } = scanJson(json) ?? { offset: 0, reason: "it cannot be read" };
  return `its JSON is not valid at ${toJson(json.slice(offset, offset + 30))}: ${reason}.`;
}

function mend(json: string): string {
  const pieces: string[] = [];
  for (let at = 0; at < json.length; ) {
    const quote = json.indexOf('"', at);
    const start = quote < 0 ? json.length : quote;
    const end = closingQuote(json, start) + 1;
    pieces.push(mendBetweenStrings(json.slice(at, start)), mendString(json.slice(start, end)));
    at = end;
  }
  return pieces.join("");
}

/** Drops each comma between a value and a closing bracket, and translates Python's words. */
function mendBetweenStrings(json: string): string {
  return json
    .replace(/([[{,:]\s*)?,(?=\s*[\]}])/g, (comma, empty) => (empty ? comma : ""))
    .replace(/\b(?:True|False|None)\b/g, (word) => (word === "None" ? "null" : word.toLowerCase()));
}

/** Escapes the control characters, and frees an apostrophe of its backslash. */
function mendString(json: string): string {
  return json
    .replace(/\\./g, (sequence) => (sequence === "\\'" ? "'" : sequence))
    .replace(/[^ -\uffff]/g, (control) => toJson(control).slice(1, -1));
}

/** Where the bracket at `start` closes, how deep its contents nest, and whether the text ends in a string. */
function measure(text: string, start: number): { end?: number; depth: number; quoted: boolean } {
  const [opener, closer] = text[start] === "{" ? "{}" : "[]";
  let [open, level, depth] = [0, 0, 0];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = closingQuote(text, at);
    else if (character === "{" || character === "[") depth = Math.max(depth, ++level);
    else if (character === "}" || character === "]") level--;
    if (at === text.length) return { depth, quoted: true };
    if (character === opener) open++;
    else if (character === closer && --open === 0) return { end: at + 1, depth, quoted: false };
  }
  return { depth, quoted: false };
}
