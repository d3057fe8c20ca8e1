import type { CaseResult } from "../../../schemas/batch.js";
import { asText, type Values } from "../../../schemas/json.js";
import type { BatchPlan } from "./record.js";

type Column = [name: string, read: (result: CaseResult) => unknown];

/** Results as the lines of a table. It starts with a byte order mark, without which Excel misreads UTF-8. */
export async function* resultsAsCsv(results: AsyncIterable<CaseResult>, plan: BatchPlan): AsyncGenerator<string> {
  const own = (values: Values = {}, name: string) => (Object.hasOwn(values, name) ? values[name] : undefined);
  const columns: Column[] = [
    ["case_id", (result) => result.case_id],
    ["run_id", (result) => result.run_id],
    ["status", (result) => result.status],
    ...plan.inputNames.map((name): Column => [`inputs.${name}`, ({ inputs }) => own(inputs, name)]),
    ["expected", (result) => result.expected],
    ["text", (result) => result.text],
    ...plan.outputNames.map((name): Column => [`outputs.${name}`, ({ outputs }) => own(outputs, name)]),
    ["error", ({ error }) => error && `${error.code}: ${error.message}`],
    ...plan.scorers.flatMap(({ name }): Column[] => [
      [`scores.${name}`, ({ scores }) => scores[name]?.score],
      [`reasons.${name}`, ({ scores }) => scores[name]?.error?.message ?? scores[name]?.reason],
    ]),
  ];
  yield `\uFEFF${lineOf(columns.map(([name]) => name))}`;
  for await (const result of results) yield lineOf(columns.map(([, read]) => read(result)));
}

function lineOf(values: unknown[]): string {
  return `${values.map(cellOf).join(",")}\r\n`;
}

/** Text that a spreadsheet would take for a formula gets an apostrophe, which keeps it text. */
function cellOf(value: unknown): string {
  const text = value === undefined ? "" : asText(value);
  const safe = typeof value === "string" && /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
