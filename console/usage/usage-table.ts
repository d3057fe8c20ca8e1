import type { UsageRow } from "../../schemas/usage.js";
import type { Child } from "../view/dom.js";
import { formatCost, formatDuration, formatTokens } from "../view/format.js";
import { formatScore } from "../view/gauges.js";
import { type Column, tableOf } from "../view/table.js";

const figures: Column<UsageRow>[] = [
  { title: "Runs", cell: ({ runs }) => runs.toLocaleString(), style: "number" },
  { title: "Failed", cell: ({ failed }) => failed.toLocaleString(), style: "number" },
  { title: "Tokens", cell: formatTokens, style: "number minor" },
  { title: "Cost", cell: ({ cost }) => formatCost(cost), style: "number" },
  { title: "Median", cell: ({ p50_ms }) => formatDuration(p50_ms), style: "number minor" },
  { title: "95th percentile", cell: ({ p95_ms }) => formatDuration(p95_ms), style: "number minor" },
  {
    title: "Feedback",
    cell: ({ score, scored }) => scored > 0 && `${formatScore(score)} from ${scored.toLocaleString()}`,
    style: "number",
  },
];

/** Rows of usage, each under the name that `cell` gives its group. */
export function usageTable(rows: UsageRow[], title: string, cell: (row: UsageRow) => Child): HTMLElement {
  return tableOf(rows, [{ title, cell }, ...figures], "Nothing ran in this time.");
}
