import type { Values } from "../../../schemas/json.js";
import { fromJson } from "../../../schemas/json-text.js";
import type { Method, Optimization } from "../../../schemas/optimization.js";
import { hasEnded } from "../../../schemas/run.js";
import { type BatchPlan, errorOf } from "../batches/record.js";
import type { BatchRow } from "../store/batches.js";
import { timeOf } from "../store/time-ids.js";

// Both types are stored as JSON, so their fields are a stored format.

/** The plan of a batch that would score the original on every case, and what the search adds to it. */
export interface OptimizationPlan extends BatchPlan, Pick<Optimization, "seed" | "split"> {
  /** The spec that was asked for, pinned, without the stand-ins. */
  original: Values;
  replace: Record<string, string | Values>;
  methods: Method[];
  teacher?: string;
}

export type Progress = Pick<
  Optimization,
  "stage" | "spec" | "before" | "after" | "comparison" | "trials" | "usage" | "warnings"
>;

export function newProgress(): Progress {
  return { trials: [], usage: { model_calls: 0, input_tokens: 0, output_tokens: 0 } };
}

export function warn(progress: Progress, code: string, message: string): void {
  progress.warnings = [...(progress.warnings ?? []), { code, message }];
}

export function optimizationOf(row: BatchRow): Optimization {
  const { named, dataset, budget, seed, split, metadata } = fromJson<OptimizationPlan>(row.request);
  const { stage, spec, ...progress } = fromJson<Progress>(row.tally);
  const end = hasEnded(row.status)
    ? { spec, error: errorOf(row), finished_at: new Date(row.changed_at).toISOString() }
    : { stage };
  const created_at = new Date(timeOf(row.id)).toISOString();
  return {
    id: row.id,
    status: row.status,
    chain: named,
    dataset,
    budget,
    seed,
    split,
    ...progress,
    metadata,
    created_at,
    ...end,
  };
}
