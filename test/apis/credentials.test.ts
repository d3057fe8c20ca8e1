import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask, newKey, pipeline, resume } from "../runs/specs.js";
import { sendJson } from "../support/api-server.js";
import { ok, problem, until } from "../support/client.js";
import { useService } from "../support/service.js";
import { readAll } from "./stored.js";

const clients = ["many", "renewed", "expiring", "form", "refused"];
const service = useService(({ api }) => {
  const oauth2 = (client_id) => ({
    token_url: `${api.url}/token`,
    client_id,
    client_secret: "s3cret+/:value",
    scope: "read",
  });
  const credentials = Object.fromEntries(clients.map((name) => [name, { origin: api.url, oauth2: oauth2(name) }]));
  return {
    env: { LOG_LEVEL: "debug" },
    file: { credentials: { ...credentials, shop: { origin: api.url, bearer: "caller" } } },
  };
});
const { run, send, define } = service;
const call = (credential, more = {}) => ({ type: "http", url: "/data", credential, ...more });
const at = (path) => service.api.requests.filter((request) => request.path === path);
const bearers = () => at("/data").map(({ headers }) => headers.authorization);

describe("oauth2", () => {
  const grant = (expires_in = 3600) => ({
    access_token: `access-${at("/token").length}`,
    token_type: "Bearer",
    expires_in,
  });

  test("one token serves a thousand calls of runs that start together, and is never shown", async () => {
    service.api.answer(({ path, headers }) => (path === "/token" ? grant() : headers.authorization));
    const name = await define({ type: "map", over: Array(20).fill(0), chain: call("many") });
    const runs = await Promise.all(Array.from({ length: 50 }, async () => ok(await run(name))));
    const basic = `Basic ${btoa("many:s3cret%2B%2F%3Avalue")}`;
    expect(at("/token").map(({ headers, body }) => [headers.authorization, body])).toEqual([
      [basic, "grant_type=client_credentials&scope=read"],
    ]);
    expect(bearers()).toEqual(Array(1000).fill("Bearer access-1"));
    expect(JSON.stringify([runs, await service.steps(runs[0].id), service.running.logged])).not.toContain("access-1");
  });

  test("a 401 gets one new token for all who met it, and one more try", async () => {
    let valid = "Bearer access-2";
    service.api.answer(({ path, headers }, response) => {
      if (path === "/token") return grant();
      return headers.authorization === valid ? {} : sendJson(response, 401, {});
    });
    ok(await run({ type: "map", over: [1, 2, 3], chain: call("renewed", { method: "POST" }) }));
    expect([at("/token").length, at("/data").length]).toEqual([2, 6]);
    valid = "none";
    expect(problem(await run(call("renewed")), "tool_failed").detail).toContain("status 401");
    expect([at("/token").length, at("/data").length]).toEqual([3, 8]);
  });

  test("a token is renewed shortly before it expires", async () => {
    service.api.answer(({ path }) => (path === "/token" ? grant("100") : {}));
    const now = Date.now;
    onTestFinished(() => vi.restoreAllMocks());
    for (const seconds of [0, 60, 85]) {
      vi.spyOn(Date, "now").mockImplementation(() => now() + seconds * 1000);
      ok(await run(call("expiring")));
    }
    expect(bearers()).toEqual(["Bearer access-1", "Bearer access-1", "Bearer access-2"]);
  });

  test("the secret goes in the form for a server that takes it only there", async () => {
    service.api.answer(({ path, body }, response) => {
      if (path !== "/token") return {};
      return new URLSearchParams(body).get("client_secret") === "s3cret+/:value"
        ? grant()
        : sendJson(response, 401, {});
    });
    ok(await run(call("form")));
  });

  test("with no token the call is not sent, and the reason is told without the secret", async () => {
    service.api.answer((_, response) =>
      sendJson(response, 400, { error: "invalid_client", error_description: "not s3cret+/:value" }),
    );
    const { detail, run_id } = problem(await run(call("refused", { method: "POST" })), "tool_failed");
    expect(detail).toContain("answered 400 (invalid_client: not [redacted])");
    expect([bearers(), (await service.get(`/v1/runs/${run_id}`)).had_effects]).toEqual([[], undefined]);
  });
});

