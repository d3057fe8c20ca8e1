import type { Logger } from "pino";
import type { Limits } from "../../../schemas/limits.js";
import type { Resources } from "../../chains/engine/resources.js";
import type { Catalog } from "../catalog/catalog.js";
import type { FileDeps } from "../files/run-files.js";
import type { Keys } from "../keys/keys.js";
import type { ConversationStore } from "../store/conversations.js";
import type { FileStore } from "../store/files.js";
import type { RunQueue } from "../store/run-queue.js";
import type { RunStore } from "../store/runs.js";
import type { Store } from "../store/store.js";
import type { Telemetry } from "../telemetry/telemetry.js";
import type { UsageTotals } from "../usage/usage.js";
import type { Webhooks } from "../webhooks/webhooks.js";
import type { Changes } from "./changes.js";

/** What the parts of the runs service work with. */
export interface RunDeps extends FileDeps {
  store: Store;
  queue: RunQueue;
  runs: RunStore;
  conversations: ConversationStore;
  files: FileStore;
  catalog: Catalog;
  keys: Keys;
  resources: Resources;
  changes: Changes;
  webhooks: Webhooks;
  usage: UsageTotals;
  telemetry: Telemetry;
  limits: Limits;
  /** Stands for the settings that decide whether a chain passes its check. */
  settingsDigest: string;
  log: Logger;
}

/** For a run that has been committed as queued. */
export function enqueue({ queue, changes }: RunDeps, id: string): void {
  changes.announce(id);
  queue.announce();
}

/** For a commit that may have queued the run. It says whether the run is queued now. */
export async function enqueueIfQueued(deps: RunDeps, id: string): Promise<boolean> {
  const row = await deps.runs.get(id);
  if (row?.status === "queued") enqueue(deps, id);
  return row?.status === "queued";
}
