import { type Reading, read } from "./readings.js";
import { serveJobs } from "./thread-pool.js";

serveJobs(
  (reading: Reading) => read(reading),
  (result) => (typeof result === "object" && "batches" in result ? result.batches.map(({ buffer }) => buffer) : []),
);
