import { z } from "zod";
import { asNumber, asString, finite, wrongValue } from "./evaluation.js";
import type { Expression, Operation } from "./expression.js";
import { typed } from "./result-schemas.js";
import { offsetAt, offsetText } from "./time-zones.js";

const timeOfDay = /^(T\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d))?$/;
const durationPart = /(\d+(?:\.\d+)?)(h|ms|m|s|us|ns)/g;
const secondsIn: Record<string, number> = { h: 3600, m: 60, s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9 };

const ofOne = (gives: Operation["gives"], convert: (value: unknown) => unknown): Operation => ({
  arity: [1, 1],
  gives,
  apply(evaluation, value) {
    evaluation.spend(150);
    return convert(value);
  },
});

/** JSON has no times, so a timestamp and a duration are numbers of seconds, which the usual operators work on. */
export const timeFunctions: Record<string, Operation> = {
  today: {
    arity: [0, 1],
    gives: typed.string,
    apply(evaluation, zone) {
      evaluation.spend(150);
      const now = evaluation.bindings.now();
      const offset = zone === undefined ? 0 : offsetAt(new Date(now), asString(zone), evaluation);
      return new Date(now + offset * 1000).toISOString().slice(0, 10);
    },
  },
  timestamp: ofOne(typed.number, (value) => (typeof value === "number" ? value : parseTimestamp(asString(value)))),
  duration: ofOne(typed.number, (value) => parseDuration(asString(value))),
  isoDate: inZone(typed.string, (local) => local.toISOString().slice(0, 10)),
  isoTime: inZone(typed.string, (local, offset) => local.toISOString().replace(/(\.000)?Z/, offsetText(offset))),
  getFullYear: inZone(typed.integer, (local) => local.getUTCFullYear()),
  getMonth: inZone(typed.integer, (local) => local.getUTCMonth()),
  getDate: inZone(typed.integer, (local) => local.getUTCDate()),
  getDayOfMonth: inZone(typed.integer, (local) => local.getUTCDate() - 1),
  getDayOfWeek: inZone(typed.integer, (local) => local.getUTCDay()),
  getDayOfYear: inZone(typed.integer, (local) => (local.getTime() - new Date(local).setUTCMonth(0, 1)) / 86_400_000),
  getHours: inZone(typed.integer, (local) => local.getUTCHours()),
  getMinutes: inZone(typed.integer, (local) => local.getUTCMinutes()),
  getSeconds: inZone(typed.integer, (local) => local.getUTCSeconds()),
  getMilliseconds: inZone(typed.integer, (local) => local.getUTCMilliseconds()),
};

/** Which argument of a function is a time zone, if it takes one. */
export function zoneArgumentOf(name: string): number | undefined {
  if (name === "today") return 0;
  return timeFunctions[name]?.arity[1] === 2 ? 1 : undefined;
}

/** On a duration CEL gives these another meaning: its whole length in that unit. */
export const lengthsOfDuration = new Map(
  Object.entries({ getHours: 3_600_000, getMinutes: 60_000, getSeconds: 1000, getMilliseconds: 1 }).map(
    ([name, ms]) => [
      name,
      ofOne(typed.integer, (seconds) => finite(Math.trunc(Math.round(asNumber(seconds) * 1000) / ms))),
    ],
  ),
);

/** `read` gets a date whose UTC fields are what the zone's clocks show. */
function inZone(gives: Operation["gives"], read: (local: Date, offset: number) => unknown): Operation {
  return {
    arity: [1, 2],
    gives,
    apply(evaluation, seconds, zone) {
      evaluation.spend(150);
      const offset = zone === undefined ? 0 : offsetAt(dateAt(seconds), asString(zone), evaluation);
      return read(dateAt(asNumber(seconds) + offset), offset);
    },
  };
}

function parseTimestamp(text: string): number {
  const ms = z.regexes.date.test(text.slice(0, 10)) && timeOfDay.test(text.slice(10)) ? Date.parse(text) : Number.NaN;
  return Number.isNaN(ms) ? wrongValue("a time such as 2025-01-31 or 2025-01-31T09:30:00Z", text) : ms / 1000;
}

function parseDuration(text: string): number {
  const parts = text.length > 40 ? "" : text.replace(/^[+-]/, "");
  if (parts === "" || parts.replace(durationPart, "") !== "") wrongValue("a duration such as 1h30m or 90s", text);
  let seconds = 0;
  for (const [, amount, unit = ""] of parts.matchAll(durationPart)) seconds += Number(amount) * (secondsIn[unit] ?? 0);
  return finite(text.startsWith("-") ? -seconds : seconds);
}

function dateAt(seconds: unknown): Date {
  const date = new Date(Math.round(asNumber(seconds) * 1000));
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? date : wrongValue("a timestamp before the year 10000", seconds);
}

/** Both are numbers of seconds, so only the way in which one was made tells a duration from a timestamp. */
export function timeKindOf(expression: Expression | undefined): "timestamp" | "duration" | undefined {
  if (expression?.kind !== "call") return undefined;
  const { name, operands } = expression;
  if (name === "timestamp" || name === "duration") return name;
  if (name === "-_") return timeKindOf(operands[0]);
  if (name !== "+" && name !== "-") return undefined;
  const [left, right] = operands.map(timeKindOf);
  if (name === "-" && right === "timestamp") return "duration";
  return left === "timestamp" || right === "timestamp" ? "timestamp" : left && right;
}
