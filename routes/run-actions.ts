import { z } from "zod";
import { feedbackRequestSchema, feedbackSchema } from "../schemas/feedback.js";
import { runSchema } from "../schemas/run.js";
import { replayRequestSchema, resumeRequestSchema, runHeadersSchema } from "../schemas/run-request.js";
import { requireToCancel } from "../src/service/keys/rights.js";
import type { Runs } from "../src/service/runs/runs.js";
import { clientOf } from "./client-of.js";
import type { Server } from "./platform/server.js";
import type { RunReplies } from "./run-replies.js";
import { givesRun, ofRun } from "./runs.js";

/** Acting on a run that has started. */
export function runActionRoutes(server: Server, runs: Runs, replies: RunReplies): void {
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
        description: "It takes the place of any earlier feedback on the run. A user's key replaces only that user's.",
        ...ofRun,
        body: feedbackRequestSchema,
        response: { 200: feedbackSchema },
      },
      config: { access: "run", subject: "run" },
    },
    ({ caller, params, body }) => runs.giveFeedback(caller.namespace, params.id, body, caller.user !== undefined),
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
