import type { CaseResult } from "../../../schemas/batch.js";
import type { Values } from "../../../schemas/json.js";
import { fromJson } from "../../../schemas/json-text.js";
import { hasEnded } from "../../../schemas/run.js";
import { digestOfValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import type { CaseIdentity, EndedCaseRow } from "../store/batch-cases.js";
import type { BatchRow } from "../store/batches.js";
import type { BatchDeps } from "./batch-deps.js";
import { type BaselineCase, type CaseOutcome, foundBatch, planOf } from "./record.js";

interface EarlierCase extends Pick<CaseResult, "case_id" | "run_id" | "scores"> {
  digest: string;
}

/** Earlier results to compare with: a batch's, or those that were saved from one. */
export interface Baseline {
  scorers: string[];
  withIds(ids: string[]): Promise<EarlierCase[]>;
  withInputs(digest: string): Promise<EarlierCase | undefined>;
}

/** The same for a cell that one chain reads as text and another as a number. */
export function digestOfInputs(inputs: Values): string {
  const asRead = Object.entries(inputs).map(([name, value]) => [
    name,
    typeof value === "object" ? value : String(value),
  ]);
  return digestOfValue(Object.fromEntries(asRead)).slice(0, 32);
}

export async function storedBaseline(deps: BatchDeps, namespace: string, id: string): Promise<Baseline> {
  const row = foundBatch(await deps.batches.get(id), namespace, id);
  if (!hasEnded(row.status))
    throw new ChainyardError("conflict", `The baseline is still ${row.status}. Compare with it once it has ended.`);
  return endedCasesOf(deps, row);
}

export function endedCasesOf({ cases }: BatchDeps, row: BatchRow): Baseline {
  const { id } = row;
  const scorers = planOf(row).scorers.map(({ name }) => name);
  const earlierCase = ({ case_id, inputs_digest, outcome }: EndedCaseRow): EarlierCase => {
    const { run_id, scores } = fromJson<CaseOutcome>(outcome ?? "");
    const named = Object.fromEntries(scorers.map((name, index) => [name, scores[index] ?? {}]));
    return { case_id, digest: inputs_digest, run_id, scores: named };
  };
  return {
    scorers,
    withIds: async (ids) => (await cases.endedWithIds(id, ids)).map(earlierCase),
    async withInputs(digest) {
      const found = await cases.endedWithInputs(id, digest);
      return found && earlierCase(found);
    },
  };
}

export function savedBaseline(results: readonly CaseResult[]): Baseline {
  const all = results.map((result) => ({ ...result, digest: digestOfInputs(result.inputs) }));
  const byId = new Map(all.map((earlier) => [earlier.case_id, earlier]));
  const byInputs = new Map(all.toReversed().map((earlier) => [earlier.digest, earlier]));
  return {
    scorers: [...new Set(results.flatMap(({ scores }) => Object.keys(scores).filter((name) => !scores[name]?.error)))],
    withIds: async (ids) => ids.flatMap((id) => byId.get(id) ?? []),
    withInputs: async (digest) => byInputs.get(digest),
  };
}

/**
 * The baseline's case for each of these. Row numbers shift when a row is added, so equal inputs come first, and an id
 * alone counts only where it is no row's number.
 */
export async function pairWith(baseline: Baseline, rows: CaseIdentity[]): Promise<(EarlierCase | undefined)[]> {
  const found = await baseline.withIds(rows.map((row) => row.case_id));
  const byId = new Map(found.map((earlier) => [earlier.case_id, earlier]));
  const paired: (EarlierCase | undefined)[] = [];
  for (const { case_id, inputs_digest, position } of rows) {
    const named = byId.get(case_id);
    const same = named?.digest === inputs_digest ? named : await baseline.withInputs(inputs_digest);
    paired.push(same ?? (case_id === String(position) ? undefined : named));
  }
  return paired;
}

export function baselineCaseOf(
  { run_id, scores }: Omit<EarlierCase, "digest">,
  scorers: string[],
  reuse: boolean,
): BaselineCase {
  const own = scorers.map((name) => (Object.hasOwn(scores, name) ? scores[name] : undefined));
  return { scores: own.map((each) => each?.score), runs: reuse ? [run_id, ...own.map((each) => each?.run_id)] : [] };
}
