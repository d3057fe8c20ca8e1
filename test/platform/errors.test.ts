import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { healthRoutes } from "../../routes/platform/health.js";
import { ChainyardError } from "../../src/base/errors.js";
import { problem, startPlatform } from "./start-platform.js";

const config = { access: "run" };
const failingWith = (error) => (server) => server.get("/fail", { config }, () => Promise.reject(error));

describe("problems", () => {
  test("an error's details become fields and headers", async () => {
    const details = { runId: "r1", path: "/pay", hadEffects: true, retryAfterMs: 2100, cause: new Error("hidden") };
    const { send } = await startPlatform({}, failingWith(new ChainyardError("tool_failed", "It broke.", details)));
    const reply = await send("GET", "/fail");
    expect(problem(reply, 502, "tool_failed")).toEqual({
      ...{ title: "A tool failed", status: 502, code: "tool_failed" },
      ...{ detail: "It broke.", run_id: "r1", path: "/pay" },
    });
    expect(reply.headers).toMatchObject({ "retry-after": "3", "x-should-retry": "false" });
  });

  test.each(["overloaded", "storage_unavailable"])("%s always says when to come back", async (code) => {
    const { send } = await startPlatform({}, failingWith(new ChainyardError(code, "Later.")));
    expect((await send("GET", "/fail")).headers["retry-after"]).toBe("1");
  });

  test.each([new TypeError("the inner cause"), "the inner cause"])(
    "a bug's text goes to the log, not the caller",
    async (bug) => {
      const { send, lines } = await startPlatform({}, failingWith(bug));
      const reply = await send("GET", "/fail");
      expect(problem(reply, 500, "internal_error").detail).not.toContain("inner");
      expect(lines).toEqual([expect.stringContaining("the inner cause")]);
      expect(JSON.parse(lines[0]).request_id).toBe(reply.headers["x-request-id"]);
    },
  );

  test("a foreign protocol's shape holds for key, size and syntax errors too", async () => {
    const renderError = ({ code }) => ({ error: code });
    const { send } = await startPlatform({ api_key: "k", limits: { request_bytes: 5 } }, (server) =>
      server.post("/foreign", { config: { ...config, renderError } }, () =>
        Promise.reject(new ChainyardError("overloaded", "")),
      ),
    );
    const post = (body, key = "k") => send("POST", "/foreign", body, { authorization: `Bearer ${key}` });
    const replies = [await post("{}", "wrong"), await post("{"), await post("[1,2,3]"), await post("{}")];
    expect(replies.map(({ status, body }) => `${status} ${body.error}`)).toEqual([
      "401 unauthorized",
      "400 invalid_request",
      "413 too_large",
      "503 overloaded",
    ]);
    expect(replies[3].headers).toMatchObject({ "content-type": "application/json; charset=utf-8", "retry-after": "1" });
  });

  test("an unknown route is 404, and a known path names its methods", async () => {
    const { send } = await startPlatform();
    expect(problem(await send("POST", "/nowhere?q=1", "{broken"), 404, "not_found").detail).toContain(
      "POST /nowhere. The routes",
    );
    expect(problem(await send("GET", "/echo"), 404, "not_found").detail).toContain("takes POST");
  });

  test("a path parameter may have 1,000 characters, well encoded", async () => {
    const { send } = await startPlatform({}, (server) => server.get("/item/:id", { config }, ({ params }) => params));
    expect((await send("GET", `/item/${"%C3%A9".repeat(1000)}`)).body.id).toBe("é".repeat(1000));
    expect(problem(await send("GET", `/item/${"a".repeat(1001)}`), 400, "invalid_request").detail).toContain("1000");
    expect(problem(await send("GET", "/item/100%"), 400, "invalid_request").detail).toContain("%25");
  });

  test("what Node's parser refuses is a problem too", async () => {
    const { url, send } = await startPlatform();
    problem(await send("GET", "/echo", undefined, { padding: "x".repeat(20_000) }), 413, "too_large");
    const reply = await text(connect(Number(new URL(url).port), "127.0.0.1").end("hello\r\n\r\n"));
    expect(reply).toMatch(/^HTTP\/1.1 400 .*application\/problem\+json.*"code":"invalid_request"/s);
  });

  test("a client that hangs up inside its body is no failure of the service", async () => {
    const { url, lines, echo } = await startPlatform();
    const cut = "POST /echo HTTP/1.1\r\nhost: localhost\r\ncontent-length: 100\r\n\r\n{";
    await text(connect(Number(new URL(url).port), "127.0.0.1").end(cut));
    expect((await echo("1")).status).toBe(200);
    expect(lines).toEqual([]);
  });
});

test("the service is alive even while it is not ready", async () => {
  const isReady = vi.fn().mockRejectedValueOnce(new ChainyardError("storage_unavailable", "No store."));
  const { send } = await startPlatform({ api_key: "k" }, (server) => healthRoutes(server, isReady));
  expect((await send("GET", "/healthz")).body).toEqual({ status: "ok" });
  problem(await send("GET", "/readyz"), 503, "storage_unavailable");
  expect((await send("GET", "/readyz")).status).toBe(200);
});

test("a request's log line has its id and route, and nothing that the caller wrote", async () => {
  const { send, lines } = await startPlatform({ api_key: "short", log_level: "trace" });
  const headers = { authorization: "Bearer short", "x-request-id": "from-proxy" };
  await send("POST", "/echo?user=private", '{"prompt": private}', headers);
  await vi.waitFor(() => expect(lines.join("")).toContain("from-proxy"));
  expect(JSON.parse(lines.at(-1))).toMatchObject({
    request_id: "from-proxy",
    route: "/echo",
    status: 400,
    key_name: "admin",
  });
  expect(lines.join("")).not.toMatch(/private|short/);
});
