import type { UsageRow } from "../../schemas/usage.js";
import { element } from "../view/dom.js";
import { mark } from "../view/gauges.js";
import { panel } from "../view/panel.js";

interface Series {
  name: string;
  tone: string;
  of(row: UsageRow): number | undefined;
}

export interface Chart {
  title: string;
  /** The whole, and then any part of it, which is drawn in front. */
  series: [Series, ...Series[]];
  format(value: number): string;
  /** The top of its scale, where that is fixed. */
  top?: number;
}

/** A bar for each day, under the figure for all of them. It is nothing where no run has such a figure. */
export function dayChart({ title, series, format, top }: Chart, days: string[], rows: UsageRow[], total: UsageRow) {
  const [whole] = series;
  const overall = whole.of(total);
  if (overall === undefined) return undefined;
  const byDay = new Map(rows.map((row) => [row.day, row]));
  const most = top ?? Math.max(0, ...rows.map((row) => whole.of(row) ?? 0));

  const bars = days.map((day) => {
    const row = byDay.get(day);
    const shown = series.flatMap(({ name, tone, of }) => {
      const value = row && of(row);
      return value === undefined ? [] : [{ name, tone, value }];
    });
    const told = [formatDay(day), ...shown.map(({ name, value }) => `${name}: ${format(value)}`)].join("\n");
    // On a fixed scale, a zero is a result.
    const marks = shown.map(({ tone, value }) => (value > 0 || top !== undefined) && mark(tone, 0, value / most));
    return element("span", { title: told }, marks);
  });
  const keys = series.map(({ name, tone }) => element("span", { class: `key ${tone}` }, name));
  const chart = element(
    "div",
    {},
    element("div", { class: "axis" }, element("span", {}, format(most)), element("span", {}, keys)),
    element(
      "div",
      { class: "bars", role: "img", "aria-label": `${title} by day. The table by day has the figures.` },
      bars,
    ),
    element(
      "div",
      { class: "axis" },
      [days[0], days.at(-1)].map((day) => day && element("span", {}, formatDay(day))),
    ),
  );
  return panel(title, element("span", { class: "total" }, format(overall)), element("div", { class: "body" }, chart));
}

export function formatDay(day: string): string {
  return new Date(day).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
}
