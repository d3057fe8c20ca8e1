import { AggregatorRegistry, collectDefaultMetrics, Registry } from "prom-client";
import type { Metric, Sample } from "./metric.js";

/** How busy the service is now. The queue's depth is unknown while the store cannot be read. */
export interface Load {
  live: number;
  queued: number | undefined;
}

/** Gauges that are named as counters, which Prometheus's linter refuses. Each has a twin by type. */
const misnamed = ["nodejs_active_handles_total", "nodejs_active_requests_total", "nodejs_active_resources_total"];

/** Writes metrics as Prometheus's text, with those of the process, which it watches from now on. */
export class Exposition {
  private readonly ofProcess = new Registry();

  constructor(private readonly metrics: Metric<readonly string[]>[]) {
    collectDefaultMetrics({ register: this.ofProcess });
    for (const name of misnamed) this.ofProcess.removeSingleMetric(name);
  }

  /** Given a namespace, it leaves out the series of all others. */
  async write({ live, queued }: Load, namespace: string | undefined): Promise<string> {
    const isShown = ({ labels }: Sample) => namespace === undefined || (labels.namespace ?? namespace) === namespace;
    const counted = this.metrics.map((metric) => ({
      name: metric.name,
      help: metric.help,
      type: metric.type,
      values: metric.samples().filter(isShown),
    }));
    const families = [
      gauge("chainyard_live_runs", "Runs that this process is executing.", live),
      gauge("chainyard_queued_runs", "Runs that wait for a worker, in the whole store.", queued),
      ...counted,
      ...(await this.ofProcess.getMetricsAsJSON()),
    ];
    // This is prom-client's one way to write series that it has not counted itself.
    return AggregatorRegistry.aggregate([families.map((family) => ({ ...family, aggregator: "first" }))]).metrics();
  }
}

function gauge(name: string, help: string, value: number | undefined) {
  return { name, help, type: "gauge", values: value === undefined ? [] : [{ labels: {}, value }] };
}
