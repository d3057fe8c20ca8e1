import { LRUCache } from "lru-cache";
import { toJson } from "../../../schemas/json-text.js";
import type { Database, Parameter, Statement } from "./database.js";

/**
 * Rows that every request reads and few change. A SQLite store has one process, so a row that was read stays true until
 * the next of these commits. On PostgreSQL another replica may have changed it, so it is read each time.
 */
export function rememberedRows(database: Database) {
  const rows = database.dialect === "sqlite" ? new LRUCache<string, object>({ max: 5000 }) : undefined;
  let commits = 0;
  return {
    async get<Row extends object>(sql: string, parameters: Parameter[]): Promise<Row | undefined> {
      const key = sql + toJson(parameters);
      // The same query put it there.
      const known = rows?.get(key) as Row | undefined;
      if (known) return known;
      const commitsBefore = commits;
      const row = await database.get<Row>(sql, parameters);
      if (row && commits === commitsBefore) rows?.set(key, row);
      return row;
    },

    /** Every write that can change such a row must go through here. */
    commit: (statements: Statement[]) =>
      database.commit(statements).finally(() => {
        commits += 1;
        rows?.clear();
      }),
  };
}
