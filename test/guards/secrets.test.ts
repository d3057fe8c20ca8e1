import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { startCollector } from "../operation/collector.js";
import { sendJson } from "../support/api-server.js";
import { gives, until } from "../support/client.js";
import { errorReply, event, rawReply, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

/** In every secret, so that one search finds any of them, however the rest is escaped. */
const mark = "PLANTED";
const secret = (name) => `${name}/${mark}+0123456789`;
const webhookSecret = `whsec_${mark.padEnd(32, "A")}`;
const toolServer = [process.execPath, fileURLToPath(new URL("../mcp/tool-server.mjs", import.meta.url)), "stdio"];

const collector = await startCollector();
afterAll(collector.close);

const service = useService(({ api }) => ({
  env: {
    ...collector.env,
    LOG_LEVEL: "trace",
    OPENAI_API_KEY: secret("provider"),
    CHAINYARD_API_KEY: secret("bearer"),
    CHAINYARD_WEBHOOK_SECRET: webhookSecret,
  },
  headers: { authorization: `Bearer ${secret("bearer")}`, accept: "application/json, text/event-stream" },
  file: {
    credentials: {
      shop: { origin: api.url, headers: { "x-api-key": secret("header") }, query: { token: secret("query") } },
    },
    commands: { environment: { argv: ["env"] } },
    mcp_servers: {
      remote: { url: `${api.url}/mcp`, headers: { authorization: `Bearer ${secret("mcp")}` } },
      local: { argv: toolServer, env: { TOKEN: secret("mcp-env") } },
    },
    limits: { webhook_tries: 1, takeover_ms: 250 },
  },
}));

const shown = (reply) => `${JSON.stringify([...reply.headers])}\n${reply.text}`;

/** All that callers see of a chain's runs, by each protocol. */
async function repliesTo(spec) {
  const name = await service.define({ inputs: { input: {} }, ...spec });
  const inputs = { input: "x" };
  const completion = { model: name, messages: [{ role: "user", content: "x" }] };
  const requests = [
    [`/v1/chains/${name}/runs`, { inputs }],
    [`/v1/chains/${name}/chat`, { message: "x", response_mode: "streaming" }],
    ["/v1/chat/completions", completion],
    ["/v1/chat/completions", { ...completion, stream: true }],
    ["/chat", { query: "x", app_name: name, response_mode: "blocking" }],
    ["/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: inputs } }],
  ];
  const replies = [];
  for (const [path, body] of requests) replies.push(await service.send("POST", path, body));
  const { data: runs } = await service.get(`/v1/runs?chain=${name}`);
  expect(runs).toHaveLength(requests.length);
  for (const { id } of runs)
    for (const part of ["", "/steps", "/events"]) replies.push(await service.send("GET", `/v1/runs/${id}${part}`));
  await until(() => runs.every(({ id }) => collector.requests.some(({ body }) => body.includes(id))));
  return replies.map(shown).join("\n");
}

async function expectNoSecretIn(replies) {
  const { folder } = service.world;
  const stored = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => /\.db(-wal)?$/.test(name));
  const places = {
    replies,
    log: service.running.logged.join(""),
    metrics: (await service.send("GET", "/metrics")).text,
    spans: collector.requests.map(({ body }) => body).join(""),
    prompts: JSON.stringify(service.model.calls.map(({ body }) => body)),
    store: stored.map(({ name }) => readFileSync(join(folder, name), "latin1")).join(""),
  };
  for (const [place, text] of Object.entries(places)) {
    const at = text.indexOf(mark);
    expect(at < 0 ? "" : text.slice(Math.max(0, at - 200), at + 50), place).toBe("");
  }
}

const keyOf = ({ headers }) => headers.authorization;

test.each([
  ["a refusal", (call) => errorReply(401, `Bad key: ${keyOf(call)}`)],
  ["an outage", (call) => errorReply(503, `No route for ${encodeURIComponent(keyOf(call))}`)],
  ["a proxy's page", (call) => rawReply(400, `<p>${keyOf(call).replace("/", "&#x2F;")}</p>`)],
  ["JSON of its own", (call) => rawReply(400, JSON.stringify({ sent: keyOf(call) }).replace("/", "\\/"))],
  ["an error's code", (call) => errorReply(400, { message: "No.", code: keyOf(call), type: keyOf(call) })],
  ["an error with status 200", (call) => rawReply(200, { error: { message: keyOf(call) } })],
  ["an error in a stream", (call) => streamReply(event({ error: { message: keyOf(call) } }))],
  ["a reply that is not JSON", (call) => rawReply(200, keyOf(call).slice("Bearer ".length))],
  ["a message that is cut", (call) => errorReply(400, keyOf(call).repeat(500))],
])("a provider's key stays hidden when it comes back in %s", async (_, reply) => {
  service.model.always(reply);
  const replies = await repliesTo({ type: "llm" });
  expect(keyOf(service.model.calls[0])).toContain(mark);
  await expectNoSecretIn(replies);
});

const sentIn = ({ headers, query }) => `${headers["x-api-key"]} ${new URLSearchParams(query)}`;

test.each([
  ["an answer", (request) => ({ [sentIn(request)]: [sentIn(request)] })],
  ["a refusal", (request, response) => sendJson(response, 403, { error: sentIn(request) })],
  ["a refusal that is cut", (request, response) => response.writeHead(400).end(sentIn(request).repeat(500))],
  ["a status line", (request, response) => response.writeHead(400, sentIn(request)).end()],
  ["a header", (request, response) => response.writeHead(200, { "content-type": sentIn(request) }).end("x")],
  ["an encoding", (request, response) => response.writeHead(200, { "content-encoding": sentIn(request) }).end("x")],
  [
    "a redirect",
    (request, response) => response.writeHead(302, { location: `/again?${new URLSearchParams(request.query)}` }).end(),
  ],
  ["a broken redirect", (request, response) => response.writeHead(302, { location: `//[${sentIn(request)}` }).end()],
  [
    "broken JSON",
    (request, response) => response.writeHead(200, { "content-type": "application/json" }).end(sentIn(request)),
  ],
  ["a connection that breaks", (request, response) => response.socket.end(sentIn(request)) && response],
])("a credential stays hidden when it comes back in %s", async (_, answer) => {
  service.api.answer(answer);
  service.model.always(({ text }) => text);
  const fallback = { type: "llm", prompt: "{{error.message}}" };
  const steps = [{ type: "http", url: "/me", credential: "shop", fallback }, { type: "llm" }];
  const replies = await repliesTo({ type: "pipeline", steps });
  expect(service.api.requests[0].query.token).toContain(mark);
  await expectNoSecretIn(replies);
});

test.each([401, 500, 200])("an MCP server's header stays hidden when it comes back with status %i", async (status) => {
  service.api.answer((request, response) => {
    const { id } = JSON.parse(request.body || "{}");
    sendJson(response, status, { jsonrpc: "2.0", id, error: { code: -32000, message: keyOf(request) } });
  });
  const listing = await service.send("POST", "/v1/check", { type: "orchestrator", mcp_servers: ["remote"] });
  const replies = await repliesTo({ type: "mcp", server: "remote", tool: "add" });
  expect(keyOf(service.api.requests[0])).toContain(mark);
  await expectNoSecretIn(shown(listing) + replies);
});

test.each([
  [{ type: "mcp", server: "local", tool: "whoami" }, "You sent [redacted]"],
  [{ type: "mcp", server: "local", tool: "refuse" }, "[redacted] may not"],
  [{ type: "command", command: "environment" }, "PATH="],
])("the program of %j gives no secret away", async (spec, expected) => {
  const replies = await repliesTo(spec);
  expect(replies).toContain(expected);
  await expectNoSecretIn(replies);
});

test("a webhook's secret is never sent, and its credential stays hidden when the receiver refuses", async () => {
  service.api.answer((request, response) => sendJson(response, 400, { error: sentIn(request) }));
  const webhook = { url: `${service.api.url}/hook`, credential: "shop" };
  const started = await service.run(gives({ output: 1 }), {}, { webhook });
  await until(() => service.running.logged.some((line) => /webhook/i.test(line) && line.includes(started.body.id)));
  const [{ body, headers }] = service.api.requests;
  const replies = [started, await service.send("GET", `/v1/runs/${started.body.id}`)];
  replies.push(await service.send("GET", "/v1/webhook-secret"));
  await expectNoSecretIn(replies.map(shown).join("") + body + headers["webhook-signature"]);
});

test("a bearer key is not repeated when it is wrong, or sent in the wrong way", async () => {
  const key = secret("bearer");
  const replies = [await service.send("GET", `/v1/nowhere?api_key=${key}`)];
  for (const authorization of [key, `Basic ${key}`, `Bearer ${key}x`, `Bearer ${key} ${key}`]) {
    replies.push(await service.send("GET", "/v1/chains", undefined, { headers: { authorization } }));
    expect(replies.at(-1).status).toBe(401);
  }
  await expectNoSecretIn(replies.map(shown).join(""));
});
