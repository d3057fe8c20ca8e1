import type { CaseResult } from "../../schemas/batch.js";
import { complaintsOf } from "./report.js";

/** A JUnit report with a test for each case, which fails on a score below `least`. `results` is read twice, for the totals. */
export async function* junitLines(
  suite: string,
  results: () => AsyncIterable<CaseResult>,
  least: number,
): AsyncGenerator<string> {
  const totals = { tests: 0, failure: 0, error: 0, skipped: 0 };
  for await (const result of results()) {
    const verdict = verdictOf(result, least);
    totals.tests += 1;
    if (verdict) totals[verdict] += 1;
  }
  const counts = `tests="${totals.tests}" failures="${totals.failure}" errors="${totals.error}" skipped="${totals.skipped}"`;
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n  <testsuite name="${escaped(suite)}" ${counts}>\n`;
  for await (const result of results()) {
    const verdict = verdictOf(result, least);
    const opening = `    <testcase classname="${escaped(suite)}" name="${escaped(result.case_id)}"`;
    const message = escaped(complaintsOf(result, least).join("\n"));
    yield verdict ? `${opening}><${verdict} message="${message}"/></testcase>\n` : `${opening}/>\n`;
  }
  yield "  </testsuite>\n</testsuites>\n";
}

function verdictOf({ status, scores }: CaseResult, least: number): "failure" | "error" | "skipped" | undefined {
  if (status !== "succeeded") return status === "failed" ? "error" : "skipped";
  if (Object.values(scores).some(({ error }) => error)) return "error";
  return Object.values(scores).some(({ score = 1 }) => score < least) ? "failure" : undefined;
}

/** XML cannot hold most control characters in any form. */
function escaped(text: string): string {
  return text
    .replace(/[^\P{Cc}\t\n\r]|[\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
