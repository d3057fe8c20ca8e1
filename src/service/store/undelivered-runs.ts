import type { Database, Statement } from "./database.js";

/** Notes that a run with `store: false` has content in the store. It follows the run's insertion. */
export function noteUndelivered(id: string): Statement {
  return { sql: "insert into undelivered_runs (run_id) values (?)", parameters: [id] };
}

/** Leaves an ended run with only this JSON. They fail with "dropped" where that has been done already. */
export function dropContent(id: string, run: string, request: string): Statement[] {
  return [
    { sql: "delete from undelivered_runs where run_id = ?", parameters: [id], orElse: "dropped" },
    { sql: "update runs set run = ?, request = ?, trace = null where id = ?", parameters: [run, request, id] },
    { sql: "delete from journal where run_id = ?", parameters: [id] },
    { sql: "delete from blob_holds where run_id = ?", parameters: [id] },
  ];
}

/** Some of those that ended before one of these times: the first for a durable run, and the second for any other. */
export async function overdueRuns(database: Database, durableBefore: number, otherBefore: number): Promise<string[]> {
  const rows = await database.all<{ id: string }>(
    `select id from undelivered_runs cross join runs where id = run_id and status in ('succeeded', 'failed', 'cancelled')
     and (changed_at < ? or (durable = 0 and changed_at < ?)) limit 100`,
    [durableBefore, otherBefore],
  );
  return rows.map(({ id }) => id);
}
