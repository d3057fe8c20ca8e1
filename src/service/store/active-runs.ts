import type { Database } from "./database.js";

const active = "status in ('queued', 'running')";

/** Notes of every queued or running run that it may have made an unsafe call, and gives their ids. */
export async function suspectActiveRuns(database: Database): Promise<string[]> {
  await database.commit([{ sql: `update runs set had_effects = 1 where ${active}`, parameters: [] }]);
  const rows = await database.all<{ id: string }>(`select id from runs where ${active} order by id`);
  return rows.map(({ id }) => id);
}
