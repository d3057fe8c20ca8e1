import type { Logger } from "pino";
import type { Settings } from "../../../schemas/settings.js";
import type { Load } from "./exposition.js";
import { Metrics } from "./metrics.js";
import { type CameToRest, RunObserver } from "./run-observer.js";
import type { Subject } from "./subject.js";
import { parseTraceparent } from "./traceparent.js";

/** All that the service tells its operator about runs: a line in the log, metrics and spans. */
export interface Telemetry {
  observe(subject: Subject): RunObserver;
  /** For a run that was ended with no execution. An execution tells its observer. */
  cameToRest: CameToRest;
  /** Told each time a request is sent to a provider again. */
  onRetry(model: string): void;
  /** The metrics as Prometheus's text. Given a namespace, it leaves out the series of all others. */
  scrape(load: Load, namespace: string | undefined): Promise<string>;
  /** Sends the spans that are left. */
  close(): Promise<void>;
}

/** OpenTelemetry is loaded only where an exporter is set. */
export async function openTelemetry(settings: Settings, log: Logger): Promise<Telemetry> {
  const metrics = new Metrics(settings);
  const tracing = settings.tracing && (await import("./tracing.js")).openTracing(settings.tracing, settings, log);

  const cameToRest: CameToRest = (namespace, run, origin, traceId) => {
    metrics.countRun(metrics.labelsOf(namespace, run), run);
    if (!log.isLevelEnabled("info")) return;
    const { id, chain, status, error, usage } = run;
    const trace_id = traceId ?? parseTraceparent(origin?.traceparent)?.traceId;
    // The error's message is left out, since it may quote a prompt or an answer.
    log.info(
      {
        run_id: id,
        request_id: origin?.request_id,
        trace_id,
        namespace,
        chain: chain?.name,
        status,
        code: error?.code,
        ...usage,
      },
      "A run came to rest",
    );
  };

  return {
    observe: (subject) => new RunObserver(subject, metrics, tracing?.spansOf(subject), cameToRest),
    cameToRest,
    onRetry: (model) => metrics.countTransportRetry(model),
    scrape: (load, namespace) => metrics.scrape(load, namespace),
    close: async () => tracing?.close(),
  };
}
