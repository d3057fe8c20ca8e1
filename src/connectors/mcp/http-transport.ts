import { type FetchLike, isJSONRPCRequest, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Agent, type Dispatcher, fetch, type RequestInit, Response } from "undici";
import type { IntegerMarks } from "../../../schemas/json-text.js";
import { markingStream } from "../../base/text/line-marker.js";
import { openProxy } from "../http/proxy.js";

/** The JSON-RPC error code that stands in for a reply whose stream ended without it. It never crosses the wire. */
export const replyLost = -31_999;

/** No connection was made, so nothing was sent. */
export class ConnectFailure extends Error {}

type Send = StreamableHTTPClientTransport["send"];

/** What either HTTP transport sends its requests with. */
export interface HttpLink {
  options: { fetch: FetchLike; requestInit: { headers: Record<string, string> } };
  close(): Promise<void>;
}

/** A failure to connect can be told from any other. `mostBytes` bounds each response, or each event of a stream. */
export function openLink(
  headers: Record<string, string>,
  marks: IntegerMarks,
  mostBytes: number,
  bounded: "response" | "event",
  proxy: string | undefined,
): HttpLink {
  const options = {
    maxResponseSize: bounded === "response" ? mostBytes : -1,
    headersTimeout: 0,
    bodyTimeout: 0,
    // No connection is reused: on one that the server has just closed, a call's fate would be unknown.
    pipelining: 0,
  };
  const dispatcher = (proxy ? openProxy(proxy, options) : new Agent(options)).compose(namingConnectFailures);
  const send = async (input: string | URL, init: RequestInit = {}) => {
    const body = typeof init.body === "string" ? marks.unmarkText(init.body) : init.body;
    return markedResponse(await fetch(input, { ...init, body, dispatcher }), marks, mostBytes);
  };
  return {
    options: {
      // undici's own types and Node's copy of them describe the same objects.
      fetch: send as unknown as FetchLike,
      requestInit: { headers: { "accept-encoding": "identity", ...headers } },
    },
    close: () => dispatcher.destroy(),
  };
}

/** A request starts once there is a connection, be it to the server or through a proxy. */
const namingConnectFailures: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (request, handler) => {
  let started = false;
  return dispatch(request, {
    onRequestStart(controller, context) {
      started = true;
      handler.onRequestStart?.(controller, context);
    },
    onResponseStart: handler.onResponseStart?.bind(handler),
    onResponseData: handler.onResponseData?.bind(handler),
    onResponseEnd: handler.onResponseEnd?.bind(handler),
    onResponseError(controller, error) {
      const reason = "code" in error && !String(error.code).startsWith("UND_") ? String(error.code) : error.message;
      handler.onResponseError?.(controller, started ? error : new ConnectFailure(reason));
    },
  });
};

/** Streamable HTTP in which a lost reply fails at once. */
export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(
    url: string,
    private readonly link: HttpLink,
  ) {
    super(new URL(url), link.options);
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
    await this.link.close();
  }
}

function markedResponse(response: Response, marks: IntegerMarks, mostBytes: number): Response {
  if (!response.ok || !response.body) return response;
  return new Response(response.body.pipeThrough(markingStream(marks, mostBytes)), response);
}
