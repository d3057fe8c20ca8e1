import { chatRequestSchema, inlineRunRequestSchema, runRequestSchema } from "../schemas/run-request.js";
import { byRef } from "./chains.js";
import type { Server } from "./platform/server.js";
import { type RunReplies, startsRun } from "./run-replies.js";

/** The ways to start a run in the service's own protocol. */
export function startRunRoutes(server: Server, replies: RunReplies): void {
  server.post(
    "/v1/chains/:ref/runs",
    {
      schema: {
        operationId: "runChain",
        summary: "Run a stored chain",
        params: byRef,
        body: runRequestSchema,
        ...startsRun,
      },
      config: { access: "run", subject: "order" },
    },
    ({ caller: { namespace }, params, body, headers }, reply) =>
      replies.answer(reply, { ...body, namespace, chain: params.ref, idempotencyKey: headers["idempotency-key"] }),
  );

  server.post(
    "/v1/chains/:ref/chat",
    {
      schema: {
        operationId: "chat",
        summary: "Send a message to a stored chain",
        params: byRef,
        body: chatRequestSchema,
        ...startsRun,
      },
      config: { access: "run", subject: "order" },
    },
    ({ caller: { namespace }, params, body: { conversation_id, ...body }, headers }, reply) =>
      replies.answer(reply, {
        ...body,
        namespace,
        chain: params.ref,
        conversation: { id: conversation_id },
        idempotencyKey: headers["idempotency-key"],
      }),
  );

  server.post(
    "/v1/runs",
    {
      schema: {
        operationId: "runInline",
        summary: "Run a spec without storing it",
        description: "Needs the scope `write` as well, since a spec can do whatever a stored one can.",
        body: inlineRunRequestSchema,
        ...startsRun,
      },
      config: { access: "run", subject: "order", takesSpec: true },
    },
    ({ caller, body, headers }, reply) => {
      caller.require("write");
      return replies.answer(reply, {
        ...body,
        namespace: caller.namespace,
        idempotencyKey: headers["idempotency-key"],
      });
    },
  );
}
