import { addHistogram, bucketOf, type Histogram, histogramOf } from "./histogram.js";
import { addModelUsage, type ModelTotals, type RunUsage } from "./run-usage.js";

/** What some runs add up to. It is stored as JSON, so it is a stored format. */
export interface Totals {
  runs: number;
  failed: number;
  scored: number;
  /** The sum of their scores. */
  score: number;
  models: RunUsage["models"];
  durations: Histogram;
}

export function totalsOfRun({ failed, ms, models }: RunUsage, score: number | null): Totals {
  const durations: Histogram = ms === undefined ? [] : [[bucketOf(ms), 1]];
  return { runs: 1, failed: failed ? 1 : 0, scored: score === null ? 0 : 1, score: score ?? 0, models, durations };
}

/** Totals while they are being added up. */
export class Sum {
  private runs = 0;
  private failed = 0;
  private scored = 0;
  private score = 0;
  private readonly models = new Map<string, ModelTotals>();
  private readonly durations: number[] = [];

  add(totals: Totals, sign: 1 | -1 = 1): void {
    this.runs += sign * totals.runs;
    this.failed += sign * totals.failed;
    this.scored += sign * totals.scored;
    this.score += sign * totals.score;
    for (const [name, usage] of totals.models) this.models.set(name, addModelUsage(this.models.get(name), usage, sign));
    addHistogram(this.durations, totals.durations, sign);
  }

  get totals(): Totals {
    const { runs, failed, scored, score } = this;
    return { runs, failed, scored, score, models: [...this.models], durations: histogramOf(this.durations) };
  }
}

export function spentOf({ models }: Totals): ModelTotals {
  return models.reduce<ModelTotals>((sum, [, usage]) => addModelUsage(sum, usage, 1), [0, 0, 0]);
}
