import type { Logger } from "pino";
import { backlogOf } from "./backlog.js";
import type { Cluster } from "./cluster.js";
import type { Database } from "./database.js";
import { FairQueue } from "./fair-queue.js";

/** Stands where a run's id does in a `changed` signal. */
const theQueue = "queue";

/** The runs whose row says `queued`, and that are not held. */
export class RunQueue extends FairQueue {
  constructor(
    database: Database,
    private readonly cluster: Cluster,
    workers: number,
    log: Logger,
  ) {
    const waiting = "status = 'queued' and hold is null";
    super(backlogOf(database, { table: "runs", waiting, order: "id" }), workers, log);
    cluster.listen({ signalled: (_, id) => id === theQueue && this.wake(), reconnected: () => this.wake() });
  }

  /** Tells every replica that a run has been queued. */
  announce(): void {
    this.wake();
    this.cluster.signal("changed", theQueue);
  }
}
