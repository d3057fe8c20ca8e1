import type { Logger } from "pino";
import type { Limits } from "../../../schemas/limits.js";
import type { Resources } from "../../engine/resources.js";
import type { ConversationStore } from "../../store/conversations.js";
import type { RunStore } from "../../store/runs.js";
import type { Store } from "../../store/store.js";
import type { Catalog } from "../catalog/catalog.js";
import type { Changes } from "./changes.js";

/** What the parts of the runs service work with. */
export interface RunParts {
  store: Store;
  runs: RunStore;
  conversations: ConversationStore;
  catalog: Catalog;
  resources: Resources;
  changes: Changes;
  limits: Limits;
  log: Logger;
}

/** The row is committed already, so a job that cannot be added is only late: a sweep adds it again. */
export async function enqueue({ store, changes, log }: RunParts, id: string, epoch: number): Promise<void> {
  changes.announce(id);
  await store.queue
    .add(id, epoch)
    .catch((err: unknown) => log.warn({ err, run_id: id }, "A run could not be handed to the queue yet"));
}
