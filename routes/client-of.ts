import type { ServerResponse } from "node:http";
import type { FastifyReply } from "fastify";
import type { Client } from "../src/services/runs/client.js";

/** A hang-up is the response closing before it has ended. The request's own `close` fires as soon as its body is read. */
class HttpClient implements Client {
  constructor(private readonly response: ServerResponse) {}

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

export function clientOf(reply: FastifyReply): Client {
  return new HttpClient(reply.raw);
}
