import { z } from "zod";
import { asNumber, asString, finite, wrongValue } from "./evaluation.js";
import type { Operation } from "./expression.js";
import { typed } from "./result-schemas.js";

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
    arity: [0, 0],
    gives: typed.string,
    apply(evaluation) {
      evaluation.spend(150);
      return evaluation.bindings.today();
    },
  },
  timestamp: ofOne(typed.number, (value) => (typeof value === "number" ? value : parseTimestamp(asString(value)))),
  duration: ofOne(typed.number, (value) => parseDuration(asString(value))),
  isoDate: ofOne(typed.string, (seconds) => dateAt(seconds).toISOString().slice(0, 10)),
  isoTime: ofOne(typed.string, (seconds) => dateAt(seconds).toISOString().replace(".000Z", "Z")),
  getFullYear: ofOne(typed.integer, (seconds) => dateAt(seconds).getUTCFullYear()),
  getMonth: ofOne(typed.integer, (seconds) => dateAt(seconds).getUTCMonth()),
  getDate: ofOne(typed.integer, (seconds) => dateAt(seconds).getUTCDate()),
  getDayOfWeek: ofOne(typed.integer, (seconds) => dateAt(seconds).getUTCDay()),
};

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
