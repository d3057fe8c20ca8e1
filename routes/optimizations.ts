import { z } from "zod";
import { callerIdSchema } from "../schemas/names.js";
import { optimizationPageSchema, optimizationRequestSchema, optimizationSchema } from "../schemas/optimization.js";
import { pageQuerySchema } from "../schemas/page.js";
import { runHeadersSchema, waitQuerySchema } from "../schemas/run-request.js";
import type { Optimizations } from "../src/service/optimizations/optimizations.js";
import { clientOf } from "./client-of.js";
import type { Server } from "./platform/server.js";

const path = "/v1/optimizations/:id";
const params = z.object({ id: callerIdSchema });
const read = { access: "read" } as const;
const run = { access: "run" } as const;
const named = (operationId: string, summary: string) => ({ operationId, summary, tags: ["evaluation"] });

export function optimizationRoutes(server: Server, optimizations: Optimizations): void {
  const start = {
    ...named("startOptimization", "Search for better examples and instructions for a chain"),
    description: "Needs the scopes `read` and `write` as well, since it reads a data set and runs changed specs.",
    headers: runHeadersSchema,
    body: optimizationRequestSchema,
    response: { 202: optimizationSchema },
  };
  server.post("/v1/optimizations", { schema: start, config: run }, async ({ caller, body, headers }, reply) => {
    caller.require("read");
    caller.require("write");
    const started = await optimizations.start({
      ...body,
      namespace: caller.namespace,
      keyId: caller.rights.id,
      idempotencyKey: headers["idempotency-key"],
    });
    return reply.code(202).header("location", `/v1/optimizations/${started.id}`).send(started);
  });

  const list = {
    ...named("listOptimizations", "List optimizations"),
    querystring: pageQuerySchema,
    response: { 200: optimizationPageSchema },
  };
  server.get("/v1/optimizations", { schema: list, config: read }, ({ caller, query }) =>
    optimizations.list(caller.namespace, query),
  );

  const get = {
    ...named("getOptimization", "Get an optimization, with its trials and its result"),
    params,
    querystring: waitQuerySchema,
    response: { 200: optimizationSchema },
  };
  server.get(path, { schema: get, config: read }, ({ caller, params, query: { wait_ms } }, reply) =>
    optimizations.get(caller.namespace, params.id, wait_ms ? { ms: wait_ms, client: clientOf(reply) } : undefined),
  );

  const cancel = {
    ...named("cancelOptimization", "Cancel an optimization"),
    params,
    response: { 200: optimizationSchema },
  };
  server.post(`${path}/cancel`, { schema: cancel, config: run }, ({ caller, params }) =>
    optimizations.cancel(caller.namespace, params.id, caller.rights),
  );

  const remove = {
    ...named("deleteOptimization", "Delete an optimization with its batches and their runs, cancelling it if need be"),
    params,
    response: { 204: z.undefined() },
  };
  server.delete(path, { schema: remove, config: { access: "write" } }, async ({ caller, params }, reply) => {
    await optimizations.remove(caller.namespace, params.id);
    return reply.code(204).send();
  });
}
