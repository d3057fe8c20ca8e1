import { describe, expect, it } from "vitest";
import { readTracing } from "../../src/service/settings/read-tracing.js";

describe("OpenTelemetry's variables", () => {
  const read = (variables) => readTracing(new Map(Object.entries(variables)));
  const on = { OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:4318/" };

  it("set an exporter only when asked to", () => {
    for (const off of [
      {},
      { OTEL_SERVICE_NAME: "a" },
      { ...on, OTEL_SDK_DISABLED: "TRUE" },
      { ...on, OTEL_TRACES_EXPORTER: "none" },
    ])
      expect(read(off)).toBeUndefined();
    expect(read(on)).toMatchObject({ url: "http://127.0.0.1:4318/v1/traces", sample_ratio: 1, follows_parent: true });
  });

  it("let those for traces win, and take their endpoint as it is", () => {
    const own = {
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "http://127.0.0.1:1/in",
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: "b = c2Q=",
    };
    const sampled = { OTEL_TRACES_SAMPLER: "traceidratio", OTEL_TRACES_SAMPLER_ARG: "0.25" };
    expect(read({ ...on, OTEL_EXPORTER_OTLP_HEADERS: "a=1,b=2", ...own, ...sampled })).toMatchObject({
      url: "http://127.0.0.1:1/in",
      headers: { a: "1", b: "c2Q=" },
      sample_ratio: 0.25,
      follows_parent: false,
    });
  });

  it.each([
    ["OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"],
    ["OTEL_EXPORTER_OTLP_ENDPOINT", "collector:4318"],
    ["OTEL_EXPORTER_OTLP_HEADERS", "Bearer hunter2"],
    ["OTEL_RESOURCE_ATTRIBUTES", "share=100%"],
    ["OTEL_BSP_MAX_QUEUE_SIZE", "many"],
  ])("name a wrong %s without quoting it", (name, value) => {
    expect(() => read({ ...on, [name]: value })).toThrow(name);
    expect(() => read({ ...on, [name]: value })).not.toThrow(value);
  });
});
