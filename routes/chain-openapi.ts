import type { RouteOptions } from "fastify";
import { type Values, valuesSchema } from "../schemas/json.js";
import type { Catalog } from "../src/service/catalog/catalog.js";
import { byRef } from "./chains.js";
import type { Server } from "./platform/server.js";

const operations = ["runChain", "chat", "getRun", "streamRunEvents", "cancelRun", "resumeRun"];

/** One chain's own OpenAPI document. It is made from the routes of runs, which must be added after this call. */
export function chainOpenApiRoute(server: Server, catalog: Catalog): void {
  const routes: RouteOptions[] = [];
  let untyped: Promise<Values> | undefined;

  server.get(
    "/v1/chains/:ref/openapi.json",
    {
      schema: {
        operationId: "getChainOpenapi",
        summary: "Get an OpenAPI document for this chain alone, with its inputs and outputs typed",
        tags: ["chains"],
        params: byRef,
        response: { 200: valuesSchema },
      },
      config: { access: "read" },
    },
    async ({ caller, params }) => {
      const chain = await catalog.get(caller.namespace, params.ref);
      const { describeChain } = await import("./platform/openapi-chain.js");
      untyped ??= import("./platform/openapi.js").then(({ describeApi }) => describeApi(routes));
      return describeChain(await untyped, params.ref, chain);
    },
  );

  server.addHook("onRoute", (route) => {
    if (operations.includes(route.schema?.operationId ?? "")) routes.push({ ...route });
  });
}
