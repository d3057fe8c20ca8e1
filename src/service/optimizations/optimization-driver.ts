import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { RunError } from "../../../schemas/run.js";
import { ChainyardError, toChainyardError } from "../../base/errors.js";
import { isServiceFault, toRunError } from "../../chains/engine/entry.js";
import type { BatchDeps } from "../batches/batch-deps.js";
import { takenOver } from "../batches/batch-driver.js";
import type { Driver } from "../batches/batch-sweeper.js";
import type { Jobs } from "../batches/jobs.js";
import { errorOf } from "../batches/record.js";
import { type BatchRow, endBatch, releaseBatch, saveTally } from "../store/batches.js";
import { addBatchWebhook } from "../store/webhooks.js";
import { optimize } from "./optimize.js";
import { newProgress, type OptimizationPlan, optimizationOf, type Progress } from "./record.js";
import { TrialBatches } from "./trial-batches.js";

/** Runs an optimization's search from its start, shows its progress and writes its end. */
export class OptimizationDriver implements Driver {
  private readonly plan: OptimizationPlan;
  private readonly trials: TrialBatches;
  private readonly progress: Progress;
  private stop: RunError | undefined;
  private isGivenUp = false;

  constructor(
    private readonly deps: BatchDeps,
    batches: Jobs,
    private readonly row: BatchRow,
  ) {
    this.plan = fromJson(row.request);
    this.stop = errorOf(row);
    this.progress = { spec: this.plan.original, ...(this.stop ? fromJson<Progress>(row.tally) : newProgress()) };
    this.trials = new TrialBatches(deps, batches, row, () => this.report());
  }

  giveUp(): void {
    this.isGivenUp = true;
    this.deps.changes.wakeAll();
  }

  async drive(): Promise<void> {
    const { deps, row, plan, trials, progress } = this;
    try {
      await trials.open();
      if (!this.stop) await optimize({ deps, row, plan, batches: trials, progress });
    } catch (thrown) {
      const error = toChainyardError(thrown);
      if (this.isGivenUp) return void (await deps.store.database.commit([releaseBatch(row, "queued")]));
      if (isServiceFault(error)) throw error;
      if (error.code === "internal_error") deps.log.error({ err: thrown, id: row.id }, "An optimization failed");
      this.stop ??= toRunError(error);
    }
    await trials.stop();
    await this.finish();
  }

  private async report(): Promise<void> {
    const { deps, row } = this;
    const now = await deps.batches.get(row.id);
    if (this.isGivenUp || now?.epoch !== row.epoch) throw takenOver();
    const tally = this.tally();
    if (tally !== now.tally) await deps.store.database.commit([saveTally(row, tally)]);
    this.stop = errorOf(now);
    if (this.stop) throw new ChainyardError("cancelled", this.stop.message);
  }

  private tally(): string {
    return toJson({ ...this.progress, usage: this.trials.usage });
  }

  private async finish(): Promise<void> {
    const { deps, row, stop, plan } = this;
    const status = stop ? (stop.code === "cancelled" ? "cancelled" : "failed") : "succeeded";
    const error = stop ? toJson(stop) : null;
    const ended = { ...row, status, error, tally: this.tally(), changed_at: Date.now() } as const;
    const telling = plan.webhook ? [addBatchWebhook(plan.webhook, row.namespace, optimizationOf(ended))] : [];
    await deps.store.database.commit([saveTally(row, ended.tally), endBatch(row, ended), ...telling]);
    if (plan.webhook) deps.webhooks.wake();
    deps.changes.announce(row.id);
  }
}
