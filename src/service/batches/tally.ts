import type { Batch, CaseScore } from "../../../schemas/batch.js";
import type { RunError, Usage } from "../../../schemas/run.js";
import { emptySample, estimateDifference, estimateScore, type Sample, withValue } from "./intervals.js";

interface ScorerTally {
  scores: Sample;
  errors: number;
  /** Given where the baseline has this scorer too. */
  paired?: { differences: Sample; better: number; worse: number };
}

/** A batch's totals so far. They are kept as cases end, so that reading them takes no longer for a large batch. */
export interface Tally {
  counts: Batch["counts"];
  usage: Usage;
  scorers: ScorerTally[];
  warnings?: RunError[];
}

type BaselineScores = readonly (number | null | undefined)[];

/** `compared` says of each scorer whether the baseline has it. */
export function newTally(total: number, compared: boolean[]): Tally {
  const paired = () => ({ differences: emptySample, better: 0, worse: 0 });
  return {
    counts: { total, succeeded: 0, failed: 0 },
    usage: { model_calls: 0, input_tokens: 0, output_tokens: 0 },
    scorers: compared.map((is) => ({ scores: emptySample, errors: 0, paired: is ? paired() : undefined })),
  };
}

/** Counts a case in, or with a weight of -1 out again. */
export function countCase(
  { counts, scorers }: Tally,
  { status, scores }: { status: string; scores: CaseScore[] },
  baseline: BaselineScores = [],
  weight = 1,
): void {
  if (status === "succeeded" || status === "failed") counts[status] += weight;
  for (const [index, tally] of scorers.entries()) {
    const { score, error } = scores[index] ?? {};
    if (error) tally.errors += weight;
    if (score === undefined) continue;
    tally.scores = withValue(tally.scores, score, weight);
    const [before, { paired }] = [baseline[index], tally];
    if (!paired || typeof before !== "number") continue;
    paired.differences = withValue(paired.differences, score - before, weight);
    if (score !== before) paired[score > before ? "better" : "worse"] += weight;
  }
}

/** How a case stands to its counterpart. With several scorers it can be both worse and better. */
export function changeOf(scores: CaseScore[], baseline: BaselineScores = []): { worse: boolean; better: boolean } {
  const changes = scores.map(({ score = Number.NaN }, index) => score - (baseline[index] ?? Number.NaN));
  return { worse: changes.some((change) => change < 0), better: changes.some((change) => change > 0) };
}

/** Adds to a total in place. Missing usage is not zero: a count stays out until some run gives it. */
export function addUsage(total: Usage, more: Usage): void {
  // Each field of a usage is a number.
  for (const [name, amount] of Object.entries(more) as [keyof Usage, number | undefined][]) {
    if (amount) total[name] = Number(((total[name] ?? 0) + amount).toPrecision(12));
  }
  if (more.cost === 0) total.cost ??= 0;
  for (const name of ["input_tokens", "output_tokens"] as const)
    if (more[name] === undefined && total[name] === 0) total[name] = undefined;
}

/** Keeps, once each, the warnings that the budget does not hold. Any other is about one run, which shows it. */
export function addWarnings(total: Pick<Tally, "warnings">, more: readonly RunError[] = []): void {
  for (const { code, message } of more) {
    if (code === "unpriced_model" && !total.warnings?.some((known) => known.message === message))
      total.warnings = [...(total.warnings ?? []), { code, message }];
  }
}

export function summaryOf(tally: Tally, scorers: { name: string }[]): Pick<Batch, "scores" | "comparison"> {
  const summary: Pick<Batch, "scores" | "comparison"> = { scores: {} };
  for (const [index, { scores, errors, paired }] of tally.scorers.entries()) {
    const name = scorers[index]?.name ?? "";
    summary.scores[name] = { ...estimateScore(scores), count: scores.count, errors };
    if (!paired) continue;
    const { differences, better, worse } = paired;
    const { mean, low, high } = estimateDifference(differences) ?? {};
    summary.comparison ??= {};
    summary.comparison[name] = { difference: mean, low, high, count: differences.count, better, worse };
  }
  return summary;
}
