import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface ApiRequest {
  method: string;
  /** As it was sent, still percent-encoded. */
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  body: string;
}

/** What it returns is sent as JSON with status 200. With `undefined`, or the response itself, answering is up to it. */
export type ApiHandler = (request: ApiRequest, response: ServerResponse) => unknown;

export type ApiServer = Awaited<ReturnType<typeof startApiServer>>;

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** A scripted HTTP API on loopback, which records what it is sent and answers `{"ok": true}` until told otherwise. */
export async function startApiServer() {
  const agree: ApiHandler = () => ({ ok: true });
  const requests: ApiRequest[] = [];
  let handler = agree;

  const server = createServer(async (incoming, response) => {
    try {
      const [path = "/", ...search] = (incoming.url ?? "/").split("?");
      const query = Object.fromEntries(new URLSearchParams(search.join("?")));
      const request = {
        method: incoming.method ?? "",
        path,
        query,
        headers: incoming.headers,
        body: await text(incoming),
      };
      requests.push(request);
      const value = await handler(request, response);
      if (value !== undefined && value !== response) sendJson(response, 200, value);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendJson(response, 500, { error: String(error) });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  // A server that listens on a port has an address of this shape.
  const { port } = server.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}`,
    host: `127.0.0.1:${port}`,
    port,
    requests,
    answer(next: ApiHandler) {
      handler = next;
    },
    reset() {
      requests.length = 0;
      handler = agree;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
