import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { UsageGroup, UsageQuery, UsageReport, UsageRow } from "../../../schemas/usage.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { ChainyardError } from "../../base/errors.js";
import { dayMs, dayOf, type TotalsSelection, type UsageStore } from "../store/usage.js";
import { percentileOf } from "./histogram.js";
import type { Group, StoredTotals } from "./tally.js";
import { Sum, spentOf, type Totals } from "./totals.js";

type Labels = Pick<UsageRow, UsageGroup>;

/** A page ends with the user or the key in whose totals this many rows have been read. */
const rowsInAPage = 4000;

export async function reportUsage(store: UsageStore, namespace: string, query: UsageQuery): Promise<UsageReport> {
  const groups = [...new Set(query.group_by)];
  const selection = selectionOf(query, groups);
  const { level, since, until } = selection;
  const isPaged = level !== "chain" && groups.includes(level);
  const { rows, last } = await store.totals(namespace, selection, isPaged ? rowsInAPage : undefined);

  const [data, batches] = [new Table(groups), new Table(groups)];
  for (const [index, row] of rows.entries()) {
    if (index % 100 === 0) await yieldIfDue();
    const [group, totals] = fromJson<StoredTotals>(row.totals);
    (group.batch ? batches : data).add(group, totals);
  }
  return {
    data: data.rows(),
    batches: batches.rows(),
    since: since === undefined ? undefined : dateOf(since),
    until: until === undefined ? undefined : dateOf(until),
    next_cursor: last === undefined ? undefined : Buffer.from(last).toString("base64url") || noOwner,
  };
}

/** The cursor after the runs that have no user, or no key. It decodes as the empty text. */
const noOwner = "-";

/** It takes the coarsest totals that can answer, since they have the fewest rows. */
function selectionOf({ since, until, chain, user, key, cursor }: UsageQuery, groups: UsageGroup[]): TotalsSelection {
  if (since !== undefined && until !== undefined && Date.parse(until) < Date.parse(since))
    throw new ChainyardError("invalid_request", "In the request's query: until is before since.");
  const byUser = user !== undefined || groups.includes("user");
  const byKey = key !== undefined || groups.includes("key");
  return {
    level: byUser ? "user" : byKey ? "key" : "chain",
    owner: byUser ? user : key,
    after: cursor === undefined ? undefined : Buffer.from(cursor, "base64url").toString(),
    since: since === undefined ? undefined : dayOf(Date.parse(since)),
    until: until === undefined ? undefined : dayOf(Date.parse(until) - 1) + 1,
    chain,
    key,
  };
}

/** Adds totals up by the groups that were asked for. */
class Table {
  private readonly sums = new Map<string, { values: Labels[UsageGroup][]; sum: Sum }>();

  constructor(private readonly groups: UsageGroup[]) {}

  add(group: Group, totals: Totals): void {
    const { models } = totals;
    if (!this.groups.includes("model") || models.length === 0) this.sumOf(group, undefined).add(totals);
    else for (const one of models) this.sumOf(group, one[0] || undefined).add({ ...totals, models: [one] });
  }

  /** In the order of the groups, as they were asked for. */
  rows(): UsageRow[] {
    const sorted = [...this.sums.values()].sort((a, b) => compare(a.values, b.values));
    return sorted.map(({ values, sum }) => {
      const labels = this.groups.map((name, at) => [name, name === "day" ? dateOf(Number(values[at])) : values[at]]);
      return Object.assign(Object.fromEntries(labels), figuresOf(sum.totals));
    });
  }

  private sumOf(group: Group, model: string | undefined): Sum {
    const values = this.groups.map((name) => (name === "model" ? model : group[name]));
    const name = toJson(values);
    const found = this.sums.get(name) ?? { values, sum: new Sum() };
    this.sums.set(name, found);
    return found.sum;
  }
}

function compare(a: Labels[UsageGroup][], b: Labels[UsageGroup][]): number {
  const at = a.findIndex((value, index) => value !== b[index]);
  return (a[at] ?? "") < (b[at] ?? "") ? -1 : 1;
}

function figuresOf(totals: Totals): UsageRow {
  const { runs, failed, scored, score, durations } = totals;
  const [model_calls, input_tokens, output_tokens, cost] = spentOf(totals);
  return {
    runs,
    failed,
    model_calls,
    input_tokens,
    output_tokens,
    cost: cost === undefined ? undefined : Number(cost.toPrecision(11)),
    p50_ms: percentileOf(durations, 0.5),
    p95_ms: percentileOf(durations, 0.95),
    score: scored === 0 ? undefined : Math.abs(Math.round((score / scored) * 1e6) / 1e6),
    scored,
  };
}

function dateOf(day: number): string {
  return new Date(day * dayMs).toISOString().replace(/T.*/, "");
}
