import { fromJson, toJson } from "../../../schemas/json-text.js";
import { digestOf } from "../../base/digest.js";
import type { Statement } from "../store/database.js";
import {
  type ChangeRow,
  deleteTotals,
  type Level,
  saveTotals,
  type TotalsRow,
  type UsageStore,
} from "../store/usage.js";
import type { RunUsage } from "./run-usage.js";
import { Sum, type Totals, totalsOfRun } from "./totals.js";

/** What the runs of one row of totals have in common, beside the models that they called. */
export type Group = Pick<RunUsage, "day" | "chain" | "version" | "key" | "batch"> & { user?: string };

/** A row's `totals`. */
export type StoredTotals = [Group, Totals];

interface Pending {
  namespace: string;
  level: Level;
  group: Group;
  sum: Sum;
}

/** Gathers what is to be added to the stored totals, so that each row is written once however many runs it gains. */
export class Tally {
  private readonly pending = new Map<string, Pending>();

  /** A run that has changed is taken out as it was, and put in as it is. */
  addChange(change: ChangeRow): void {
    if (change.old_usage !== null) this.addRun(change, fromJson(change.old_usage), change.old_score, -1);
    this.addRun(change, fromJson(change.usage), change.score, 1);
  }

  add(namespace: string, level: Level, { day, chain, version, batch, key, user }: Group, totals: Totals, sign: 1 | -1) {
    // A stored row's id is a digest of this name, so it is a stored format.
    let name = `${level}\0${namespace}\0${day}\0${chain ?? ""}\0${version}\0${batch}\0${key ?? ""}\0${user ?? ""}`;
    for (const [model] of totals.models) name += `\0${model}`;
    let pending = this.pending.get(name);
    if (!pending) {
      pending = { namespace, level, group: { day, chain, version, batch, key, user }, sum: new Sum() };
      this.pending.set(name, pending);
    }
    pending.sum.add(totals, sign);
  }

  /** They are right only as long as the store's revision has not changed. */
  async statements(store: UsageStore): Promise<Statement[]> {
    const byId = new Map(Array.from(this.pending, ([name, pending]) => [digestOf(name).slice(0, 32), pending]));
    for (const { id, totals } of await store.totalsWithIds([...byId.keys()]))
      byId.get(id)?.sum.add(fromJson<StoredTotals>(totals)[1]);

    const [rows, emptied]: [TotalsRow[], string[]] = [[], []];
    for (const [id, { namespace, level, group, sum }] of byId) {
      const { totals } = sum;
      const { day, chain = null, key = null, user } = group;
      const owner = (level === "user" ? user : key) ?? "";
      if (totals.runs === 0) emptied.push(id);
      else rows.push({ id, namespace, level, owner, day, chain, key, totals: toJson([group, totals]) });
    }
    return [...saveTotals(rows), ...emptied.map((id) => ({ ...deleteTotals(id), isRoutine: true }))];
  }

  private addRun({ namespace, user_id }: ChangeRow, usage: RunUsage, score: number | null, sign: 1 | -1): void {
    const totals = totalsOfRun(usage, score);
    const { day, chain, version, batch, key } = usage;
    this.add(namespace, "chain", { day, chain, version, batch }, totals, sign);
    this.add(namespace, "key", usage, totals, sign);
    this.add(namespace, "user", { day, chain, version, batch, key, user: user_id ?? undefined }, totals, sign);
  }
}
