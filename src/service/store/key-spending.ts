import type { CostLimit } from "../../../schemas/rights.js";
import type { Database } from "./database.js";

const periodOf = (per: CostLimit["per"]) => new Date().toISOString().slice(0, per === "day" ? 10 : 7);

export type SpendingStore = ReturnType<typeof spendingStore>;

/** What each key with a `max_cost` has spent in this day or month. */
export function spendingStore(database: Database) {
  return {
    async spent({ id, per }: CostLimit): Promise<number> {
      const sql = "select cost from key_spending where key_id = ? and period = ?";
      const row = await database.get<{ cost: number }>(sql, [id, periodOf(per)]);
      return Number((row?.cost ?? 0).toPrecision(12));
    },

    async add(limits: readonly CostLimit[], cost: number): Promise<void> {
      const sql = `insert into key_spending (key_id, period, cost) values (?, ?, ?)
                   on conflict (key_id, period) do update set cost = key_spending.cost + excluded.cost`;
      await database.commit(limits.map(({ id, per }) => ({ sql, parameters: [id, periodOf(per), cost] })));
    },

    async removePastMonths(): Promise<void> {
      await database.commit([{ sql: "delete from key_spending where period < ?", parameters: [periodOf("month")] }]);
    },
  };
}
