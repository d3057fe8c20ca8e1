import { hasCode } from "../../base/errors.js";
import type { BatchRow, JobKind } from "../store/batches.js";
import { datasetStore } from "../store/datasets.js";
import type { BatchDeps } from "./batch-deps.js";

const hourMs = 60 * 60 * 1000;
const tidyPauseMs = 60_000;
/** The batches of one namespace that a replica drives at once. Its others stay queued. */
const mostOfANamespace = 16;

/** One pass of this replica over a job. */
export interface Driver {
  /** If this rejects, the job is still marked as this replica's, and a sweep takes it again. */
  drive(): Promise<void>;
  /** Leaves the job to whichever replica takes it next. Its runs go on by themselves. */
  giveUp(): void;
}

/** Takes the jobs of one kind that nobody drives, and removes those that have expired. */
export class BatchSweeper {
  private readonly driving = new Map<string, { namespace: string; driver: Driver; done: Promise<void> }>();
  private timer: NodeJS.Timeout | undefined;
  private looking: Promise<void> | undefined;
  private tidying: Promise<void> | undefined;
  private tidiedAt = 0;
  private mustLook = false;

  constructor(
    private readonly deps: BatchDeps,
    private readonly kind: JobKind,
    private readonly driverOf: (row: BatchRow) => Driver,
  ) {}

  start(): void {
    this.timer = setInterval(() => this.wake(), this.deps.limits.takeover_ms / 5).unref();
    this.wake();
  }

  /** Call it after queuing a batch. */
  wake(): void {
    this.mustLook = true;
    if (this.timer === undefined || this.looking) return;
    this.looking = this.look()
      .catch((err: unknown) => this.warn(err))
      .finally(() => {
        this.looking = undefined;
        if (this.mustLook) this.wake();
      });
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    this.timer = undefined;
    await this.looking;
    for (const { driver } of this.driving.values()) driver.giveUp();
    await Promise.all(Array.from(this.driving.values(), ({ done }) => done));
  }

  private async look(): Promise<void> {
    const { batches, store } = this.deps;
    const { replica } = store.cluster;
    this.mustLook = false;
    const active = (await batches.active()).filter(({ kind }) => kind === this.kind);
    const others = [...new Set(active.flatMap(({ owner }) => (owner === null || owner === replica ? [] : [owner])))];
    const free = new Set([null, replica, ...(others.length > 0 ? await store.cluster.departed(others) : [])]);
    for (const { id, epoch, namespace, owner } of active) {
      if (!free.has(owner) || this.driving.has(id)) continue;
      if ([...this.driving.values()].filter((other) => other.namespace === namespace).length >= mostOfANamespace)
        continue;
      if (await batches.claim({ id, epoch }, replica)) await this.drive(id, epoch + 1);
    }
    if (Date.now() - this.tidiedAt < tidyPauseMs) return;
    this.tidiedAt = Date.now();
    this.tidying ??= this.tidy()
      .catch((err: unknown) => this.warn(err))
      .finally(() => {
        this.tidying = undefined;
      });
  }

  private async drive(id: string, epoch: number): Promise<void> {
    const row = await this.deps.batches.get(id);
    if (row?.epoch !== epoch) return;
    const driver = this.driverOf(row);
    // After a failure the next sweep takes it again, which paces the tries.
    const done = driver.drive().then(
      () => {
        this.driving.delete(id);
        this.wake();
      },
      (err: unknown) => {
        this.driving.delete(id);
        if (!hasCode(err, "interrupted"))
          this.deps.log.error({ err, batch_id: id }, `The ${this.kind} was held up, and will go on`);
      },
    );
    this.driving.set(id, { namespace: row.namespace, driver, done });
  }

  private async tidy(): Promise<void> {
    const { batches, store, limits } = this.deps;
    const cutShortBefore = Date.now() - 6 * hourMs;
    await datasetStore(store.database).removeUnusedBefore(cutShortBefore);
    for (const lease of await batches.expired(
      this.kind,
      cutShortBefore,
      Date.now() - limits.keep_runs_days * 24 * hourMs,
    ))
      await batches.remove(lease);
  }

  private warn(err: unknown): void {
    if (this.timer) this.deps.log.warn({ err }, "A sweep of the batches failed, and will be made again");
  }
}
