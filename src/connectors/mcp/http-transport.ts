import { type FetchLike, isJSONRPCRequest, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Agent, buildConnector, fetch, type RequestInit, Response } from "undici";
import type { IntegerMarks } from "../../../schemas/json-text.js";
import { lineMarker } from "./exact-integers.js";

/** The JSON-RPC error code that stands in for a reply whose stream ended without it. It never crosses the wire. */
export const replyLost = -31_999;

/** No connection was made, so nothing was sent. */
export class ConnectFailure extends Error {}

type Send = StreamableHTTPClientTransport["send"];

/** Streamable HTTP in which a lost reply fails at once, and a failure to connect can be told from any other. */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #agent: Agent;

  constructor(url: string, headers: Record<string, string>, maxResponseSize: number, marks: IntegerMarks) {
    const connector = buildConnector({});
    const dispatcher = new Agent({
      maxResponseSize,
      headersTimeout: 0,
      bodyTimeout: 0,
      // No connection is reused: on one that the server has just closed, a call's fate would be unknown.
      pipelining: 0,
      connect: (options, done) =>
        connector(options, (error, socket) => {
          if (error) done(new ConnectFailure("code" in error ? String(error.code) : error.message), null);
          else done(null, socket);
        }),
    });
    const send = async (input: string | URL, init: RequestInit = {}) => {
      const body = typeof init.body === "string" ? marks.unmarkText(init.body) : init.body;
      return markedResponse(await fetch(input, { ...init, body, dispatcher }), marks, maxResponseSize);
    };
    // undici's own types and Node's copy of them describe the same objects.
    super(new URL(url), {
      fetch: send as unknown as FetchLike,
      requestInit: { headers: { "accept-encoding": "identity", ...headers } },
    });
    this.#agent = dispatcher;
  }

  override send(...[message, options]: Parameters<Send>): ReturnType<Send> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const onRequestStreamEnd = () => {
      options?.onRequestStreamEnd?.();
      // The client ignores this when the real reply came first.
      const error = { code: replyLost, message: "the connection ended before the reply" };
      this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    };
    return super.send(message, { ...options, onRequestStreamEnd });
  }

  override async close(): Promise<void> {
    await super.close();
    await this.#agent.destroy();
  }
}

function markedResponse(response: Response, marks: IntegerMarks, longestLine: number): Response {
  if (!response.ok || !response.body) return response;
  const marker = lineMarker(marks, longestLine);
  const marking = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, controller) => controller.enqueue(marker.write(chunk)),
    flush: (controller) => controller.enqueue(marker.end()),
  });
  return new Response(response.body.pipeThrough(marking), response);
}
