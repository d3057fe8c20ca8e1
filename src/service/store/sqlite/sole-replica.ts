import { randomUUID } from "node:crypto";
import type { Cluster } from "../cluster.js";

/** The folder's lock admits one process at a time, so every other replica has departed and nobody needs telling. */
export function soleReplica(): Cluster {
  const replica = randomUUID();
  return {
    replica,
    departed: async (replicas) => replicas.filter((other) => other !== replica),
    signal() {},
    listen() {},
    async close() {},
  };
}
