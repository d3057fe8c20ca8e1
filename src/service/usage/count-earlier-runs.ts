import { readTrace } from "../runs/read-run.js";
import { runOf } from "../runs/record.js";
import type { RunDeps } from "../runs/run-deps.js";
import { countRun, earlierRuns, noteCountedFrom } from "../store/earlier-runs.js";
import { runUsageOf } from "./run-usage.js";

/** Counts some of the runs that were stored before there were totals, newest first, and says whether there are more. */
export async function countEarlierRuns(deps: Pick<RunDeps, "store" | "runs" | "conversations">): Promise<boolean> {
  const { database } = deps.store;
  const ids = await earlierRuns(database);
  if (!ids) return false;
  const counting = [];
  for (const id of ids) {
    const row = await deps.runs.whole(id);
    if (!row) continue;
    const run = await runOf(row);
    // Only a run that was saved as it went has its active time. Any other never waited.
    const activeMs = row.active_ms || Date.parse(run.finished_at ?? run.created_at) - Date.parse(run.created_at);
    counting.push(countRun(id, runUsageOf(run, (await readTrace(deps, row)).entries, activeMs)));
  }
  await database.commit([...counting, noteCountedFrom(ids.at(-1))]);
  return ids.length > 0;
}
