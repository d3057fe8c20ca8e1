import { Readable } from "node:stream";
import { z } from "zod";
import {
  batchPageSchema,
  batchRequestSchema,
  batchSchema,
  caseResultPageSchema,
  resultQuerySchema,
  retryRequestSchema,
} from "../schemas/batch.js";
import { callerIdSchema } from "../schemas/names.js";
import { pageQuerySchema } from "../schemas/page.js";
import { runHeadersSchema, waitQuerySchema } from "../schemas/run-request.js";
import { ChainyardError } from "../src/base/errors.js";
import type { Batches } from "../src/service/batches/batches.js";
import { clientOf } from "./client-of.js";
import type { Server } from "./platform/server.js";

const path = "/v1/batches/:id";
const params = z.object({ id: callerIdSchema });
const read = { access: "read" } as const;
const run = { access: "run" } as const;
const named = (operationId: string, summary: string) => ({ operationId, summary, tags: ["evaluation"] });
const mediaTypes = { jsonl: "application/x-ndjson", csv: "text/csv; charset=utf-8" };

export function batchRoutes(server: Server, batches: Batches): void {
  const start = {
    ...named("startBatch", "Run a chain on many cases, and score it"),
    description:
      "Needs the scope `write` as well for an inline spec or `replace`, and `read` for a `dataset` or a `baseline`.",
    headers: runHeadersSchema,
    body: batchRequestSchema,
    response: { 202: batchSchema },
  };
  server.post("/v1/batches", { schema: start, config: run }, async ({ caller, body, headers }, reply) => {
    const { chain, scorers = {}, replace, dataset, baseline } = body;
    if (replace || [chain, ...Object.values(scorers)].some((each) => typeof each !== "string")) caller.require("write");
    if (dataset !== undefined || baseline !== undefined) caller.require("read");
    const batch = await batches.start({
      ...body,
      namespace: caller.namespace,
      keyId: caller.rights.id,
      idempotencyKey: headers["idempotency-key"],
    });
    return reply.code(202).header("location", `/v1/batches/${batch.id}`).send(batch);
  });

  const list = {
    ...named("listBatches", "List batches"),
    querystring: pageQuerySchema,
    response: { 200: batchPageSchema },
  };
  server.get("/v1/batches", { schema: list, config: read }, ({ caller, query }) =>
    batches.list(caller.namespace, query),
  );

  const get = {
    ...named("getBatch", "Get a batch, with its progress and its scores"),
    params,
    querystring: waitQuerySchema,
    response: { 200: batchSchema },
  };
  server.get(path, { schema: get, config: read }, ({ caller, params, query: { wait_ms } }, reply) =>
    batches.get(caller.namespace, params.id, wait_ms ? { ms: wait_ms, client: clientOf(reply) } : undefined),
  );

  const results = {
    ...named("listBatchResults", "Get each case's result"),
    params,
    querystring: resultQuerySchema,
    response: { 200: caseResultPageSchema },
    responseMedia: { "application/x-ndjson": z.string(), "text/csv": z.string() },
  };
  server.get(
    `${path}/results`,
    { schema: results, config: read },
    async ({ caller: { namespace }, params, query }, reply) => {
      const { format, against } = query;
      const worse = query.worse === "true";
      if (format === "json") return batches.resultPage(namespace, params.id, query, worse, against);
      if (against !== undefined)
        throw new ChainyardError("invalid_request", "In the request's query: against works only with format=json.");
      const file = Readable.from(await batches.resultFile(namespace, params.id, format, worse), { objectMode: false });
      // The reply's type knows only the JSON form.
      return reply.type(mediaTypes[format]).send(file as never);
    },
  );

  const cancel = { ...named("cancelBatch", "Cancel a batch"), params, response: { 200: batchSchema } };
  server.post(`${path}/cancel`, { schema: cancel, config: run }, ({ caller, params }) =>
    batches.cancel(caller.namespace, params.id, caller.rights),
  );

  const retry = {
    ...named("retryBatch", "Run a batch's failed and unfinished cases again"),
    params,
    body: retryRequestSchema,
    response: { 202: batchSchema },
  };
  server.post(`${path}/retry`, { schema: retry, config: run }, async ({ caller, params, body }, reply) =>
    reply.code(202).send(await batches.retry(caller.namespace, params.id, body)),
  );

  const remove = {
    ...named("deleteBatch", "Delete a batch and its runs, cancelling it if need be"),
    params,
    response: { 204: z.undefined() },
  };
  server.delete(path, { schema: remove, config: { access: "write" } }, async ({ caller, params }, reply) => {
    await batches.remove(caller.namespace, params.id);
    return reply.code(204).send();
  });
}
