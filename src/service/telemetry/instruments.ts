import { createRequire } from "node:module";
import type * as Prometheus from "prom-client";

/** How busy the service is now. The queue's depth is unknown while the store cannot be read. */
export interface Load {
  live: number;
  queued: number | undefined;
}

export type Instruments = ReturnType<typeof openInstruments>;

const buckets = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];

/** Gauges that are named as counters, which Prometheus's linter refuses. Each has a twin by type. */
const misnamed = ["nodejs_active_handles_total", "nodejs_active_requests_total", "nodejs_active_resources_total"];

/** Every metric of the service. This loads prom-client, which would add a tenth to the start-up. */
export function openInstruments() {
  // Counting is synchronous, so the first use cannot await an import.
  const prometheus: typeof Prometheus = createRequire(import.meta.url)("prom-client");
  const registry = new prometheus.Registry();
  const registers = [registry];
  const counter = <Label extends string>(name: string, help: string, labelNames: Label[]) =>
    new prometheus.Counter({ name: `chainyard_${name}_total`, help, labelNames, registers });
  const seconds = <Label extends string>(name: string, help: string, labelNames: Label[]) =>
    new prometheus.Histogram({ name: `chainyard_${name}_seconds`, help, labelNames, buckets, registers });
  const gauge = (name: string, help: string) => new prometheus.Gauge({ name: `chainyard_${name}`, help, registers });

  const liveRuns = gauge("live_runs", "Runs that this process is executing.");
  const queuedRuns = gauge("queued_runs", "Runs that wait for a worker, in the whole store.");
  let isWatchingProcess = false;

  /** The metrics as Prometheus's text. Given a namespace, it leaves out the series of all others. */
  async function scrape({ live, queued }: Load, namespace: string | undefined): Promise<string> {
    // Watching the process sets timers, which a service that nobody scrapes does without.
    if (!isWatchingProcess) prometheus.collectDefaultMetrics({ register: registry });
    isWatchingProcess = true;
    for (const name of misnamed) registry.removeSingleMetric(name);
    liveRuns.set(live);
    if (queued === undefined) queuedRuns.remove();
    else queuedRuns.set(queued);
    if (namespace === undefined) return registry.metrics();

    const families = (await registry.getMetricsAsJSON()).map((family) => ({
      ...family,
      aggregator: "first",
      values: family.values.filter(({ labels }) => (labels.namespace ?? namespace) === namespace),
    }));
    // This is prom-client's one way to write a selection of series.
    return prometheus.AggregatorRegistry.aggregate([families]).metrics();
  }

  return {
    scrape,
    runs: counter("runs", "Runs that ended or began to wait.", ["namespace", "chain", "status", "code"]),
    runTime: seconds("run_duration", "The active time of runs that ended.", ["namespace", "chain"]),
    firstToken: seconds("time_to_first_token", "From a streamed run's start to its first text.", [
      "namespace",
      "chain",
    ]),
    modelCalls: counter("model_calls", "Model calls.", ["namespace", "model", "outcome"]),
    modelTime: seconds("model_call_duration", "Model calls' time, with retries.", ["namespace", "model"]),
    tokens: counter("tokens", "Tokens that providers reported.", ["namespace", "chain", "model", "direction"]),
    cost: counter("cost", "Tokens at the configured prices.", ["namespace", "chain", "model"]),
    toolCalls: counter("tool_calls", "Calls other than to a model.", ["namespace", "type", "outcome"]),
    stepRetries: counter("step_retries", "Steps tried again.", ["namespace", "chain"]),
    transportRetries: counter("transport_retries", "Requests sent to a provider again.", ["model"]),
  };
}
