import type { Database } from "./database.js";
import type { RunLease } from "./run-writes.js";

/** Keeps a queued run from the workers of every replica that has these settings. It says whether the run was still as read. */
export async function holdRun(
  database: Database,
  { id, epoch }: RunLease,
  why: string,
  settingsDigest: string,
): Promise<boolean> {
  const sql = "update runs set hold = ?, held_under = ? where id = ? and epoch = ? and status = 'queued'";
  return !(await database.commit([{ sql, parameters: [why, settingsDigest, id, epoch], orElse: "stale" }]));
}

/** Gives another try to the runs that were held under other settings than these. */
export async function releaseHeldRuns(database: Database, settingsDigest: string): Promise<void> {
  for (const comparison of ["<", ">"]) {
    // Two ranges of the index, where `<>` would read all of it.
    const held = `select id from runs where status = 'queued' and held_under ${comparison} ? limit 100`;
    const sql = `update runs set hold = null, held_under = null where id in (${held})`;
    while (await database.get(held, [settingsDigest])) await database.commit([{ sql, parameters: [settingsDigest] }]);
  }
}
