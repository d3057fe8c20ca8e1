import { toJson } from "../../../schemas/json-text.js";
import { hasEnded } from "../../../schemas/run.js";
import { type ChainyardError, hasCode } from "../../base/errors.js";
import { toRunError } from "../../chains/engine/entry.js";
import type { BatchRow } from "../store/batches.js";
import type { BatchDeps } from "./batch-deps.js";

type Identity = Pick<BatchRow, "id" | "namespace">;

/** Asks a batch to end for this reason. Whoever drives it sees its runs end, and writes its own end. */
export async function stopBatch(deps: BatchDeps, batch: Identity, reason: ChainyardError): Promise<void> {
  await deps.batches.askToStop(batch.id, toJson(toRunError(reason)));
  await cancelRuns(deps, batch);
}

export async function cancelRuns({ cases, runService }: BatchDeps, { id, namespace }: Identity): Promise<void> {
  const going: string[] = [];
  for await (const { last_run_id, run_status } of cases.each(id, "started"))
    if (last_run_id !== null && run_status !== null && !hasEnded(run_status)) going.push(last_run_id);
  const cancel = (runId: string) =>
    runService.cancel(namespace, runId).catch((error: unknown) => {
      if (!hasCode(error, "conflict") && !hasCode(error, "not_found")) throw error;
    });
  // The last come first, so that no queued run gets the place of one that was cancelled before it.
  while (going.length > 0) await Promise.all(going.splice(-100).reverse().map(cancel));
}
