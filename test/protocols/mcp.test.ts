import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterEach, describe, expect, it } from "vitest";
import { gives, ok, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const keys = { admin: "admin-key-0123456789", shop: "shop-key-0123456789", reader: "reader-key-0123456789" };
const bearer = (key) => ({ authorization: `Bearer ${key}` });
const service = useService(() => ({
  env: { CHAINYARD_API_KEY: keys.admin },
  file: {
    keys: [
      { key: keys.shop, namespace: "shop", scopes: ["run"] },
      { key: keys.reader, namespace: "default", scopes: ["read"] },
    ],
  },
  headers: bearer(keys.admin),
}));

const clients = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

describe.each([
  ["2025", "legacy"],
  ["2026", { pin: "2026-07-28" }],
])("a client of the %s revision", (_, mode) => {
  async function connect(key = keys.admin) {
    const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
    clients.push(client);
    const requestInit = { headers: bearer(key) };
    await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", service.running.url), { requestInit }));
    return client;
  }
  const statusesOf = async (name) => (await service.get(`/v1/runs?chain=${name}`)).data.map(({ status }) => status);

  it("sees a chain as a tool with its schemas, and gets its outputs", async () => {
    const inputs = { a: { type: "number" }, b: { type: "number", default: 1 } };
    const outputs = { output: { type: "string" }, sum: { type: "number" } };
    const name = await service.define(
      gives({ output: "It is {{a + b}}", sum: "{{a + b}}" }, { description: "Adds", inputs, outputs }),
    );
    const client = await connect();
    expect((await client.listTools()).tools.find((tool) => tool.name === name)).toMatchObject({
      description: "Adds",
      inputSchema: { type: "object", properties: inputs, required: ["a"] },
      outputSchema: { type: "object", properties: outputs },
    });
    const result = await client.callTool({ name, arguments: { a: 2 } });
    expect(result.structuredContent).toEqual({ output: "It is 3", sum: 3 });
    expect(result.content.map(({ text }) => text)).toEqual(["It is 3", '{"output":"It is 3","sum":3}']);
    expect((await service.get(`/v1/runs/${result._meta["chainyard/run_id"]}`)).status).toBe("succeeded");
  });

  it.each([
    ["a missing input", gives({ output: "{{topic}}" }), /^missing_input: .*"topic"/],
    ["a failure", { type: "fail", message: "Out of stock" }, /^chain_failed: Out of stock \(run /],
    ["a wait", { type: "approval", message: "May I?" }, /approval.*\/v1\/runs\/[\w-]+\/resume.*Do not call/],
  ])("gets %s as the tool's error", async (_, spec, text) => {
    const result = await (await connect()).callTool({ name: await service.define(spec) });
    expect(result).toMatchObject({ isError: true, content: [{ type: "text", text: expect.stringMatching(text) }] });
  });

  it("gets a protocol error for a tool that is not there", async () => {
    await expect((await connect()).callTool({ name: "nobody" })).rejects.toMatchObject({ code: -32602 });
  });

  it("hears of each step, if it asks", async () => {
    const name = await service.define({
      type: "pipeline",
      steps: [
        { type: "llm", name: "draft" },
        { type: "llm", name: "edit" },
      ],
    });
    service.model.script("Rough", "Smooth");
    const heard = [];
    const result = await (await connect()).callTool(
      { name, arguments: { input: "Hi" } },
      { onprogress: ({ message }) => heard.push(message) },
    );
    expect([result.content, heard]).toEqual([
      [{ type: "text", text: "Smooth" }],
      ["/ (pipeline)", "/draft (llm)", "/edit (llm)"],
    ]);
  });

  it("ends its own run by a cancel, and another client's with the same request id by a hang-up", async () => {
    const [mine, theirs] = [await service.define({ type: "llm" }), await service.define({ type: "llm" })];
    const [client, other] = [await connect(), await connect()];
    service.model.script(hang, hang);
    const cancel = new AbortController();
    const calls = Promise.allSettled([
      client.callTool({ name: mine, arguments: { input: "mine" } }, { signal: cancel.signal }),
      other.callTool({ name: theirs, arguments: { input: "theirs" } }),
    ]);
    await until(() => service.model.calls.length === 2);
    cancel.abort();
    await until(async () => (await statusesOf(mine)).includes("cancelled"));
    expect(service.model.calls.find(({ text }) => text === "theirs").hungUp).toBe(false);
    await other.close();
    await until(async () => (await statusesOf(theirs)).includes("cancelled"));
    await until(() => service.model.calls.every(({ hungUp }) => hungUp));
    await calls;
  });

  it("sees only its key's namespace, and needs the scope run", async () => {
    const elsewhere = await service.define(gives({ output: "secret" }));
    ok(await service.send("PUT", "/v1/chains/prices", gives({ output: 3 }), { headers: { namespace: "shop" } }));
    const client = await connect(keys.shop);
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["prices"]);
    await expect(client.callTool({ name: elsewhere })).rejects.toThrow("There is no tool");
    for (const key of [keys.reader, "wrong"]) await expect(connect(key)).rejects.toThrow();
  });
});

describe("the endpoint", () => {
  const accept = { accept: "application/json, text/event-stream" };
  const call = (name) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } });

  it("keeps no session, so a call needs no earlier request to this process", async () => {
    const name = await service.define(gives({ output: "Here" }));
    const headers = { ...accept, "mcp-session-id": "from-another-replica" };
    expect((await service.send("POST", "/mcp", call(name), { headers })).text).toContain(
      '"structuredContent":{"output":"Here"}',
    );
  });

  it.each([
    ["GET", undefined, {}, 405],
    ["POST", "{", {}, 400],
    ["POST", undefined, {}, 400],
    ["POST", { hello: 1 }, {}, 400],
    ["POST", call("any"), bearer("wrong"), 401],
    ["POST", call("any"), bearer(keys.reader), 403],
  ])("refuses %s %j %j in JSON-RPC's shape", async (method, body, headers, status) => {
    const reply = await service.send(method, "/mcp", body, { headers: { ...accept, ...headers } });
    expect([reply.status, reply.body]).toMatchObject([status, { jsonrpc: "2.0", error: { code: expect.any(Number) } }]);
  });

  it("is in the OpenAPI document, with the other protocols", async () => {
    const { paths } = await service.get("/openapi.json");
    const operations = ["/mcp", "/chat", "/v1/imports/arcadia", "/v1/chat/completions"].map((path) => paths[path].post);
    for (const operation of [...operations, paths["/v1/models"].get, paths["/v1/models/{id}"].get]) {
      expect(operation.operationId).toBeTruthy();
      expect(operation.responses[200].content["application/json"].schema.$ref).toBeTruthy();
    }
  });
});
