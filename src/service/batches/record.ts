import type { Batch, BatchRequest, CaseResult, CaseScore } from "../../../schemas/batch.js";
import type { Case } from "../../../schemas/dataset.js";
import { fromJson } from "../../../schemas/json-text.js";
import { hasEnded, type Run, type RunError } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import type { Runnable } from "../catalog/catalog.js";
import type { BatchCaseRow, ResultRow } from "../store/batch-cases.js";
import type { BatchRow, JobKind } from "../store/batches.js";
import { timeOf } from "../store/time-ids.js";
import { summaryOf, type Tally } from "./tally.js";

// `BatchPlan`, `CaseOutcome`, `BaselineCase` and `Tally` are stored as JSON, so their fields are a stored format.

/** A stored version, or a spec with its refs pinned. */
export type PinnedChain = Omit<Runnable, "chain">;

/** All that is needed to go on with a batch. */
export interface BatchPlan
  extends Pick<BatchRequest, "dataset" | "model" | "baseline" | "budget" | "webhook" | "metadata"> {
  keyId?: string;
  chain: PinnedChain;
  /** The stored version that was asked for, of which `chain` may be a copy with stand-ins. */
  named?: Run["chain"];
  /** One with no chain is the built-in `match`. */
  scorers: { name: string; chain?: PinnedChain }[];
  allowsEffects: boolean;
  concurrency: number;
  /** The most model calls of one case, with its scorers. */
  callsForACase: number;
  /** For the columns of a table of results. */
  inputNames: string[];
  outputNames: string[];
}

/** A case's runs: the chain's, then each scorer's in the plan's order. */
export type RunIds = (string | null | undefined)[];

export interface CaseOutcome extends Pick<Run, "status" | "text" | "outputs" | "error"> {
  run_id?: string;
  /** In the plan's order. A scorer that had nothing to judge gives `{}`. */
  scores: CaseScore[];
  /** The last runs that made unsafe calls, which a retry replays so as not to make those again. */
  hadEffects: RunIds;
}

/** What the baseline had for the same case. */
export interface BaselineCase {
  scores: (number | null | undefined)[];
  /** The runs whose calls may be reused. */
  runs: RunIds;
}

export function planOf(row: BatchRow): BatchPlan {
  return fromJson(row.request);
}

export function tallyOf(row: BatchRow): Tally {
  return fromJson(row.tally);
}

export function errorOf({ error }: BatchRow): RunError | undefined {
  return error === null ? undefined : fromJson(error);
}

export function outcomeOf({ outcome }: Pick<BatchCaseRow, "outcome">): CaseOutcome | undefined {
  return outcome === null ? undefined : fromJson(outcome);
}

export function baselineOf({ baseline }: Pick<BatchCaseRow, "baseline">): BaselineCase | undefined {
  return baseline === null ? undefined : fromJson(baseline);
}

export function batchOf(row: BatchRow): Batch {
  const { named, dataset, model, baseline, metadata, scorers, callsForACase } = planOf(row);
  const tally = tallyOf(row);
  const { scores, comparison } = summaryOf(tally, scorers);
  return {
    id: row.id,
    status: row.status,
    chain: named,
    dataset,
    model,
    baseline,
    counts: tally.counts,
    usage: tally.usage,
    max_model_calls: Math.min(callsForACase * tally.counts.total, Number.MAX_SAFE_INTEGER),
    scores,
    comparison,
    warnings: tally.warnings,
    error: hasEnded(row.status) ? errorOf(row) : undefined,
    metadata,
    created_at: new Date(timeOf(row.id)).toISOString(),
    finished_at: hasEnded(row.status) ? new Date(row.changed_at).toISOString() : undefined,
  };
}

export function resultOf(row: ResultRow, { scorers }: BatchPlan, batchStatus: string): CaseResult {
  const { id: case_id, inputs, expected } = fromJson<Case>(row.data);
  const outcome = row.state === "pending" ? undefined : outcomeOf(row);
  if (!outcome) {
    const run_id = fromJson<RunIds>(row.runs ?? "[]")[0] ?? undefined;
    const unfinished = row.run_status === null || !hasEnded(row.run_status) ? (row.run_status ?? "queued") : "running";
    return { case_id, run_id, status: hasEnded(batchStatus) ? "cancelled" : unfinished, inputs, expected, scores: {} };
  }
  const { run_id, status, text, outputs, error } = outcome;
  const baseline = baselineOf(row)?.scores;
  const scores = scorers.flatMap(({ name }, index) => {
    const own = outcome.scores[index];
    return own?.score === undefined && !own?.error
      ? []
      : [[name, { ...own, baseline: baseline?.[index] ?? undefined }]];
  });
  return { case_id, run_id, status, inputs, expected, text, outputs, error, scores: Object.fromEntries(scores) };
}

/** A batch is only ever shown to its own namespace. */
export function foundBatch(
  row: BatchRow | undefined,
  namespace: string,
  id: string,
  kind: JobKind = "batch",
): BatchRow {
  if (row?.namespace === namespace && row.kind === kind && row.status !== "draft") return row;
  throw new ChainyardError("not_found", `There is no ${kind} "${id}" in this namespace.`);
}
