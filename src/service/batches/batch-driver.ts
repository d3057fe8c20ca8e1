import { setMaxListeners } from "node:events";
import { toJson } from "../../../schemas/json-text.js";
import type { RunError } from "../../../schemas/run.js";
import { ChainyardError, toChainyardError } from "../../base/errors.js";
import { isServiceFault, toRunError } from "../../chains/engine/entry.js";
import { clientUntil } from "../runs/client.js";
import { type BatchCaseRow, endCase } from "../store/batch-cases.js";
import { type BatchRow, endBatch, releaseBatch, saveTally } from "../store/batches.js";
import type { Statement } from "../store/database.js";
import { addBatchWebhook } from "../store/webhooks.js";
import type { BatchDeps } from "./batch-deps.js";
import type { Driver } from "./batch-sweeper.js";
import { CaseRunner } from "./case-runner.js";
import { type Drive, Postponed } from "./drive.js";
import { type BatchChains, reopenChains } from "./plan-batch.js";
import { type BatchPlan, batchOf, errorOf, planOf, tallyOf } from "./record.js";
import { SharedBudget } from "./shared-budget.js";
import { cancelRuns, stopBatch } from "./stop-batch.js";
import { addUsage, addWarnings, changeOf, countCase, type Tally } from "./tally.js";

/** One pass of this replica over a batch's pending cases, a few at a time, until the batch ends, waits or is given up. */
export class BatchDriver implements Driver {
  private readonly plan: BatchPlan;
  private readonly tally: Tally;
  private readonly budget: SharedBudget;
  private readonly givenUp = new AbortController();
  private readonly postponed = new Set<Postponed["until"]>();
  /** Why it has been asked to stop. */
  private stop: RunError | undefined;
  private unsaved: Statement[] = [];
  private saving: Promise<void> | undefined;
  private failure: unknown;

  constructor(
    private readonly deps: BatchDeps,
    private readonly batch: BatchRow,
  ) {
    this.plan = planOf(batch);
    this.tally = tallyOf(batch);
    this.budget = new SharedBudget(this.plan.budget, this.tally.usage, this.plan.concurrency);
    this.stop = errorOf(batch);
    setMaxListeners(0, this.givenUp.signal);
  }

  giveUp(): void {
    this.postponed.add("the next pass");
    this.givenUp.abort();
  }

  async drive(): Promise<void> {
    const { deps, batch, plan } = this;
    const chains = await reopenChains(deps, batch.namespace, plan).catch((error: unknown) => {
      if (isServiceFault(toChainyardError(error))) throw error;
      this.stop ??= toRunError(toChainyardError(error));
    });
    if (this.stop) await cancelRuns(deps, batch);
    const timer = this.startClock();
    if (chains) await this.runCases(chains);
    clearTimeout(timer);
    await this.saving;
    if (this.failure) throw this.failure;
    await this.finish();
  }

  private startClock(): NodeJS.Timeout | undefined {
    const allowedMs = this.plan.budget?.timeout_ms;
    if (allowedMs === undefined) return undefined;
    const error = new ChainyardError(
      "timeout",
      `The batch did not finish within its budget.timeout_ms (${allowedMs}).`,
    );
    const leftMs = Math.min(this.batch.started_at + allowedMs - Date.now(), 2 ** 31 - 1);
    return setTimeout(() => stopBatch(this.deps, this.batch, error).catch((cause) => this.fail(cause)), leftMs);
  }

  private async runCases(chains: BatchChains): Promise<void> {
    const { deps, batch, plan, budget } = this;
    const client = clientUntil(this.givenUp.signal);
    const drive: Drive = { deps, batch, plan, chains, budget, client, isStopping: () => this.isStopping() };
    const isWindingDown = () => this.stop !== undefined || budget.exhausted !== undefined;
    const workThrough = async (selection: "started" | "pending") => {
      const rows = deps.cases.each(batch.id, selection);
      const work = async () => {
        while (!client.gone && (selection === "started" || !isWindingDown())) {
          const { done, value } = await rows.next();
          if (done) return;
          if (selection === "started" || value.last_run_id === null) await this.runCase(drive, value);
        }
      };
      await Promise.all(
        Array.from({ length: Math.min(plan.concurrency, this.tally.counts.total) }, () =>
          work().catch((cause) => this.fail(cause)),
        ),
      );
    };
    // Runs from an earlier pass come first, so that what they spend is known before more is given out.
    await workThrough("started");
    await this.saving;
    await workThrough("pending");
  }

  private async runCase(drive: Drive, row: BatchCaseRow): Promise<void> {
    const runner = new CaseRunner(drive, row);
    const judges = drive.chains.scorers.filter((scorer) => scorer?.chain.maxModelCalls).length;
    const isJudgedAnew = judges > 0 && row.last_run_id === null;
    const leave = isJudgedAnew ? await this.budget.admitCase(this.plan.callsForACase, 1 + judges) : undefined;
    try {
      const outcome = await runner.run();
      const baseline = runner.baseline?.scores;
      addUsage(this.tally.usage, runner.usage);
      addWarnings(this.tally, runner.warnings);
      countCase(this.tally, outcome, baseline);
      const state =
        outcome.status === "succeeded" && !outcome.scores.some(({ error }) => error) ? "complete" : "incomplete";
      this.unsaved.push(
        endCase(this.batch.id, { ...row, state, outcome: toJson(outcome) }, changeOf(outcome.scores, baseline).worse),
      );
      this.saving ??= this.save().catch((cause) => this.fail(cause));
    } catch (thrown) {
      if (!(thrown instanceof Postponed)) throw thrown;
      this.postponed.add(thrown.until);
    } finally {
      leave?.();
    }
  }

  /** Cases that end together share a commit, which also holds the totals that count exactly the cases saved so far. */
  private async save(): Promise<void> {
    while (this.unsaved.length > 0) {
      const statements = [saveTally(this.batch, toJson(this.tally)), ...this.unsaved.splice(0)];
      if (await this.deps.store.database.commit(statements)) throw takenOver();
    }
    this.saving = undefined;
  }

  private async isStopping(): Promise<boolean> {
    if (this.stop) return true;
    const row = await this.deps.batches.get(this.batch.id);
    if (row?.epoch !== this.batch.epoch) throw takenOver();
    this.stop ??= errorOf(row);
    return this.stop !== undefined;
  }

  private fail(cause: unknown): void {
    this.failure ??= cause;
    this.giveUp();
  }

  private async finish(): Promise<void> {
    const { deps, batch, plan, postponed } = this;
    const { exhausted } = this.budget;
    const error = this.stop ?? (exhausted && toRunError(exhausted));
    if (postponed.size > 0) {
      await deps.store.database.commit([releaseBatch(batch, postponed.has("the next pass") ? "queued" : "waiting")]);
    } else {
      const status = error ? (error.code === "cancelled" ? "cancelled" : "failed") : "succeeded";
      const ended = {
        ...batch,
        status,
        error: error ? toJson(error) : null,
        tally: toJson(this.tally),
        changed_at: Date.now(),
      } as const;
      const telling = plan.webhook ? [addBatchWebhook(plan.webhook, batch.namespace, batchOf(ended))] : [];
      await deps.store.database.commit([endBatch(batch, ended), ...telling]);
      if (plan.webhook) deps.webhooks.wake();
    }
    deps.changes.announce(batch.id);
  }
}

export function takenOver(): ChainyardError {
  return new ChainyardError("interrupted", "The batch was deleted, or taken over by another replica.");
}
