import { startApiServer } from "../support/api-server.js";

const plain = (value) => value.arrayValue?.values.map(plain) ?? Object.values(value)[0];
const attributesOf = (list = []) => Object.fromEntries(list.map(({ key, value }) => [key, plain(value)]));

/** An OTLP collector on loopback, with the variables that make a service send it JSON at once. */
export async function startCollector() {
  const server = await startApiServer();
  return {
    ...server,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: server.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_BSP_SCHEDULE_DELAY: "5",
    },
    /** All the spans so far, with their own attributes and their resource's as plain objects. */
    spans: () =>
      server.requests
        .flatMap(({ body }) => JSON.parse(body).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans
            .flatMap(({ spans }) => spans)
            .map((span) => ({
              ...span,
              attributes: attributesOf(span.attributes),
              resource: attributesOf(resource.attributes),
            })),
        ),
  };
}

/** A span's name, with those of the spans inside it in brackets. */
export function outline(spans, { name, spanId }) {
  const inside = spans.filter(({ parentSpanId }) => parentSpanId === spanId).map((span) => outline(spans, span));
  return inside.length > 0 ? `${name} [${inside.join(", ")}]` : name;
}
