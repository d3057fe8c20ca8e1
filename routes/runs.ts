import { z } from "zod";
import { runEventSchema } from "../schemas/event.js";
import { callerIdSchema } from "../schemas/names.js";
import { numberedPageQuerySchema } from "../schemas/page.js";
import { runPageSchema, runSchema } from "../schemas/run.js";
import { askedRunSchema, runFilterSchema, waitQuerySchema } from "../schemas/run-request.js";
import { stepPageSchema } from "../schemas/step.js";
import { ChainyardError } from "../src/base/errors.js";
import { hasHadLastEvent } from "../src/service/runs/feed.js";
import type { Runs } from "../src/service/runs/runs.js";
import { clientOf } from "./client-of.js";
import type { Server } from "./platform/server.js";
import type { RunReplies } from "./run-replies.js";

export const ofRun = { tags: ["runs"], params: z.object({ id: callerIdSchema }) };
export const givesRun = { response: { 200: runSchema } };

const resumptionSchema = z.looseObject({
  "last-event-id": z.string().optional().describe("The `id` of the last event that was received"),
});

/** Reading runs. */
export function runRoutes(server: Server, runs: Runs, replies: RunReplies): void {
  server.get(
    "/v1/runs",
    {
      schema: {
        operationId: "listRuns",
        summary: "List runs",
        tags: ["runs"],
        querystring: runFilterSchema.loose(),
        response: { 200: runPageSchema },
      },
      config: { access: "read", subject: "user" },
    },
    ({ caller, query }) => {
      const filter = { ...query, user: caller.userFor(query.user), chains: caller.visibleChains };
      return runs.list(caller.namespace, filter, metadataIn(query));
    },
  );

  server.get(
    "/v1/runs/:id",
    {
      schema: { operationId: "getRun", summary: "Get a run", ...ofRun, querystring: waitQuerySchema, ...givesRun },
      config: { access: "read", subject: "run" },
    },
    async ({ caller, method, params, query: { wait_ms } }, reply) => {
      const client = clientOf(reply);
      const run = await runs.get(caller.namespace, params.id, wait_ms ? { ms: wait_ms, client } : undefined);
      if (method === "GET") await runs.deliver(run, client);
      return run;
    },
  );

  server.get(
    "/v1/runs/:id/steps",
    {
      schema: {
        operationId: "listRunSteps",
        summary: "Get a run's trace",
        ...ofRun,
        querystring: numberedPageQuerySchema,
        response: { 200: stepPageSchema },
      },
      config: { access: "read" },
    },
    ({ caller, params, query }) => runs.steps(caller.namespace, params.id, query),
  );

  server.get(
    "/v1/runs/:id/events",
    {
      schema: {
        operationId: "streamRunEvents",
        summary: "Stream a run's events",
        ...ofRun,
        description: "With the `Last-Event-ID` of the last event that there is, the answer is 204.",
        headers: resumptionSchema,
        response: { 204: z.undefined() },
        responseMedia: { "text/event-stream": runEventSchema },
      },
      config: { access: "read", subject: "run" },
    },
    async ({ caller: { namespace }, params, headers: { "last-event-id": lastEventId } }, reply) => {
      const run = await runs.get(namespace, params.id);
      // An EventSource reconnects whenever a stream ends, until it is answered like this.
      if (hasHadLastEvent(run, lastEventId)) return reply.code(204).send();
      return replies.stream(reply, { namespace, run }, lastEventId);
    },
  );

  server.get(
    "/v1/runs/:id/request",
    {
      schema: {
        operationId: "getRunRequest",
        summary: "Get what a run was asked",
        ...ofRun,
        response: { 200: askedRunSchema },
      },
      config: { access: "read", subject: "run" },
    },
    async ({ caller, params }) => {
      const asked = await runs.request(caller.namespace, params.id);
      // The application vouches for the vars, and may not mean its user to see them.
      return caller.user === undefined ? asked : { ...asked, vars: undefined };
    },
  );
}

const mostPairs = 16;

/** The pairs of `metadata=key:value`, `metadata.key=value` and `metadata[key]=value`. */
function metadataIn({ metadata = [], ...query }: { metadata?: string[] }): [string, string][] {
  const pairs = metadata.map((pair): [string, string] => {
    const colon = pair.indexOf(":");
    if (colon < 1) throw new ChainyardError("invalid_request", "In the request's query: metadata must be key:value.");
    return [pair.slice(0, colon), pair.slice(colon + 1)];
  });
  for (const [name, value] of Object.entries(query)) {
    const key = /^metadata(?:\.(.+)|\[(.+)\])$/.exec(name);
    if (key) pairs.push([key[1] ?? key[2] ?? "", String(value)]);
  }
  if (pairs.length <= mostPairs) return pairs;
  throw new ChainyardError(
    "invalid_request",
    `In the request's query: at most ${mostPairs} metadata pairs can be matched.`,
  );
}
