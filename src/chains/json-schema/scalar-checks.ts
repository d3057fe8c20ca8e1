import { isIPv4, isIPv6 } from "node:net";
import { z } from "zod";
import type { JsonSchema } from "../../../schemas/json.js";
import { compareNumbers, isNumeric, type Numeric, writtenInteger } from "../../../schemas/json-text.js";
import { countCodePoints } from "../../base/bounded/code-points.js";
import { matchesPattern, patternProblem } from "../../base/bounded/pattern.js";
import { type Check, countChecks, mismatch } from "./check.js";
import { quote } from "./json-types.js";
import { withUnicodeClasses } from "./unicode-classes.js";

const longestFormatted = 8192;
/** The zone may be left out, and a space may stand for the T, as pydantic has it. */
const timeOfDay = /^[T ]([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)?$/i;

/** The formats that are enforced, each in linear time. Any other is an annotation. */
const formats = new Map<unknown, [phrase: string, test: (text: string) => boolean]>([
  ["date", ["a date such as 2025-01-31", (text) => z.regexes.date.test(text)]],
  [
    "date-time",
    [
      "a date and time such as 2025-01-31T09:30:00Z",
      (text) => z.regexes.date.test(text.slice(0, 10)) && timeOfDay.test(text.slice(10)),
    ],
  ],
  ["time", ["a time such as 09:30:00Z", (text) => timeOfDay.test(`T${text}`)]],
  ["email", ["an email address", (text) => /^[^\s@]+@[^\s@]+$/.test(text)]],
  ["uri", ["an absolute URI", (text) => !/\s/.test(text) && URL.canParse(text)]],
  ["uuid", ["a UUID", (text) => z.regexes.guid.test(text)]],
  ["ipv4", ["an IPv4 address", isIPv4]],
  ["ipv6", ["an IPv6 address", isIPv6]],
]);

const numberRules: [keyword: string, phrase: string, holds: (value: Numeric, bound: Numeric) => boolean][] = [
  ["minimum", "at least", (value, bound) => compareNumbers(value, bound) >= 0],
  ["maximum", "at most", (value, bound) => compareNumbers(value, bound) <= 0],
  ["exclusiveMinimum", "more than", (value, bound) => compareNumbers(value, bound) > 0],
  ["exclusiveMaximum", "less than", (value, bound) => compareNumbers(value, bound) < 0],
  ["multipleOf", "a multiple of", isMultiple],
];

/** Allows for binary fractions, in which 19.99 / 0.01 is not quite whole. */
function isMultiple(value: Numeric, unit: Numeric): boolean {
  const [whole, wholeUnit] = [writtenInteger(value), writtenInteger(unit)];
  if (whole !== undefined && wholeUnit !== undefined) return whole % wholeUnit === 0n;
  if (Number.isInteger(Number(unit))) return Number(value) % Number(unit) === 0;
  const times = Number(value) / Number(unit);
  return Math.abs(times - Math.round(times)) <= Math.abs(times) * 4 * Number.EPSILON;
}

export function numberChecks(schema: JsonSchema): Check<Numeric>[] {
  return numberRules.flatMap(([keyword, phrase, holds]): Check<Numeric>[] => {
    const bound = schema[keyword];
    if (!isNumeric(bound)) return [];
    return [(value) => (holds(value, bound) ? undefined : mismatch(() => `must be ${phrase} ${bound}, not ${value}`))];
  });
}

export function stringChecks(schema: JsonSchema): Check<string>[] {
  const checks = countChecks(schema, "Length", ["character", "characters"], countCodePoints);
  const { pattern } = schema;
  if (typeof pattern === "string") {
    const wider = withUnicodeClasses(pattern);
    const mayFitWider = (text: string) => wider !== pattern && /\P{ASCII}/u.test(text) && !patternProblem(wider);
    checks.push((text, work) => {
      if (matchesPattern(pattern, text, work)) return undefined;
      if (mayFitWider(text) && matchesPattern(wider, text, work)) return undefined;
      return mismatch(() => `must match the pattern ${quote(pattern)}, which ${quote(text)} does not`);
    });
  }
  const format = formats.get(schema.format);
  if (format) {
    const [phrase, test] = format;
    checks.push((text, work) => {
      work.spend(16 + Math.min(text.length, longestFormatted));
      if (text.length <= longestFormatted && test(text)) return undefined;
      return mismatch(() => `must be ${phrase}, not ${quote(text)}`);
    });
  }
  return checks;
}