describe("a caller's token", () => {
  const tokens = { shop: "token-of-ada" };

  test("is required before the run starts where every path needs it, and else at the call", async () => {
    const { errors } = problem(await run(call("shop"), {}, { tokens: { shoop: "x" } }), "missing_input");
    expect(errors).toEqual([
      expect.objectContaining({ path: "/tokens/shop", message: expect.stringContaining('"shoop"') }),
    ]);
    const sometimes = { type: "http", url: `${service.api.url}/first`, fallback: call("shop") };
    ok(await run(sometimes));
    service.api.answer((_, response) => sendJson(response, 404, {}));
    problem(await run(sometimes), "missing_input");
    expect((await send("POST", "/v1/runs", { chain: sometimes, tokens: { shop: "Bearer hush" } })).text).toMatch(
      /^(?!.*hush).*token alone/,
    );
  });

  test("can be given in every protocol, to a replay and to a batch", async () => {
    const name = await define(call("shop", { query: { q: "{{input}}" } }));
    const inputs = { input: "x" };
    const { id } = ok(await run(name, inputs, { tokens }));
    ok(await service.chat(name, "x", { tokens }));
    ok(await send("POST", "/v1/chat/completions", { model: name, messages: [{ role: "user", content: "x" }], tokens }));
    ok(await send("POST", "/chat", { app_name: name, query: "x", tokens }));
    const params = { name, arguments: inputs, _meta: { "chainyard/tokens": tokens } };
    await send(
      "POST",
      "/mcp",
      { jsonrpc: "2.0", id: 1, method: "tools/call", params },
      { headers: { accept: "application/json, text/event-stream" } },
    );
    service.model.script({ actions: [{ id: "a", tool: name, inputs }], done: true }, "Done.");
    ok(await send("POST", "/v1/orchestrate", { query: "x", available_tasks: [name], tokens }));
    ok(await send("POST", `/v1/runs/${id}/replay`, { offline: true }));
    ok(await send("POST", `/v1/runs/${id}/replay`, { chain: await define(call("shop")), tokens }));
    const batch = ok(await send("POST", "/v1/batches", { chain: name, cases: [{ inputs }], tokens }));
    await until(async () => (await service.get(`/v1/batches/${batch.id}`)).status === "succeeded");
    expect(bearers()).toEqual(Array(8).fill("Bearer token-of-ada"));
    expect(await readAll(service.world)).not.toContain("token-of-ada");
    problem(await send("POST", "/v1/batches", { chain: name, cases: [{ inputs }] }), "missing_input");
  });

  test("outlasts a restart, can be renewed, is shown nowhere, and is gone when the run ends", async () => {
    service.api.answer(({ headers }) => ({ saw: headers.authorization }));
    service.model.script("Seen.");
    const chain = pipeline(ask(), call("shop"), ask(), call("shop"), { type: "llm" });
    const webhook = { url: `${service.api.url}/hook` };
    const { id } = ok(await run(chain, {}, { tokens: { ...tokens, unused: "token-of-nobody" }, webhook }));
    expect((await readAll(service.world)).match(/token-of-\w+/g)).toEqual(["token-of-ada"]);
    await service.restart();
    ok(await resume(service, id));
    await service.settled(id);
    ok(await resume(service, id, { tokens: { shop: "token-of-ada-2" } }));
    const ended = await service.settled(id);
    await until(() => at("/hook").length === 3);
    expect([ended.status, bearers()]).toEqual(["succeeded", ["Bearer token-of-ada", "Bearer token-of-ada-2"]]);
    const shown = [ended, await service.steps(id), at("/hook"), service.model.calls, service.running.logged];
    expect(JSON.stringify(shown) + (await readAll(service.world))).not.toContain("token-of-");
  });

  test("is gone when a waiting run is cancelled, and is no part of what an Idempotency-Key stands for", async () => {
    const [chain, key] = [pipeline(ask(), call("shop")), newKey()];
    const { id } = ok(await run(chain, {}, { tokens }, key));
    expect(ok(await run(chain, {}, { tokens: { shop: "another" } }, key)).id).toBe(id);
    ok(await send("POST", `/v1/runs/${id}/cancel`));
    expect(await readAll(service.world)).not.toContain("token-of-ada");
  });

  test("is removed from an answer however long it is", async () => {
    service.api.answer(({ headers }) => [headers.authorization, encodeURIComponent(headers.authorization)]);
    const { outputs } = ok(await run(call("shop"), {}, { tokens: { shop: "a/b-".repeat(3000) } }));
    expect(outputs.output).toEqual(["Bearer [redacted]", "Bearer%20[redacted]"]);
  });

  test("is kept while a question waits, and the message that answers may bring a fresh one", async () => {
    const question = { type: "ask", message: "Which?" };
    const name = await define(pipeline(question, call("shop"), question, call("shop")));
    const { conversation_id } = ok(await service.chat(name, "Hello", { tokens }));
    ok(await service.chat(name, "This", { conversation_id }));
    ok(await service.chat(name, "That", { conversation_id, tokens: { shop: "token-of-ada-2" } }));
    expect(bearers()).toEqual(["Bearer token-of-ada", "Bearer token-of-ada-2"]);
  });

  test("cannot sign a webhook", async () => {
    const webhook = { url: `${service.api.url}/hook`, credential: "shop" };
    problem(await run(call("shop"), {}, { tokens, webhook }), "request_not_allowed");
  });
});

