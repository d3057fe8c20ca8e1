import type { Logger } from "pino";
import type { Limits } from "../../../schemas/limits.js";
import type { Resources } from "../../chains/engine/resources.js";
import type { Catalog } from "../catalog/catalog.js";
import type { ConversationStore } from "../store/conversations.js";
import type { RunStore } from "../store/runs.js";
import type { Store } from "../store/store.js";
import type { Telemetry } from "../telemetry/telemetry.js";
import type { Webhooks } from "../webhooks/webhooks.js";
import type { Changes } from "./changes.js";

/** What the parts of the runs service work with. */
export interface RunDeps {
  store: Store;
  runs: RunStore;
  conversations: ConversationStore;
  catalog: Catalog;
  resources: Resources;
  changes: Changes;
  webhooks: Webhooks;
  telemetry: Telemetry;
  limits: Limits;
  log: Logger;
}

/**
 * For a row that is known to be queued at this epoch: a job that came any earlier could swallow the one that counts.
 * The row is committed already, so a job that cannot be added is only late: a sweep adds it again.
 */
export async function enqueue({ store, changes, log }: RunDeps, id: string, epoch: number): Promise<void> {
  changes.announce(id);
  await store.queue
    .add(id, epoch)
    .catch((err: unknown) => log.warn({ err, run_id: id }, "A run could not be handed to the queue yet"));
}

/** For a commit that may have queued the run. It says whether the run is queued now. */
export async function enqueueIfQueued(deps: RunDeps, id: string): Promise<boolean> {
  const row = await deps.runs.get(id);
  if (row?.status === "queued") await enqueue(deps, id, row.epoch);
  return row?.status === "queued";
}
