import type { Cluster } from "./cluster.js";
import type { Database } from "./database.js";
import type { Queue } from "./queue.js";

export interface Store {
  database: Database;
  cluster: Cluster;
  queue: Queue;
  /** Closes all three. It is safe to call twice. */
  close(): Promise<void>;
}
