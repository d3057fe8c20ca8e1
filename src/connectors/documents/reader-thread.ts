import { serveJobs } from "../../base/threads/thread-pool.js";
import { type Reading, read } from "./readings.js";

serveJobs(
  (reading: Reading) => read(reading),
  (result) => ("batches" in result ? result.batches.map(({ buffer }) => buffer) : []),
);
