// The entry point of a worker thread, which nothing imports. It reads one file of cases, and gives some rows at each job.
import { workerData } from "node:worker_threads";
import { inGroups } from "../../base/bounded/in-groups.js";
import { deepestJson, jsonSize } from "../../base/bounded/json-size.js";
import { buffersOf, toPieces } from "../../base/text/json-pieces.js";
import { serveJobs } from "../../base/threads/thread-pool.js";
import { textRows } from "./read-rows.js";

const bounds = { characters: 1024 * 1024, depth: deepestJson };
const warnings: string[] = [];
const file = { ...workerData, warn: (message: string) => warnings.push(message) };
const groups = inGroups(textRows(file, workerData.maxDepth), 1000, {
  weight: bounds.characters,
  of: (row) => jsonSize(row, bounds),
});

serveJobs(async () => toPieces([(await groups.next()).value ?? [], warnings.splice(0)]), buffersOf);
