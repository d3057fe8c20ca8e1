import { hasEnded, type Run } from "../../../schemas/run.js";
import { patientClient } from "./client.js";
import { endFromOutside } from "./end-from-outside.js";
import { cancelled, type Executor } from "./executor.js";
import { found } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import type { Watcher } from "./watcher.js";

/** How long another replica is given to cancel a run itself, which keeps the whole trace. */
const cancelWaitMs = 1000;

/** Cancels the run unless it has ended, wherever it is, and gives it as it ended. */
export async function stopRun(
  deps: RunDeps,
  executor: Executor,
  watcher: Watcher,
  namespace: string,
  id: string,
): Promise<Run> {
  const error = cancelled("a caller asked for it");
  for (let hasAsked = false; ; ) {
    const run = await watcher.get(namespace, id);
    if (hasEnded(run.status)) return run;
    const executing = await executor.find(id);
    if (executing) {
      executing.live.abort(error);
      await executing.done;
    } else if (run.status === "running" && !hasAsked) {
      hasAsked = true;
      deps.store.cluster.signal("cancel", id);
      await watcher.untilRest(namespace, id, patientClient, executor.holds(id) ? 0 : cancelWaitMs);
    } else {
      const row = found(await deps.runs.whole(id), namespace, id);
      if (!hasEnded(row.status) && (await endFromOutside(deps, row, error))) (await executor.find(id))?.live.abandon();
    }
  }
}
