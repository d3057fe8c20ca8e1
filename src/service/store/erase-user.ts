import type { RunStatus } from "../../../schemas/run.js";
import { eraseOptimizations } from "./batches.js";
import type { Database, Statement } from "./database.js";
import { eraseCases } from "./datasets.js";
import { eraseFiles } from "./files.js";
import { deleteRun } from "./run-writes.js";

/**
 * What deletes a user's rows from the tables that name the user themselves. A table that references `runs` or
 * `conversations` with `on delete cascade` needs no entry. Optimizations are found by their cases, so they go first.
 */
const erasers: ((namespace: string, user: string) => Statement[])[] = [eraseFiles, eraseOptimizations, eraseCases];

export async function eraseOwnRows(database: Database, namespace: string, user: string): Promise<void> {
  await database.commit(erasers.flatMap((erase) => erase(namespace, user)));
}

/** Deletes the user's runs that have this status, a few in each commit, and tells of each. */
export async function eraseRuns(
  database: Database,
  { namespace, user, status }: { namespace: string; user: string; status: RunStatus },
  erased: (id: string) => void,
): Promise<void> {
  const theirs = `select id from runs where namespace = ? and user_id = ? and status = '${status}' and id > ? order by id limit 100`;
  for (let after: string | undefined = ""; after !== undefined; ) {
    const ids: string[] = (await database.all<{ id: string }>(theirs, [namespace, user, after])).map(({ id }) => id);
    if (ids.length > 0) await database.commit(ids.map(deleteRun));
    for (const id of ids) erased(id);
    after = ids.at(-1);
  }
}
