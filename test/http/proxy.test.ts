import { once } from "node:events";
import { createServer } from "node:http";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { settingsFileSchema } from "../../schemas/settings.js";
import { openOutbound } from "../../src/connectors/http/outbound.js";
import { proxyFor } from "../../src/connectors/http/proxy.js";
import { openMcpClients } from "../../src/connectors/mcp/mcp-clients.js";
import { createToolServer } from "../mcp/tool-server.mjs";
import { callOptions, modelsFrom, question } from "../models/fixture.js";
import { standIns } from "../models/stand-ins.js";

test.each([
  ["https://api.example.com", [], true],
  ["https://api.example.com", ["example.com"], false],
  ["https://api.example.com", [".example.com"], false],
  ["https://api.example.com", ["*.example.com:443"], false],
  ["https://api.example.com", ["example.com:8443", "ample.com"], true],
  ["https://api.example.com", ["*"], false],
  ["https://10.1.2.3", ["fd00::/8", "10.0.0.0/8"], false],
  ["https://[fd00::1]", ["fd00::1"], false],
  ["https://localhost:11434", [], false],
  ["https://[::1]", [], false],
  ["http://api.example.com", [], false],
])("%s with the exceptions %j goes through the HTTPS proxy: %s", (url, except, isProxied) => {
  expect(proxyFor(new URL(url), { https: "http://proxy.example.com:3128", except }) !== undefined).toBe(isProxied);
});

// The proxy answers by itself and connects to nothing, and every address is its own.
const seen = [];
const tools = createMcpHandler(() => createToolServer({}));
const proxy = createServer(async (request, response) => {
  const { method, url, headers } = request;
  const body = Buffer.concat(await request.toArray());
  seen.push([url, headers["proxy-authorization"]]);
  const standIn = Object.values(standIns).find(({ path }) => url.endsWith(path));
  if (standIn) return response.end(standIn.stream({ text: "Hi", calls: [], ending: standIn.endings.stop }).join(""));
  if (!url.endsWith("/mcp")) return response.end('{"data": [{"embedding": [1]}]}');
  const reply = await tools.fetch(new Request(url, { method, headers, body: body.length > 0 ? body : undefined }));
  response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
});
proxy.on("connect", ({ url }, socket) => {
  seen.push([`CONNECT ${url}`]);
  socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${proxy.address().port}`;
const proxies = { http: `http://ada:pw@${host}`, https: `http://${host}`, except: [] };
const through = (path) => [`http://${host}${path}`, `Basic ${btoa("ada:pw")}`];
const { signal } = callOptions();

function closing(opened) {
  onTestFinished(() => opened.close());
  return opened;
}

beforeEach(() => void seen.splice(0));
afterAll(() => void proxy.close().closeAllConnections());

describe("a provider", () => {
  const open = (protocol, scheme = "http") => {
    const file = {
      providers: { default: { protocol, base_url: `${scheme}://${host}/v1` } },
      limits: { provider_tries: 1 },
    };
    return closing(modelsFrom(file, { proxies, default_model: standIns[protocol].id }));
  };

  test.each(["openai", "anthropic"])("of the protocol %s is reached through the proxy", async (protocol) => {
    expect((await open(protocol).complete(question, callOptions())).text).toBe("Hi");
    expect(seen).toEqual([through(standIns[protocol].path)]);
  });

  test("embeds through the proxy", async () => {
    await open("openai").embedder("vectors").embed(["a"], signal);
    expect(seen).toEqual([through("/v1/embeddings")]);
  });

  test("on HTTPS is tunnelled to, and the proxy's refusal is named", async () => {
    await expect(open("openai", "https").complete(question, callOptions())).rejects.toThrow(
      /cannot be reached.*Proxy.*403/,
    );
    expect(seen).toEqual([[`CONNECT ${host}`]]);
  });
});

test("an MCP server is reached through the proxy, and a refused tunnel delivers nothing", async () => {
  const mcp_servers = { plain: { url: `http://${host}/mcp` }, secure: { url: `https://${host}/mcp` } };
  const clients = closing(openMcpClients({ ...settingsFileSchema.parse({ mcp_servers }), proxies }));
  const add = (server) => clients.callTool({ server, tool: "add", arguments: { a: 1, b: 2 } }, signal);
  expect([await add("plain"), seen.at(-1)]).toEqual([{ sum: 3 }, through("/mcp")]);
  await expect(add("secure")).rejects.toMatchObject({ details: { undelivered: true } });
});

describe("an outbound request", () => {
  const send = (url, outbound_proxy, method = "GET") => {
    const settings = { ...settingsFileSchema.parse({ outbound_proxy }), proxies, allow_hosts: [host] };
    return closing(openOutbound(settings)).send({ method, url }, { signal });
  };

  test("uses the proxy only with outbound_proxy", async () => {
    await send(`http://${host}/direct`, false);
    await send(`http://${host}/proxied`, true, "POST");
    expect(seen).toEqual([["/direct", undefined], through("/proxied")]);
  });

  test("keeps to the address rules through the proxy", async () => {
    const unlisted = send(`http://localhost:${proxy.address().port}/`, true);
    await expect(unlisted).rejects.toMatchObject({ code: "request_not_allowed" });
    expect(seen).toEqual([]);
  });
});
