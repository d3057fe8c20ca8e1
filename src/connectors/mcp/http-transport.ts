import { type FetchLike, isJSONRPCRequest, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Agent, buildConnector, fetch } from "undici";

/** The JSON-RPC error code that stands in for a reply whose stream ended without it. It never crosses the wire. */
export const replyLost = -31_999;

/** No connection was made, so nothing was sent. */
export class ConnectFailure extends Error {}

type Send = StreamableHTTPClientTransport["send"];

/** Streamable HTTP in which a lost reply fails at once, and a failure to connect can be told from any other. */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #agent: Agent;

  constructor(url: string, headers: Record<string, string>, maxResponseSize: number) {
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
    // undici's own types and Node's copy of them describe the same objects.
    const send = ((input: string | URL, init: object) => fetch(input, { ...init, dispatcher })) as unknown as FetchLike;
    super(new URL(url), { fetch: send, requestInit: { headers: { "accept-encoding": "identity", ...headers } } });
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
