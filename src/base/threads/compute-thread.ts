// The entry point of a worker thread, which nothing imports.
import { fromJson } from "../../../schemas/json-text.js";
import { buffersOf, textOf, toPieces } from "../text/json-pieces.js";
import type { ComputeJob } from "./compute-elsewhere.js";
import { serveJobs } from "./thread-pool.js";

serveJobs(async ({ module, name, json, bytes }: ComputeJob) => {
  const functions = await import(`#built/${module}`);
  return toPieces(functions[name](...(bytes ? [bytes] : []), ...fromJson<unknown[]>(textOf(json))));
}, buffersOf);
