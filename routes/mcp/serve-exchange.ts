import { randomUUID } from "node:crypto";
import { createMcpHandler, isInitializeRequest } from "@modelcontextprotocol/server";
import type { FastifyReply, FastifyRequest } from "fastify";
import { IntegerMarks } from "../../schemas/json-text.js";
import { ChainyardError } from "../../src/base/errors.js";
import { clientOf } from "../client-of.js";
import { cancelCall } from "./cancel-call.js";
import { type ToolServices, toolServer } from "./tool-server.js";

/** Answers one POST through the official SDK, in whichever revision of the protocol it came. */
export async function serveExchange(
  services: ToolServices,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<Response> {
  const { body, caller } = request;
  if (body === undefined)
    throw new ChainyardError("invalid_request", "The request has no body. Send a JSON-RPC message.");
  const session = request.headers["mcp-session-id"]?.toString();
  if (session !== undefined) await cancelCall(services.runs, caller, session, body);
  // Nothing is stored under this id. The client sends it back, which tells its request ids from other clients'.
  if (isInitializeRequest(body)) reply.header("mcp-session-id", randomUUID());

  const hangUp = new AbortController();
  clientOf(reply).onGone(() => hangUp.abort());
  const marks = new IntegerMarks();
  // A stream's heartbeats keep a long run's connection open. No change is announced, so nobody may subscribe.
  const handler = createMcpHandler(() => toolServer(services, { caller, session, reply, marks }), {
    responseMode: "sse",
    maxSubscriptions: 0,
  });
  const asked = new Request("http://localhost/mcp", {
    method: "POST",
    headers: protocolHeadersOf(request),
    signal: hangUp.signal,
  });
  return unmarked(await handler.fetch(asked, { parsedBody: body }), marks);
}

/** The SDK writes each message as one chunk. */
function unmarked(response: Response, marks: IntegerMarks): Response {
  const unmarking = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, controller) => controller.enqueue(Buffer.from(marks.unmarkText(Buffer.from(chunk).toString()))),
  });
  return new Response(response.body?.pipeThrough(unmarking), response);
}

/** The body has been read as JSON already, and the key is none of the SDK's business. */
function protocolHeadersOf({ headers }: FastifyRequest): Headers {
  const passed = new Headers({ "content-type": "application/json" });
  for (const [name, value] of Object.entries(headers)) {
    if (name === "accept" || name.startsWith("mcp-")) passed.set(name, String(value));
  }
  return passed;
}
