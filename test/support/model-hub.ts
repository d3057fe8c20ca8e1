import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/**
 * A model hub on loopback with one file, `hf:owner/repo/model.gguf`, which it serves by ranges behind a redirect,
 * and any repositories that a test adds.
 */
export async function startModelHub(file: Buffer) {
  const hub = {
    file,
    repositories: {} as Record<string, Record<string, Buffer | undefined>>,
    /** The files of those repositories that were downloaded. */
    fetched: [] as string[],
    etag: "first",
    /** The headers of the redirect, where the real hub names the file's checksum, and of the file itself. */
    redirectHeaders: {},
    fileHeaders: {},
    status: 200,
    ranges: true,
    /** A response ends after this many bytes: with a lost connection, or with silence if `stall` is set. */
    cutAfter: Infinity,
    stall: false,
    /** The first byte of each download. */
    starts: [] as number[],
    authorization: undefined as string | undefined,
  };
  const server = createServer((request, response) => {
    if (hub.status !== 200) return response.writeHead(hub.status).end();
    const [repository, name] = request.url.slice(1).split("/resolve/main/");
    const listed = hub.repositories[repository]?.[name];
    if (listed) {
      if (request.method === "GET") hub.fetched.push(name);
      return response.writeHead(200, { "content-length": listed.length }).end(listed);
    }
    if (request.url === "/owner/repo/resolve/main/model.gguf") {
      hub.authorization = request.headers.authorization;
      return response.writeHead(302, { location: "/file", ...hub.redirectHeaders }).end();
    }
    if (repository === "owner/renamed")
      return response.writeHead(307, { location: `/owner/repo/resolve/main/${name}` }).end();
    if (request.url !== "/file") return response.writeHead(404).end();
    const range = hub.ranges ? /\d+/.exec(request.headers.range ?? "") : null;
    const start = Number(range?.[0] ?? 0);
    const rest = hub.file.subarray(start);
    response.writeHead(range ? 206 : 200, { etag: hub.etag, "content-length": rest.length, ...hub.fileHeaders });
    if (request.method === "GET") hub.starts.push(start);
    if (request.method === "HEAD" || rest.length <= hub.cutAfter) return response.end(rest);
    response.write(rest.subarray(0, hub.cutAfter));
    return hub.stall || setTimeout(() => response.destroy(), 100);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  // A server that listens on TCP always has a port.
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(hub, {
    url,
    source: "hf:owner/repo/model.gguf",
    close: () => server.close().closeAllConnections(),
  });
}
