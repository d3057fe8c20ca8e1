import { type Evaluation, wrongValue } from "./evaluation.js";

export const aTimeZone = "a time zone such as Europe/Paris, UTC or +05:30";

const fixedOffset = /^([+-]?)([01]?\d|2[0-3]):([0-5]\d)(?::(\d\d))?$/;
const stepsForALookup = 500;
const stepsForAMiss = 20_000;

/** By name in lower case. Only real zones are kept, so it holds some hundreds at most. */
const formats = new Map<string, Intl.DateTimeFormat>();

export function isTimeZone(zone: string): boolean {
  return fixedOffset.test(zone) || formatFor(zone) !== undefined;
}

/** How many seconds a zone's clocks are ahead of UTC at a moment. */
export function offsetAt(date: Date, zone: string, evaluation: Evaluation): number {
  if (fixedOffset.test(zone)) return secondsOf(zone);
  const format = formatFor(zone);
  evaluation.spend(format ? stepsForALookup : stepsForAMiss);
  return format ? secondsOf(format.format(date).split("GMT")[1] ?? "") : wrongValue(aTimeZone, zone);
}

/** As RFC 3339 ends a time. */
export function offsetText(seconds: number): string {
  if (seconds === 0) return "Z";
  const clock = new Date(Math.abs(seconds) * 1000).toISOString().slice(11, seconds % 60 === 0 ? 16 : 19);
  return (seconds < 0 ? "-" : "+") + clock;
}

function secondsOf(offset: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = fixedOffset.exec(offset) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

function formatFor(zone: string): Intl.DateTimeFormat | undefined {
  if (!/^[A-Za-z][\w/+-]{0,63}$/.test(zone)) return undefined;
  const timeZone = zone.toLowerCase();
  try {
    const format = formats.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    formats.set(timeZone, format);
    return format;
  } catch {
    return undefined;
  }
}
