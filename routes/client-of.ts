import type { ServerResponse } from "node:http";
import type { FastifyReply } from "fastify";
import type { Client } from "../src/service/runs/client.js";
import { cleanTraceparent } from "../src/service/telemetry/traceparent.js";

/** A hang-up is the response closing before it has ended. The request's own `close` fires as soon as its body is read. */
class HttpClient implements Client {
  constructor(
    private readonly response: ServerResponse,
    readonly origin: Client["origin"],
    readonly key: Client["key"],
  ) {}

  get gone(): boolean {
    return this.response.destroyed && !this.response.writableEnded;
  }

  onGone(listener: () => void): () => void {
    const closed = () => this.response.writableEnded || listener();
    if (this.gone) queueMicrotask(listener);
    else this.response.on("close", closed);
    return () => this.response.off("close", closed);
  }
}

/** `inMessage` is a `traceparent` that the protocol carries in its body, which wins over the header. */
export function clientOf(reply: FastifyReply, inMessage?: unknown): Client {
  const { id, headers, caller } = reply.request;
  const traceparent = cleanTraceparent(inMessage) ?? cleanTraceparent(headers.traceparent);
  return new HttpClient(reply.raw, { request_id: id, traceparent }, caller.rights);
}
