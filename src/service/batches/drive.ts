import type { Client } from "../runs/client.js";
import type { BatchRow } from "../store/batches.js";
import type { BatchDeps } from "./batch-deps.js";
import type { BatchChains } from "./plan-batch.js";
import type { BatchPlan } from "./record.js";
import type { SharedBudget } from "./shared-budget.js";

/** What the cases of one batch share while a replica drives it. */
export interface Drive {
  deps: BatchDeps;
  batch: BatchRow;
  plan: BatchPlan;
  chains: BatchChains;
  budget: SharedBudget;
  /** Gone once this replica has given the batch up. */
  client: Client;
  /** Reads whether the batch has been asked to stop. It rejects if the batch is no longer this replica's. */
  isStopping(): Promise<boolean>;
}

/** Thrown for a case that cannot end now, and stays pending. */
export class Postponed {
  constructor(readonly until: "an answer" | "the next pass") {}
}
