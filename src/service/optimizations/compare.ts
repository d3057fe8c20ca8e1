import type { CaseResult } from "../../../schemas/batch.js";
import type { RunError } from "../../../schemas/run.js";
import { estimateDifference, estimateScore, sampleOf } from "../batches/intervals.js";
import { scoreOf } from "./lab.js";
import { type Progress, warn } from "./record.js";
import type { TrialBatch } from "./trial-batches.js";

/** An outage says nothing about the chain. As a score of 0, it would make whatever ran after it look like a gain. */
function fairScoreOf(result: CaseResult | undefined): number | undefined {
  return result && result.error?.code !== "model_unavailable" ? scoreOf(result) : undefined;
}

/** Both batches on the cases that have a score in each. */
export function compare(before: TrialBatch, after: TrialBatch): Pick<Progress, "before" | "after" | "comparison"> {
  const pairs = before.results.flatMap((result, index) => {
    const [was, is] = [fairScoreOf(result), fairScoreOf(after.results[index])];
    return was === undefined || is === undefined ? [] : [{ was, is }];
  });
  const measured = ({ id, usage }: TrialBatch, side: "was" | "is") => {
    const estimate = estimateScore(sampleOf(pairs.map((pair) => pair[side])));
    return estimate && { ...estimate, count: pairs.length, usage, batch_id: id };
  };
  const changes = pairs.map(({ was, is }) => is - was);
  const { mean: difference, low, high } = estimateDifference(sampleOf(changes)) ?? {};
  const [better = 0, worse = 0] = [1, -1].map((sign) => changes.filter((change) => Math.sign(change) === sign).length);
  return {
    before: measured(before, "was"),
    after: measured(after, "is"),
    comparison: { difference, low, high, count: pairs.length, better, worse },
  };
}

/** The cases that `compare` leaves out may be the hard ones, so its figures must not stand without saying so. */
export function warnOfCasesLeftOut(progress: Progress, before: TrialBatch, after: TrialBatch): void {
  const leftOut = before.results.flatMap(
    (result, index) => [result, after.results[index]].find((each) => fairScoreOf(each) === undefined) ?? [],
  );
  const [first] = leftOut;
  if (!first) return;
  const { code, message } = causeOf(first);
  const count = `${leftOut.length} of the ${before.results.length} held-out cases`;
  warn(
    progress,
    code,
    `The scores leave out ${count}, so the gain may be wrong. The case "${first.case_id}": ${message}`,
  );
}

function causeOf({ status, error, scores }: CaseResult): RunError {
  const cause = error ?? Object.values(scores).find((each) => each.error)?.error;
  if (cause) return cause;
  return status === "cancelled"
    ? { code: "budget_exceeded", message: "The budget was spent before it ran." }
    : { code: "invalid_output", message: "No scorer had anything to judge." };
}
