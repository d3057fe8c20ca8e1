import { element } from "./dom.js";

export interface Estimate {
  value?: number;
  low?: number;
  high?: number;
}

/** A mark that the styles place from `--from` to `--to`, each a share of its scale. */
export function mark(kind: string, from: number, to: number): HTMLElement {
  const made = element("i", { class: kind });
  // The content security policy refuses a `style` attribute, and allows this.
  made.style.setProperty("--from", String(from));
  made.style.setProperty("--to", String(to));
  return made;
}

export function formatScore(score: number | undefined): string {
  return score?.toFixed(2) ?? "—";
}

function formatChange(change: number | undefined): string {
  return `${change !== undefined && change > 0 ? "+" : ""}${formatScore(change)}`.replace("-", "−");
}

/** A score and its interval, on a scale from 0 to 1. */
export function scoreGauge(estimate: Estimate, tone = "good"): HTMLElement {
  return intervalGauge(estimate, `gauge ${tone}`, formatScore, (score) => score);
}

/** A difference of scores and its interval, on a scale from -1 to 1. It has a colour only where it is beyond chance. */
export function changeGauge(estimate: Estimate): HTMLElement {
  return intervalGauge(estimate, `gauge signed ${verdictOn(estimate).tone}`, formatChange, (by) => (by + 1) / 2);
}

export function verdictOn({ value, low = 0, high = 0 }: Estimate): { tone: string; words: string } {
  if (value === undefined) return { tone: "plain", words: "No case to compare" };
  if (low > 0) return { tone: "good", words: "A gain" };
  return high < 0 ? { tone: "bad", words: "A regression" } : { tone: "plain", words: "Within chance" };
}

function intervalGauge(
  { value, low, high }: Estimate,
  kind: string,
  format: typeof formatScore,
  shareOf: (value: number) => number,
): HTMLElement {
  const hasInterval = low !== undefined && high !== undefined;
  return element(
    "div",
    { class: kind },
    element("b", {}, format(value)),
    element("small", {}, hasInterval && `${format(low)} to ${format(high)}`),
    element(
      "span",
      { class: "scale" },
      hasInterval && mark("interval", shareOf(low), shareOf(high)),
      value !== undefined && mark("point", shareOf(value), shareOf(value)),
    ),
  );
}

/** How much of a total is done, in parts that each have a tone. */
export function progressBar(label: string, total: number, parts: Record<string, number>): HTMLElement {
  let done = 0;
  const marks = Object.entries(parts).map(([tone, amount]) => {
    const from = done;
    done = Math.min(total, done + amount);
    return mark(tone, from / (total || 1), done / (total || 1));
  });
  const described = { role: "progressbar", "aria-label": label, "aria-valuemax": total, "aria-valuenow": done };
  return element("div", { class: "scale", ...described }, marks);
}
