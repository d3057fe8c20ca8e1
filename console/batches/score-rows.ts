import type { Batch } from "../../schemas/batch.js";
import { type Child, element } from "../view/dom.js";
import { counted } from "../view/format.js";
import { changeGauge, scoreGauge, verdictOn } from "../view/gauges.js";

type Summary = Omit<Batch["scores"][string], "errors"> & { errors?: number };
type Comparison = NonNullable<Batch["comparison"]>[string];

export const aboutIntervals = "Each with its 95% interval";

export function scoreRow(title: Child, { mean, low, high, count, errors }: Summary, tone?: string): HTMLElement {
  const note = [counted(count, "case"), !!errors && `, ${counted(errors, "scorer error")}`];
  return row(title, scoreGauge({ value: mean, low, high }, tone), note);
}

export function changeRow({ difference, low, high, better, worse }: Comparison): HTMLElement {
  const estimate = { value: difference, low, high };
  const note = `${verdictOn(estimate).words}: ${better.toLocaleString()} better, ${worse.toLocaleString()} worse`;
  return row("Change", changeGauge(estimate), note);
}

function row(title: Child, gauge: HTMLElement, note: Child): HTMLElement {
  return element("div", { class: "score" }, element("span", {}, title), gauge, element("small", {}, note));
}
