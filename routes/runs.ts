import { z } from "zod";
import { runEventSchema } from "../schemas/event.js";
import { feedbackRequestSchema, feedbackSchema } from "../schemas/feedback.js";
import { callerIdSchema } from "../schemas/names.js";
import { numberedPageQuerySchema } from "../schemas/page.js";
import { runPageSchema, runSchema } from "../schemas/run.js";
import {
  askedRunSchema,
  replayRequestSchema,
  resumeRequestSchema,
  runFilterSchema,
  runHeadersSchema,
} from "../schemas/run-request.js";
import { stepPageSchema } from "../schemas/step.js";
import { ChainyardError } from "../src/base/errors.js";
import { requireToCancel } from "../src/service/keys/rights.js";
import { hasHadLastEvent } from "../src/service/runs/feed.js";
import type { Runs } from "../src/service/runs/runs.js";
import { clientOf } from "./client-of.js";
import type { Server } from "./platform/server.js";
import type { RunReplies } from "./run-replies.js";

const ofRun = { tags: ["runs"], params: z.object({ id: callerIdSchema }) };
const givesRun = { response: { 200: runSchema } };

export const waitQuerySchema = z.object({
  wait_ms: z.coerce.number().int().min(0).max(600_000).optional().describe("Holds the answer until it ends or waits"),
});

const resumptionSchema = z.looseObject({
  "last-event-id": z.string().optional().describe("The `id` of the last event that was received"),
});

/** Reading a run, and acting on one. */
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

  server.delete(
    "/v1/runs/:id",
    {
      schema: {
        operationId: "deleteRun",
        summary: "Delete a run and its trace, cancelling it if need be",
        ...ofRun,
        response: { 204: z.undefined() },
      },
      config: { access: "write" },
    },
    async ({ caller, params }, reply) => {
      await runs.remove(caller.namespace, params.id);
      return reply.code(204).send();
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

  server.post(
    "/v1/runs/:id/cancel",
    {
      schema: { operationId: "cancelRun", summary: "Cancel a run", ...ofRun, ...givesRun },
      config: { access: "run", subject: "run" },
    },
    async ({ caller, params }, reply) => {
      requireToCancel(caller.rights, (await runs.get(caller.namespace, params.id)).key_id);
      const run = await runs.cancel(caller.namespace, params.id);
      await runs.deliver(run, clientOf(reply));
      return run;
    },
  );

  server.post(
    "/v1/runs/:id/resume",
    {
      schema: {
        operationId: "resumeRun",
        summary: "Answer an approval, or a question to the user",
        description: "An approval needs the scope `approve`, and a question only `run`.",
        ...ofRun,
        body: resumeRequestSchema,
        ...givesRun,
      },
      config: { access: "key", subject: "run" },
    },
    ({ caller, params, body }) => {
      // Only an answer with `approved` can decide an approval.
      if (body.approved !== undefined || !caller.can("run")) caller.require("approve");
      return runs.resume(caller.namespace, params.id, body, caller.keyName);
    },
  );

  server.post(
    "/v1/runs/:id/feedback",
    {
      schema: {
        operationId: "giveFeedback",
        summary: "Say how good a run's answer was",
        description: "It takes the place of any earlier feedback on the run.",
        ...ofRun,
        body: feedbackRequestSchema,
        response: { 200: feedbackSchema },
      },
      config: { access: "run", subject: "run" },
    },
    ({ caller, params, body }) => runs.giveFeedback(caller.namespace, params.id, body),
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

  server.post(
    "/v1/runs/:id/replay",
    {
      schema: {
        operationId: "replayRun",
        summary: "Run a recorded run again, paying only for what changed",
        description: "Needs the scope `read` as well, since its answer comes from the recorded run.",
        ...ofRun,
        headers: runHeadersSchema,
        body: replayRequestSchema,
        response: { 200: runSchema, 202: runSchema },
      },
      config: { access: "run", subject: "run" },
    },
    async ({ caller, params, body, headers }, reply) => {
      caller.require("read");
      const order = await runs.replayOrder(caller.namespace, params.id, body);
      return replies.answer(reply, { ...order, idempotencyKey: headers["idempotency-key"] });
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
