import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { settingsFileSchema } from "../../schemas/settings.js";
import { openMcpClients } from "../../src/connectors/mcp/mcp-clients.js";
import { startApiServer } from "../support/api-server.js";
import { createToolServer } from "./tool-server.mjs";

const secret = "s3cret-token";
const { signal } = new AbortController();

/** Serves over HTTP: statelessly, or with the sessions of the 2025 protocol, which a crash forgets. */
async function serve(stateful) {
  const http = await startApiServer();
  const [sessions, responses] = [new Map(), new Set()];
  const crash = () => {
    sessions.clear();
    for (const response of responses) response.destroy();
  };
  const create = () => createToolServer({ secret, crash });
  const stateless = createMcpHandler(create);
  async function inSession(request) {
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response("No such session", { status: 404 });
    const onsessioninitialized = (opened) => void sessions.set(opened, transport);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized,
    });
    await create().connect(transport);
    return transport.handleRequest(request);
  }
  http.answer(async ({ method, headers, body }, response) => {
    if (headers.authorization !== `Bearer ${secret}`) return response.writeHead(401).end();
    responses.add(response);
    const request = new Request(http.url, { method, headers, body: body || undefined });
    const reply = await (stateful ? inSession(request) : stateless.fetch(request));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).flushHeaders();
    return reply.body ? Readable.fromWeb(reply.body).pipe(response) : response.end();
  });
  return http;
}

/** Serves the HTTP+SSE of the 2024 protocol: replies come on one stream, which first names the URL to post to. */
async function serveOlder() {
  const http = await startApiServer();
  const sessions = new Map();
  http.answer(async ({ method, path, query, headers, body }, response) => {
    if (headers.authorization !== `Bearer ${secret}`) return response.writeHead(401).end();
    if (path === "/messages") {
      sessions.get(query.session).onmessage(JSON.parse(body));
      return response.writeHead(202).end();
    }
    if (method !== "GET") return response.writeHead(405).end();
    const send = async (message) => void response.write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
    const [session, transport] = [randomUUID(), { send, async start() {}, async close() {} }];
    sessions.set(session, transport);
    await createToolServer({ secret, crash: () => response.destroy() }).connect(transport);
    response.writeHead(200, { "content-type": "text/event-stream" });
    return void response.write(`event: endpoint\ndata: /messages?session=${session}\n\n`);
  });
  return http;
}

const [stateless, stateful, older] = await Promise.all([serve(false), serve(true), serveOlder()]);
const headers = { authorization: `Bearer ${secret}` };
const program = fileURLToPath(new URL("tool-server.mjs", import.meta.url));
const mcp_servers = {
  stateless: { url: stateless.url, headers },
  stateful: { url: stateful.url, headers },
  sse: { url: `${older.url}/sse`, headers },
  stdio: { argv: [process.execPath, program, "stdio"], env: { TOKEN: secret } },
  unauthorized: { url: stateless.url },
  missing: { argv: ["/no/such/program"] },
};
const clients = openMcpClients(settingsFileSchema.parse({ mcp_servers, limits: { response_bytes: 100_000 } }));
const call = (server, tool, values = {}, stop = signal, through = clients) =>
  through.callTool({ server, tool, arguments: values }, stop).catch((error) => error);
afterAll(() => Promise.all([clients, stateless, stateful, older].map((part) => part.close())));

describe.each(["stateless", "stateful", "sse", "stdio"])("a %s server", (server) => {
  test("lists its tools, with their schemas and hints", async () => {
    expect((await clients.listTools(server, signal)).slice(0, 2)).toMatchObject([
      { name: "add", description: "Adds two numbers", inputSchema: { required: ["a", "b"] }, idempotent: true },
      { name: "whoami", readOnly: false, idempotent: false },
    ]);
  });

  test("gives a structured result or text, without its secrets", async () => {
    expect(await call(server, "add", { a: 1, b: 2 })).toEqual({ sum: 3 });
    expect(await call(server, "whoami")).toBe("You sent [redacted]");
    expect((await call(server, "refuse")).message).toMatch(/"refuse" failed: \[redacted\] may not/);
  });

  test("answers a wrong call with an error that will not pass", async () => {
    for (const error of [await call(server, "add", { a: "one" }), await call(server, "teleport")]) {
      expect([error.code, error.details]).toEqual(["tool_failed", {}]);
    }
  });

  test.each(["crash", "flood"])("leaves a call's outcome open after a %s, and is then reached again", async (tool) => {
    expect((await call(server, tool)).details).toEqual({ transient: true });
    expect(await call(server, "add", { a: 2, b: 2 })).toEqual({ sum: 4 });
  });

  test("is left on abort", async () => {
    const stop = AbortSignal.timeout(100);
    expect(await call(server, "hang", {}, stop)).toBe(stop.reason);
  });
});

test.each(["unauthorized", "missing", "unknown"])("a call to the %s server is undelivered", async (server) => {
  const error = await call(server, "add");
  expect(error).toMatchObject({ code: "tool_failed", details: { undelivered: true } });
  expect(error.message).not.toContain("/no/such");
});

test("a call ends at the deadline, and one to a server that has since gone is undelivered", async () => {
  const http = await serve(false);
  const settings = { mcp_servers: { brief: { url: http.url, headers } }, limits: { outbound_ms: 1500 } };
  const hasty = openMcpClients(settingsFileSchema.parse(settings));
  onTestFinished(() => hasty.close());
  expect((await call("brief", "hang", {}, signal, hasty)).message).toMatch(/outbound_ms/);
  await http.close();
  expect((await call("brief", "whoami", {}, signal, hasty)).details).toEqual({ transient: true, undelivered: true });
});
