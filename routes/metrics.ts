import { z } from "zod";
import type { Services } from "../src/service/open-services.js";
import type { Server } from "./platform/server.js";

export function metricsRoutes(server: Server, scrape: Services["scrapeMetrics"]): void {
  server.get(
    "/metrics",
    {
      schema: {
        operationId: "getMetrics",
        summary: "Read this process's metrics, in Prometheus's text format",
        description: "A key that is bound to a namespace is not shown the series of any other.",
        tags: ["service"],
        responseMedia: { "text/plain": z.string() },
      },
      config: { access: "key" },
    },
    async ({ caller }, reply) =>
      reply.type("text/plain; version=0.0.4; charset=utf-8").send(await scrape(caller.rights.namespace)),
  );
}
