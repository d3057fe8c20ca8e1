import { usageQuerySchema, usageReportSchema } from "../schemas/usage.js";
import type { UsageTotals } from "../src/service/usage/usage.js";
import type { Server } from "./platform/server.js";

export function usageRoute(server: Server, usage: UsageTotals): void {
  server.get(
    "/v1/usage",
    {
      schema: {
        operationId: "getUsage",
        summary: "Add up the runs: their number, tokens, cost, time and score",
        tags: ["runs"],
        querystring: usageQuerySchema,
        response: { 200: usageReportSchema },
      },
      config: { access: "read" },
    },
    ({ caller, query }) => usage.report(caller.namespace, query),
  );
}
