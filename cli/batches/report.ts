import type { Batch, CaseResult } from "../../schemas/batch.js";
import { asText } from "../../schemas/json.js";
import type { Usage } from "../../schemas/run.js";
import { shorten } from "../../src/chains/json-schema/json-types.js";
import { counted } from "../terminal/print.js";

const mostShown = 5;

export const fixed = (value: number | undefined) => value?.toFixed(3) ?? "-";
const signed = (value: number | undefined) => (value !== undefined && value >= 0 ? "+" : "") + fixed(value);
const oneLine = (value: unknown, longest: number) => shorten(asText(value).replace(/\s+/g, " "), longest);

/** A table of the scores, with each one's change from the baseline under it. */
export function scoreLines({ scores, comparison = {} }: Batch): string[] {
  const rows = Object.entries(scores).flatMap(([name, { mean, low, high, count, errors }]) => {
    const failures = errors > 0 ? `, and the scorer failed on ${errors}` : "";
    const own = [name, fixed(mean), `${fixed(low)} to ${fixed(high)}`, counted(count, "case") + failures];
    const change = Object.hasOwn(comparison, name) ? comparison[name] : undefined;
    return change ? [own, changeRow(change)] : [own];
  });
  return tableLines([["Scorer", "Mean", "95% interval", ""], ...rows]);
}

export function changeRow({
  difference,
  low,
  high,
  better,
  worse,
}: NonNullable<Batch["comparison"]>[string]): string[] {
  const verdict = (high ?? 0) < 0 ? "a regression" : (low ?? 0) > 0 ? "a gain" : "within chance";
  return [
    "  change",
    signed(difference),
    `${signed(low)} to ${signed(high)}`,
    `${better} better, ${worse} worse: ${verdict}`,
  ];
}

export function tableLines(table: string[][]): string[] {
  const widthOf = (column: number) => Math.max(...table.map((row) => row[column]?.length ?? 0));
  return table.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}

/** The cases that scored least, and among equals those that fell furthest from the baseline. */
export async function worstOf(results: AsyncIterable<CaseResult>): Promise<CaseResult[]> {
  let worst: { result: CaseResult; score: number; change: number }[] = [];
  for await (const result of results) {
    const scores = Object.values(result.scores);
    const score = Math.min(result.status === "failed" ? 0 : 1, ...scores.map((each) => each.score ?? 0));
    const change = Math.min(0, ...scores.map(({ score = 0, baseline = score }) => score - baseline));
    if (score === 1) continue;
    worst = [...worst, { result, score, change }]
      .sort((a, b) => a.change - b.change || a.score - b.score)
      .slice(0, mostShown);
  }
  return worst.map(({ result }) => result);
}

export function caseLines(result: CaseResult): string[] {
  const values = Object.values(result.inputs);
  const inputs = oneLine(values.length === 1 ? values[0] : result.inputs, 90);
  return [
    `  ${result.case_id}: ${inputs}`,
    ...complaintsOf(result, 1).map((complaint) => `    ${oneLine(complaint, 200)}`),
  ];
}

/** Why a case failed, or each score of it that is below this one or missing. */
export function complaintsOf({ error, text, scores }: CaseResult, least: number): string[] {
  if (error)
    return [`failed${error.path && error.path !== "/" ? ` at ${error.path}` : ""}: ${error.message} [${error.code}]`];
  return Object.entries(scores).flatMap(([name, { score = 0, baseline, reason, error }]) => {
    if (error) return `${name} failed: ${error.message}`;
    const was = baseline === undefined || baseline === score ? "" : `, was ${Number(fixed(baseline))}`;
    return score < least ? `${name} ${Number(fixed(score))}${was}: ${reason ?? `The answer was: ${text}`}` : [];
  });
}

export function totalsLine({ counts: { total, succeeded, failed }, usage }: Batch, elapsedMs: number): string {
  const unrun = total - succeeded - failed;
  const cases = [`${succeeded} succeeded`, `${failed} failed`, ...(unrun > 0 ? [`${unrun} not finished`] : [])];
  return `${counted(total, "case")}: ${cases.join(", ")}. ${spentText(usage, elapsedMs)}.`;
}

export function spentText(
  { model_calls, input_tokens = 0, output_tokens = 0, cost }: Usage,
  elapsedMs: number,
): string {
  return [
    counted(model_calls, "model call"),
    ...(input_tokens + output_tokens > 0 ? [`${input_tokens} tokens in and ${output_tokens} out`] : []),
    ...(cost === undefined ? [] : [`cost ${Number(cost.toPrecision(3))}`]),
    `${(elapsedMs / 1000).toFixed(1)} s`,
  ].join(", ");
}
