import { isObject } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { percentEncode } from "./request.js";

export interface Redactor {
  /** With `cut`, the text's end goes too, since it may hold the first part of a secret. */
  text(text: string, cut?: boolean): string;
  /** Every string in a JSON value, keys included. */
  value(value: unknown): unknown;
}

export const redacted = "[redacted]";

/** A shorter value, such as an API's version, is no secret, and removing it would shred every response. */
const shortestSecret = 4;
const longestEscape = 6;
const punctuation = /[^A-Za-z0-9]/gu;
const mostPunctuation = 100;
const htmlNames: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };
const jsonLetters: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t" };

/** Removes configured values from what comes back, whether plain, JSON-escaped, percent-encoded or HTML-escaped. */
export function createRedactor(values: readonly string[]): Redactor {
  const secrets = [...new Set(values.flatMap(secretsIn))]
    .filter((secret) => secret.length >= shortestSecret)
    .sort((a, b) => b.length - a.length);
  const margin = (secrets[0]?.length ?? 0) * longestEscape;
  if (secrets.length === 0) return { text: (text) => text, value: (value) => value };
  const removers = secrets.map(removerOf);

  function text(source: string, cut = false): string {
    const clean = removers.reduce((left, remove) => remove(left), source);
    return cut ? clean.slice(0, -margin) : clean;
  }
  function value(source: unknown): unknown {
    if (typeof source === "string") return text(source);
    if (Array.isArray(source)) return source.map(value);
    if (!isObject(source)) return source;
    return Object.fromEntries(Object.entries(source).map(([key, item]) => [text(key), value(item)]));
  }
  return { text, value };
}

/** A caller's token is new at each run, so its pattern is compiled only for a text that seems to hold it. */
function removerOf(secret: string): (text: string) => string {
  const runs = secret.split(punctuation);
  const longestRun = runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
  let pattern: RegExp | undefined;
  return (text) => {
    if (!text.includes(longestRun)) return text;
    // A pattern for a very long one would be too slow. It goes whole in its usual forms, and otherwise loses its end.
    const isLong = runs.length > mostPunctuation;
    const spelt = isLong ? secret.slice(-mostPunctuation) : secret;
    pattern ??= new RegExp(spelt.replace(punctuation, spellings), "g");
    const forms = isLong ? [toJson(secret).slice(1, -1).replaceAll("/", "\\/"), secret, percentEncode(secret)] : [];
    return forms.reduce((left, form) => left.replaceAll(form, redacted), text).replace(pattern, redacted);
  };
}

/** The value itself, the token of `Bearer token`, and what a `Basic` token encodes. */
function secretsIn(value: string): string[] {
  const [, scheme, token] = /^([A-Za-z-]+) +(\S+)$/.exec(value.trim()) ?? [];
  if (token === undefined) return [value.trim()];
  if (scheme?.toLowerCase() !== "basic") return [value, token];
  const pair = Buffer.from(token, "base64").toString();
  const [user = "", ...password] = pair.split(":");
  return [value, token, pair, password.join(":") || user];
}

/** A pattern for the ways in which a server may write one character that is not a letter or digit. */
function spellings(character: string): string {
  const hex = (code: number, width: number) => code.toString(16).padStart(width, "0");
  const anyCase = (digits: string) => digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const units = character.split("").map((unit) => hex(unit.charCodeAt(0), 4));
  const plain = units.map((unit) => `\\u${unit}`).join("");
  const point = character.codePointAt(0) ?? 0;
  const forms = [
    `\\\\{1,3}${jsonLetters[character] ?? plain}`,
    units.map((unit) => `\\\\{1,2}u${anyCase(unit)}`).join(""),
    [...Buffer.from(character)].map((byte) => `%(?:25)?${anyCase(hex(byte, 2))}`).join(""),
    `&#0?${point};|&#x${anyCase(hex(point, 2))};`,
    htmlNames[character] && `&${htmlNames[character]};`,
    character === " " && "\\+",
    plain,
  ];
  return `(?:${forms.filter(Boolean).join("|")})`;
}
