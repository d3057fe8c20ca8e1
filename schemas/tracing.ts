/** Where spans go and which are kept, from the standard `OTEL_*` variables. */
export interface TracingSettings {
  url: string;
  protocol: "http/protobuf" | "http/json";
  headers: Record<string, string>;
  compression: "gzip" | "none";
  timeout_ms: number;
  /** The share of traces to keep, unless `follows_parent` leaves it to a caller's `traceparent`. */
  sample_ratio: number;
  follows_parent: boolean;
  resource: Record<string, string>;
  batch: { scheduledDelayMillis: number; maxQueueSize: number; maxExportBatchSize: number };
  /** Whether a model call's span holds its messages and its answer. */
  capture_content: boolean;
}
