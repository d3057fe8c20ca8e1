import { ChainyardError } from "../../base/errors.js";
import type { ChainStore } from "../store/chains.js";
import { releaseHeldRuns } from "../store/held-runs.js";
import { type RunLease, requeueRun } from "../store/run-writes.js";
import { countEarlierRuns } from "../usage/count-earlier-runs.js";
import { endFromOutside } from "./end-from-outside.js";
import type { Executor } from "./executor.js";
import { enqueue, type RunDeps } from "./run-deps.js";
import { dropUndelivered } from "./unstored.js";

const dayMs = 24 * 60 * 60 * 1000;
const countPauseMs = 2000;
const mostRecoveries = 5;
const longestTidyPauseMs = 60_000;

/** Sees to the runs that nothing else will: it recovers the lost, releases the held, retries webhooks, counts, and removes the expired. */
export class RunSweeper {
  private readonly timers = new Set<NodeJS.Timeout>();
  private readonly working = new Set<Promise<void>>();
  private isStopped = false;

  constructor(
    private readonly deps: RunDeps,
    private readonly executor: Executor,
    private readonly chains: ChainStore,
  ) {}

  /** Resolves after a first recovery, so that what an earlier process left is seen to before a caller asks. */
  async start(): Promise<void> {
    const { takeover_ms, keep_runs_days, keep_approvals_days, keep_undelivered_ms } = this.deps.limits;
    const tidyPauseMs = Math.min(
      longestTidyPauseMs,
      keep_undelivered_ms,
      (Math.min(keep_runs_days, keep_approvals_days) * dayMs) / 2,
    );
    await this.repeat(() => this.recover(), takeover_ms / 5);
    void this.repeat(() => this.tidy(), tidyPauseMs);
    void this.repeat(() => this.count(), countPauseMs);
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const timer of this.timers) clearTimeout(timer);
    await Promise.all(this.working);
  }

  private async repeat(sweep: () => Promise<void>, pauseMs: number): Promise<void> {
    const work = sweep().catch((err: unknown) => this.deps.log.warn({ err }, "A sweep failed, and will be made again"));
    this.working.add(work);
    await work;
    this.working.delete(work);
    if (this.isStopped) return;
    const timer = setTimeout(() => {
      this.timers.delete(timer);
      void this.repeat(sweep, pauseMs);
    }, pauseMs);
    this.timers.add(timer.unref());
  }

  private async recover(): Promise<void> {
    const { runs, store, queue, webhooks, settingsDigest } = this.deps;
    const { replica } = store.cluster;
    webhooks.wake();
    const owners = await runs.owners();
    const others = owners.filter((owner) => owner !== replica);
    const departed = others.length > 0 ? await store.cluster.departed(others) : [];
    // A run of this replica's own is lost too if its last write failed.
    for (const owner of owners.includes(replica) ? [replica, ...departed] : departed) {
      const lost = (await runs.ownedBy(owner)).filter(({ id }) => owner !== replica || !this.executor.holds(id));
      while (lost.length > 0) await Promise.all(lost.splice(0, 50).map((run) => this.takeBack(run)));
    }
    await releaseHeldRuns(store.database, settingsDigest);
    queue.wake();
  }

  private async takeBack({ id, epoch }: RunLease): Promise<void> {
    const row = await this.deps.runs.whole(id);
    if (row?.status !== "running" || row.epoch !== epoch) return;
    if (row.durable && row.recoveries < mostRecoveries) {
      if (!(await this.deps.store.database.commit([requeueRun(row, row.recoveries + 1)]))) enqueue(this.deps, id);
      return;
    }
    const why = row.durable
      ? `The run was recovered ${mostRecoveries} times without getting any further.`
      : "The service stopped before the run had finished. A background run, or one with an Idempotency-Key, would have gone on.";
    await endFromOutside(this.deps, row, new ChainyardError("interrupted", why));
  }

  private async count(): Promise<void> {
    do await this.deps.usage.catchUp();
    while (!this.isStopped && (await countEarlierRuns(this.deps)));
  }

  private async tidy(): Promise<void> {
    const { runs, limits } = this.deps;
    const expired = new ChainyardError(
      "timeout",
      `No one answered within limits.keep_approvals_days (${limits.keep_approvals_days}).`,
    );
    for (let more = true; more && !this.isStopped; ) {
      const overdue = await runs.waitingSince(Math.floor(Date.now() - limits.keep_approvals_days * dayMs));
      for (const { id, epoch } of overdue) {
        const row = await runs.whole(id);
        if (row?.status === "waiting" && row.epoch === epoch) await endFromOutside(this.deps, row, expired);
      }
      more = overdue.length > 0;
    }
    const keptSince = Math.floor(Date.now() - limits.keep_runs_days * dayMs);
    await runs.removeEndedBefore(keptSince);
    await this.deps.files.releaseUploadsBefore(Date.now() - dayMs);
    await this.chains.purge(keptSince);
    await dropUndelivered(this.deps);
    await this.deps.keys.removeExpired();
  }
}
