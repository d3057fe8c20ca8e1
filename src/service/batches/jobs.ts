import type { Rights } from "../../../schemas/rights.js";
import { hasEnded, isAtRest } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import { requireToCancel } from "../keys/rights.js";
import { type Client, patientClient } from "../runs/client.js";
import type { BatchRow, JobKind } from "../store/batches.js";
import type { BatchDeps } from "./batch-deps.js";
import { BatchSweeper, type Driver } from "./batch-sweeper.js";
import { foundBatch, planOf } from "./record.js";
import { stopBatch } from "./stop-batch.js";

export interface Wait {
  ms: number;
  client?: Client;
}

const forEver: Wait = { ms: Number.POSITIVE_INFINITY };

/** What batches and optimizations have in common: a row that some replica drives, and that callers wait for, stop and delete. */
export class Jobs {
  readonly sweeper: BatchSweeper;
  private isClosed = false;

  constructor(
    private readonly deps: BatchDeps,
    private readonly kind: JobKind,
    driverOf: (row: BatchRow) => Driver,
  ) {
    this.sweeper = new BatchSweeper(deps, kind, driverOf);
  }

  /** Given `wait`, the row once it has ended or waits, or as it stands when the time is up or the client has left. */
  async find(namespace: string, id: string, wait?: Wait): Promise<BatchRow> {
    const rested = wait && (await this.until(namespace, id, isAtRest, wait));
    return rested ?? foundBatch(await this.deps.batches.get(id), namespace, id, this.kind);
  }

  /** The row of a job that a caller may change. */
  async findOwn(namespace: string, id: string): Promise<BatchRow> {
    const row = await this.find(namespace, id);
    if (row.parent_id === null) return row;
    throw new ChainyardError("conflict", `The batch is part of the optimization ${row.parent_id}, and goes with it.`);
  }

  /** Gives the row once it is cancelled. One that has ended otherwise is a conflict. */
  async cancel(namespace: string, id: string, key?: Rights): Promise<BatchRow> {
    const found = await this.findOwn(namespace, id);
    if (key) requireToCancel(key, planOf(found).keyId);
    const row = await this.stop(found);
    if (row.status === "cancelled") return row;
    throw new ChainyardError("conflict", `The ${this.kind} has ended already (${row.status}).`);
  }

  /** Deletes a job with its results and its runs, cancelling it if need be. */
  async remove(namespace: string, id: string): Promise<void> {
    while (!(await this.deps.batches.remove(await this.stop(await this.findOwn(namespace, id)))));
  }

  /** Cancels a job unless it has ended, and gives it as it ended. */
  async stop(row: BatchRow): Promise<BatchRow> {
    if (hasEnded(row.status)) return row;
    const { kind } = this;
    await stopBatch(
      this.deps,
      row,
      new ChainyardError("cancelled", `The ${kind} was cancelled: a caller asked for it.`),
    );
    this.sweeper.wake();
    this.deps.changes.announce(row.id);
    const ended = await this.until(row.namespace, row.id, hasEnded, forEver);
    if (ended && hasEnded(ended.status)) return ended;
    throw new ChainyardError("interrupted", `This replica is shutting down. The ${kind} stops all the same.`, {
      retryAfterMs: 1000,
    });
  }

  /** Hands its jobs back, and lets go of those who wait for one. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.sweeper.stop();
  }

  private until(
    namespace: string,
    id: string,
    isReached: (status: string) => boolean,
    { ms, client = patientClient }: Wait,
  ): Promise<BatchRow | undefined> {
    return this.deps.changes.until(id, client, Date.now() + ms, async () => {
      const row = await this.find(namespace, id);
      return isReached(row.status) || this.isClosed ? row : undefined;
    });
  }
}
