import type { Database, Statement } from "./database.js";

/** The next runs that are older than the usage totals, or nothing once all have been counted. */
export async function earlierRuns(database: Database): Promise<string[] | undefined> {
  const state = await database.get<{ last: string | null }>("select uncounted_up_to as last from usage_state");
  if (!state?.last) return undefined;
  const sql = "select id from runs where id <= ? and usage is null order by id desc limit 50";
  return (await database.all<{ id: string }>(sql, [state.last])).map(({ id }) => id);
}

/** A run that has been counted meanwhile, by itself or by another replica, is left as it is. */
export function countRun(id: string, usage: string): Statement {
  return { sql: "update runs set usage = ? where id = ? and usage is null", parameters: [usage, id] };
}

/** With no id, all have been counted. */
export function noteCountedFrom(id: string | undefined): Statement {
  return { sql: "update usage_state set uncounted_up_to = ?", parameters: [id ?? null] };
}
