import type { Cluster } from "./cluster.js";
import type { Database } from "./database.js";

export interface Store {
  database: Database;
  cluster: Cluster;
  /** Closes both. It is safe to call twice. */
  close(): Promise<void>;
}