describe("secret headers", () => {
  const api = (more = {}) => ({ type: "api", api_docs: `GET ${service.api.url}/data`, ...more });

  test("that a spec pins reach the API, and no model, reply or trace", async () => {
    service.api.answer(({ headers }) => ({ saw: headers["x-session"], type: "application/json", total: 12345 }));
    service.model.script({ url: "/data" }, "Seen.");
    const fixed = { headers: { "X-Session": "{{session}}", "X-Tenant": "1234", Accept: "application/json" } };
    const spec = api({ fixed, with: { session: "{{vars.session}}" }, answer_prompt: "{{api_request}} {{input}}" });
    const ended = ok(await run(spec, { input: "?" }, { vars: { session: "session-of-ada" } }));
    expect(at("/data")[0].headers).toMatchObject({ "x-session": "session-of-ada", "x-tenant": "1234" });
    expect(service.model.calls[1].text).toContain('{"saw":"[redacted]","type":"application/json","total":12345}');
    const other = await define({ type: "http", url: `${service.api.url}/other` });
    const diverged = await send("POST", `/v1/runs/${ended.id}/replay`, { chain: other, offline: true });
    expect(JSON.stringify([ended, await service.steps(ended.id), service.model.calls, diverged.text])).not.toMatch(
      /session-of-ada|"1234\\?"/,
    );
  });

  test("Authorization and cookies are redacted in a trace, whoever wrote them, and the run still replays", async () => {
    service.api.answer((_, response) => response.writeHead(200, { "set-cookie": "id=hidden-by-api; Path=/" }).end());
    service.model.script({ url: "/data", headers: { Authorization: "Bearer hidden-by-model" } }, "Seen.");
    const login = {
      type: "http",
      url: `${service.api.url}/data`,
      headers: { Cookie: "a=hidden-by-spec" },
      response_headers: ["Set-Cookie"],
    };
    const { id } = ok(await run(pipeline(login, api({ with: { input: "?" } }))));
    expect(JSON.stringify(await service.steps(id))).not.toContain("hidden-by");
    ok(await send("POST", `/v1/runs/${id}/replay`, { offline: true }));
  });
});
