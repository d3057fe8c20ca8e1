import { httpUrl } from "../../../schemas/http.js";
import type { TracingSettings } from "../../../schemas/tracing.js";
import type { Variables } from "./read-environment.js";
import { wrongSetting } from "./setting-source.js";

const samplers = ["always_on", "always_off", "traceidratio"].flatMap((name) => [`parentbased_${name}`, name]);

/** OpenTelemetry's standard variables, or nothing where they set no exporter. Its SDK would not see those in `.env`. */
export function readTracing(variables: Variables): TracingSettings | undefined {
  /** The name under which an exporter's option is set: the one for traces wins over the general one. */
  const otlp = (option: string) => {
    const forTraces = `OTEL_EXPORTER_OTLP_TRACES_${option}`;
    return variables.has(forTraces) ? forTraces : `OTEL_EXPORTER_OTLP_${option}`;
  };

  /** The first choice is the default. */
  function oneOf<const Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const given = variables.get(name)?.toLowerCase() ?? choices[0];
    const chosen = choices.find((choice) => choice === given);
    if (chosen === undefined) throw wrongSetting(`${name} must be one of ${choices.join(", ")}.`);
    return chosen;
  }

  function number(name: string, usual: number, least: number, most = 2 ** 31 - 1): number {
    const value = Number(variables.get(name) ?? usual);
    if (value >= least && value <= most) return value;
    throw wrongSetting(`${name} must be a number from ${least} to ${most}.`);
  }

  const pairs = (name: string) => parsePairs(name, variables.get(name) ?? "");

  if (variables.get("OTEL_SDK_DISABLED")?.toLowerCase() === "true") return undefined;
  if (!variables.has(otlp("ENDPOINT")) && !variables.has("OTEL_TRACES_EXPORTER")) return undefined;
  if (oneOf("OTEL_TRACES_EXPORTER", ["otlp", "none"]) === "none") return undefined;

  const endpoint = variables.get(otlp("ENDPOINT")) ?? "http://localhost:4318";
  if (!httpUrl.safeParse(endpoint).success)
    throw wrongSetting(`${otlp("ENDPOINT")} must be an http or https URL, such as http://localhost:4318.`);
  const sampler = oneOf("OTEL_TRACES_SAMPLER", samplers);
  const service = variables.get("OTEL_SERVICE_NAME");
  return {
    url: otlp("ENDPOINT").includes("_TRACES_") ? endpoint : `${endpoint.replace(/\/$/, "")}/v1/traces`,
    protocol: oneOf(otlp("PROTOCOL"), ["http/protobuf", "http/json"]),
    headers: { ...pairs("OTEL_EXPORTER_OTLP_HEADERS"), ...pairs(otlp("HEADERS")) },
    compression: oneOf(otlp("COMPRESSION"), ["none", "gzip"]),
    timeout_ms: number(otlp("TIMEOUT"), 10_000, 1),
    sample_ratio: sampler.endsWith("ratio")
      ? number("OTEL_TRACES_SAMPLER_ARG", 1, 0, 1)
      : Number(sampler.endsWith("_on")),
    follows_parent: sampler.startsWith("parentbased"),
    resource: { ...pairs("OTEL_RESOURCE_ATTRIBUTES"), ...(service && { "service.name": service }) },
    batch: {
      scheduledDelayMillis: number("OTEL_BSP_SCHEDULE_DELAY", 5000, 0),
      maxQueueSize: number("OTEL_BSP_MAX_QUEUE_SIZE", 2048, 1),
      maxExportBatchSize: number("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", 512, 1),
    },
    capture_content: /^(true|span_only|span_and_event)$/i.test(
      variables.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT") ?? "",
    ),
  };
}

/** A message never quotes an entry, which may be a secret. */
function parsePairs(variable: string, list: string): Record<string, string> {
  const entries = list.split(",").filter((entry) => entry.trim());
  const pairs = entries.map((entry, index) => {
    const [, name, value = ""] = /^\s*([^\s=]+)\s*=(.*)$/.exec(entry) ?? [];
    try {
      if (name) return [name, decodeURIComponent(value.trim())];
    } catch {
      // It gets the same message as an entry with no name.
    }
    throw wrongSetting(
      `${variable}: entry ${index + 1} must be name=value, with any comma or % in the value percent-encoded.`,
    );
  });
  return Object.fromEntries(pairs);
}
