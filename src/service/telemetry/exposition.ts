import { AggregatorRegistry, collectDefaultMetrics, Registry } from "prom-client";
import type { Family } from "./series.js";

export type Exposition = (families: Family[]) => Promise<string>;

/** Gauges that are named as counters, which Prometheus's linter refuses. Each has a twin by type. */
const misnamed = ["nodejs_active_handles_total", "nodejs_active_requests_total", "nodejs_active_resources_total"];

/** Starts watching the process, and gives what writes its metrics and the service's in Prometheus's text format. */
export function openExposition(): Exposition {
  const ofProcess = new Registry();
  collectDefaultMetrics({ register: ofProcess });
  for (const name of misnamed) ofProcess.removeSingleMetric(name);
  return async (families) => {
    // This is prom-client's one way to take numbers that it has not counted itself.
    const ofService = AggregatorRegistry.aggregate([families.map((family) => ({ ...family, aggregator: "first" }))]);
    return `${await ofService.metrics()}\n${await ofProcess.metrics()}`;
  };
}
