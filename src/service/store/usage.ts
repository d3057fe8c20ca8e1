import type { Database, Statement } from "./database.js";
import { insertRows } from "./insert-rows.js";
import { type Condition, where } from "./where.js";

/** How finely a row of totals tells runs apart. Each level has every run once, and the groups of those before it. */
export type Level = "chain" | "key" | "user";

/** A run's usage and score, and what they were before, if it had been counted. */
export interface ChangeRow {
  id: number;
  namespace: string;
  user_id: string | null;
  usage: string;
  score: number | null;
  old_usage: string | null;
  old_score: number | null;
}

export interface TotalsRow {
  id: string;
  namespace: string;
  level: Level;
  /** The user or the key, as the level has it. It is empty where there is none. */
  owner: string;
  day: number;
  chain: string | null;
  key: string | null;
  totals: string;
}

export interface TotalsSelection {
  level: Level;
  owner?: string;
  /** The last owner of the page before. */
  after?: string;
  since?: number;
  until?: number;
  chain?: string;
  key?: string;
}

export const dayMs = 24 * 60 * 60 * 1000;

/** Days since 1970, in UTC. */
export function dayOf(time: number): number {
  return Math.floor(time / dayMs);
}

export function saveTotals(rows: TotalsRow[]): Statement[] {
  const inserts = insertRows(
    "usage_totals (id, namespace, level, owner, day, chain_name, key_id, totals)",
    rows.map((row) => [row.id, row.namespace, row.level, row.owner, row.day, row.chain, row.key, row.totals]),
  );
  const orReplace = "on conflict (id) do update set totals = excluded.totals";
  return inserts.map(({ sql, parameters }) => ({ sql: `${sql} ${orReplace}`, parameters }));
}

export function deleteTotals(id: string): Statement {
  return { sql: "delete from usage_totals where id = ?", parameters: [id] };
}

export function forgetInChanges(namespace: string, user: string): Statement[] {
  const sql = "update usage_changes set user_id = null where namespace = ? and user_id = ?";
  return [{ sql, parameters: [namespace, user] }];
}

export type UsageStore = ReturnType<typeof usageStore>;

/** The totals of usage, and the changes that they do not have yet. Triggers on `runs` write those. */
export function usageStore(database: Database) {
  const isSqlite = database.dialect === "sqlite";
  type Read = Pick<TotalsRow, "id" | "totals">;

  return {
    async revision(): Promise<number> {
      return (await database.get<{ revision: number }>("select revision from usage_state"))?.revision ?? 0;
    },

    /** Says whether it was written, which it is only if no one has changed the totals since that revision was read. */
    async revise(revision: number, statements: Statement[]): Promise<boolean> {
      const sql = "update usage_state set revision = revision + 1 where revision = ?";
      return !(await database.commit([{ sql, parameters: [revision], orElse: "stale" }, ...statements]));
    },

    changes: (limit: number) => database.all<ChangeRow>("select * from usage_changes order by id limit ?", [limit]),

    /** On PostgreSQL, a change with a lower id than these may have been committed since they were read. */
    deleteChanges(changes: ChangeRow[]): Statement {
      const ids = changes.map(({ id }) => id);
      return isSqlite
        ? { sql: "delete from usage_changes where id <= ?", parameters: [Math.max(...ids)], isRoutine: true }
        : { sql: "delete from usage_changes where id = any(?)", parameters: [`{${ids}}`] };
    },

    totalsWithIds(ids: string[]) {
      const list = ids.map((id) => `"${id}"`).join();
      return isSqlite
        ? database.all<Read>("select id, totals from usage_totals where id in (select value from json_each(?))", [
            `[${list}]`,
          ])
        : database.all<Read>("select id, totals from usage_totals where id = any(?)", [`{${list}}`]);
    },

    totalsOfUser: (namespace: string, user: string, limit: number) =>
      database.all<Read>(
        "select id, totals from usage_totals where namespace = ? and level = 'user' and owner = ? limit ?",
        [namespace, user, limit],
      ),

    /** Given a size, it reads up to the `last` owner that has a row within it. With no `last`, no more follow. */
    async totals(namespace: string, selection: TotalsSelection, pageSize: number | undefined) {
      const { level, owner, after, since, until, chain, key } = selection;
      const conditions: Condition[] = [
        ["namespace = ? and level = ?", namespace, level],
        ["owner = ?", level === "chain" ? "" : owner],
        ["owner > ?", after],
        ["day >= ?", since],
        ["day < ?", until],
        ["chain_name = ?", chain],
        ["key_id = ?", key],
      ];
      const read = <Row>(column: string, more: Condition[], rest = "") => {
        const { sql, parameters } = where([...conditions, ...more]);
        return database.all<Row>(`select ${column} from usage_totals ${sql} ${rest}`, parameters);
      };
      const ownerAt = async (offset: number, more: Condition[]) =>
        (await read<{ owner: string }>("owner", more, `order by owner limit 1 offset ${offset}`))[0]?.owner;
      const last = pageSize === undefined ? undefined : await ownerAt(pageSize, []);
      const hasMore = last !== undefined && (await ownerAt(0, [["owner > ?", last]])) !== undefined;
      const rows = await read<Pick<TotalsRow, "totals">>("totals", [["owner <= ?", last]]);
      return { rows, last: hasMore ? last : undefined };
    },
  };
}
