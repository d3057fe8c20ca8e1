import type { UsageGroup, UsageRow } from "../../schemas/usage.js";
import type { ConsolePage, Visit } from "../pages/page.js";
import { linkTo, withQuery } from "../view/address.js";
import { choiceLinks } from "../view/choice-links.js";
import { type Child, element } from "../view/dom.js";
import { formatCost, formatDuration } from "../view/format.js";
import { formatScore } from "../view/gauges.js";
import { pageHeading } from "../view/panel.js";
import { emptyPanel } from "../view/table.js";
import { type Chart, dayChart, formatDay } from "./day-chart.js";
import { lastDays, readUsage } from "./read-usage.js";
import { usageTable } from "./usage-table.js";

const formatCount = (count: number) => count.toLocaleString();

const charts: Chart[] = [
  {
    title: "Runs",
    format: formatCount,
    series: [
      { name: "all", tone: "good", of: ({ runs }) => runs },
      { name: "failed", tone: "bad", of: ({ failed }) => failed },
    ],
  },
  { title: "Cost", format: formatCost, series: [{ name: "cost", tone: "good", of: ({ cost }) => cost }] },
  {
    title: "Tokens",
    format: formatCount,
    series: [
      { name: "all", tone: "good", of: (row) => row.input_tokens + row.output_tokens },
      { name: "output", tone: "second", of: ({ output_tokens }) => output_tokens },
    ],
  },
  {
    title: "Model calls",
    format: formatCount,
    series: [{ name: "calls", tone: "good", of: (row) => row.model_calls }],
  },
  {
    title: "Time, 95th percentile",
    format: formatDuration,
    series: [
      { name: "95th percentile", tone: "good", of: ({ p95_ms }) => p95_ms },
      { name: "median", tone: "second", of: ({ p50_ms }) => p50_ms },
    ],
  },
  {
    title: "Feedback",
    format: formatScore,
    top: 1,
    series: [{ name: "mean", tone: "good", of: ({ score }) => score }],
  },
];

const titles = { chain: "Chain", version: "Version", model: "Model", user: "User", key: "Key", day: "Day" };

/** What the API's report can be narrowed to. */
const filters = ["chain", "user", "key"] as const;

export async function usagePage({ query }: Visit): Promise<ConsolePage> {
  const period = choiceLinks("Period", "period", { week: "7 days", month: "30 days", quarter: "90 days" }, "month");
  const source = choiceLinks("Runs", "of", { callers: "Callers' runs", batches: "Batches' runs" }, "callers");
  const grouping = choiceLinks("Group by", "by", titles, "chain");
  const days = lastDays({ month: 30, week: 7, quarter: 90 }[period.chosen]);
  const narrowed = filters.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : []));
  const group = grouping.chosen;
  const read = (...groups: UsageGroup[]) =>
    readUsage(groups, { since: days[0], ...Object.fromEntries(narrowed) }, source.chosen === "batches");
  const [[total], daily, grouped] = await Promise.all([
    read(),
    read("day"),
    group === "version" ? read("chain", "version") : read(group),
  ]);

  const widen = element("a", { href: linkTo("usage") }, "Show all");
  const about = narrowed.length > 0 && element("small", {}, narrowed.flat().join(" "), " · ", widen);
  const heading = pageHeading(["Usage ", about], element("div", { class: "actions" }, source.view, period.view));
  if (!total || daily.length === 0) return { title: "Usage", view: [heading, emptyPanel("Nothing ran in this time.")] };
  const ordered = group === "day" ? grouped.toReversed() : grouped.toSorted(byMostSpent);
  const view = [
    heading,
    element(
      "div",
      { class: "charts" },
      charts.map((chart) => dayChart(chart, days, daily, total)),
    ),
    grouping.view,
    usageTable(ordered, titles[group], (row) => nameOf(row, group, query)),
    element("p", { class: "hint" }, "Days are in UTC."),
  ];
  return { title: "Usage", view };
}

const byMostSpent = (one: UsageRow, other: UsageRow) => (other.cost ?? 0) - (one.cost ?? 0) || other.runs - one.runs;

/** A row's group, as a link that narrows the page to it where the report can be. */
function nameOf(row: UsageRow, group: UsageGroup, query: URLSearchParams): Child {
  if (group === "day") return row.day && formatDay(row.day);
  const name = group === "version" ? row.chain && `${row.chain}@${row.version}` : row[group];
  if (name === undefined)
    return element("small", {}, group === "chain" || group === "version" ? "inline specs" : "none");
  if (group === "version" || group === "model") return name;
  return element("a", { href: withQuery(linkTo("usage"), { ...Object.fromEntries(query), [group]: name }) }, name);
}
