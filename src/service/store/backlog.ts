import type { Database } from "./database.js";

/** The rows of a table that wait for a worker. */
export interface Backlog {
  /** Those that have such rows. */
  namespaces(): Promise<string[]>;
  oldest(namespace: string, count: number): Promise<string[]>;
}

export interface BacklogTable {
  /** It has the columns `id` and `namespace`, and an index on `(namespace, order)` for the rows that are `waiting`. */
  table: string;
  /** SQL with no parameter. By default, every row. */
  waiting?: string;
  order: string;
  /** Whether `order` is a time, before which a row is not ready. */
  isTimed?: boolean;
}

export function backlogOf(database: Database, { table, waiting = "true", order, isTimed }: BacklogTable): Backlog {
  const rows = `from ${table} where ${waiting}`;
  const ready = isTimed ? `${rows} and ${order} <= ?` : rows;
  const now = () => (isTimed ? [Date.now()] : []);
  // It steps through the index from one namespace to the next, so a long backlog costs no more than a short one.
  const namespaces = `
    with recursive found (name) as (
      select min(namespace) ${rows}
      union all
      select (select min(namespace) ${rows} and namespace > found.name) from found where name is not null
    )
    select name from found where (select min(${order}) ${ready} and namespace = found.name) is not null`;
  const oldest = `select id ${ready} and namespace = ? order by ${order} limit ?`;

  return {
    namespaces: async () => (await database.all<{ name: string }>(namespaces, now())).map(({ name }) => name),
    oldest: async (namespace, count) =>
      (await database.all<{ id: string }>(oldest, [...now(), namespace, count])).map(({ id }) => id),
  };
}
