import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  RandomIdGenerator,
  type SpanExporter,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import type { Logger } from "pino";
import type { Settings } from "../../../schemas/settings.js";
import type { TracingSettings } from "../../../schemas/tracing.js";
import { RunSpans } from "./run-spans.js";
import type { Subject } from "./subject.js";
import { parseTraceparent } from "./traceparent.js";

/** A collector that is down holds up the shutdown no longer than this. */
const flushMs = 3000;

/** Sends spans to an OTLP collector in batches. Nothing is registered globally, and no module is patched. */
export function openTracing(tracing: TracingSettings, settings: Settings, log: Logger) {
  const { version } = createRequire(import.meta.url)("#package.json");
  const { sample_ratio, follows_parent, resource, batch } = tracing;
  const ratio = new TraceIdRatioBasedSampler(sample_ratio);
  const { generateSpanId } = new RandomIdGenerator();
  let startingRun = "";
  const provider = new TracerProvider({
    resource: defaultResource().merge(
      resourceFromAttributes({ "service.name": "chainyard", "service.version": version, ...resource }),
    ),
    sampler: follows_parent ? new ParentBasedSampler({ root: ratio }) : ratio,
    // A trace that starts here takes its id from the run, so every execution of it, on any replica, joins that one.
    idGenerator: {
      generateSpanId,
      generateTraceId: () => createHash("sha256").update(startingRun).digest("hex").slice(0, 32),
    },
    spanProcessors: [new BatchSpanProcessor({ exporter: exporterOf(tracing, log), ...batch })],
  });
  const tracer = provider.getTracer("chainyard", version);

  return {
    spansOf(subject: Subject): RunSpans {
      const caller = parseTraceparent(subject.request.origin?.traceparent);
      const parent = caller ? trace.setSpanContext(ROOT_CONTEXT, { ...caller, isRemote: true }) : ROOT_CONTEXT;
      startingRun = subject.run.id;
      return new RunSpans(tracer, parent, subject, settings);
    },

    async close(): Promise<void> {
      // The exporter has logged any failure.
      await Promise.race([provider.shutdown().catch(() => {}), sleep(flushMs, undefined, { ref: false })]);
    },
  };
}

/** The SDK drops spans in silence, so this logs when exporting begins to fail and when it works again. */
function exporterOf({ protocol, url, headers, timeout_ms, compression }: TracingSettings, log: Logger): SpanExporter {
  type Options = NonNullable<ConstructorParameters<typeof JsonExporter>[0]>;
  // The SDK's enum of compressions has these same two values.
  const options = { url, headers, timeoutMillis: timeout_ms, compression: compression as Options["compression"] };
  const exporter = protocol === "http/json" ? new JsonExporter(options) : new ProtobufExporter(options);
  let isFailing = false;
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        const failed = result.code !== 0;
        if (failed && !isFailing) log.warn({ err: result.error }, "Spans cannot be exported, and are being dropped");
        if (!failed && isFailing) log.info("Spans are being exported again");
        isFailing = failed;
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
