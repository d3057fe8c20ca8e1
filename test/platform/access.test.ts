import { describe, expect, test } from "vitest";
import { problem, startPlatform } from "./start-platform.js";

const bearer = (key, more = {}) => ({ authorization: `Bearer ${key}`, ...more });
const keyed = {
  api_key: "owner-secret",
  keys: [
    { key: "runner-secret", namespace: "shop", scopes: ["run"] },
    { key: "writer-secret", name: "deploy", scopes: ["write"], requests_per_minute: 2 },
  ],
};

function routes(server) {
  server.get("/open", { config: { access: "public" } }, ({ caller }) => ({ can: caller.can("read") }));
  server.get("/who", { config: { access: "key" } }, ({ caller, query }) => ({
    name: caller.keyName,
    namespace: caller.namespaceFor(query.named),
  }));
  server.get("/write", { config: { access: "write" } }, () => ({}));
}

test("a route that does not say who may call it stops start-up", async () => {
  await expect(startPlatform({}, (server) => server.get("/lax", () => ""))).rejects.toThrow("GET /lax must say who");
});

describe("with keys", () => {
  test.each([undefined, "Bearer", "Bearer owner-secre", "Bearer owner-secret2", "Basic owner-secret", "owner-secret"])(
    "Authorization: %s is 401",
    async (authorization) => {
      const { send } = await startPlatform(keyed, routes);
      const reply = await send("GET", "/who", undefined, authorization && { authorization });
      problem(reply, 401, "unauthorized");
      expect(reply.headers["www-authenticate"]).toBe("Bearer");
      expect(reply.text).not.toContain("owner-");
    },
  );

  test("the key is checked before the body is read, and for HEAD too", async () => {
    const { url, echo } = await startPlatform(keyed, routes);
    problem(await echo("{broken", "image/png"), 401, "unauthorized");
    expect((await fetch(`${url}/who`, { method: "HEAD" })).status).toBe(401);
  });

  test("a public route needs no key and grants nothing", async () => {
    const { send } = await startPlatform(keyed, routes);
    expect((await send("GET", "/open", undefined, { host: "api.example.com" })).body).toEqual({ can: false });
  });

  test("a key is held to its scopes", async () => {
    const { send } = await startPlatform(keyed, routes);
    const refusal = problem(await send("GET", "/write", undefined, bearer("runner-secret")), 403, "forbidden");
    expect(refusal.detail).toContain('"write"');
    expect((await send("GET", "/write", undefined, bearer("writer-secret"))).status).toBe(200);
    expect((await send("GET", "/write", undefined, { authorization: "bearer owner-secret" })).status).toBe(200);
  });

  test("a bound key stays in its namespace, however another is named", async () => {
    const { send } = await startPlatform(keyed, routes);
    const who = (path, more?) => send("GET", path, undefined, bearer("runner-secret", more));
    expect((await who("/who")).body).toEqual({ name: expect.stringMatching(/^key-[0-9a-f]{8}$/), namespace: "shop" });
    expect((await who("/who?named=shop", { namespace: "shop" })).status).toBe(200);
    problem(await who("/who", { namespace: "default" }), 403, "forbidden");
    problem(await who("/who?named=default"), 403, "forbidden");
  });

  test("the owner's key goes to the namespace that is named, or the default", async () => {
    const { send } = await startPlatform(keyed, routes);
    const who = (path, more?) => send("GET", path, undefined, bearer("owner-secret", more));
    expect((await who("/who")).body).toEqual({ name: "admin", namespace: "default" });
    expect((await who("/who?named=", { namespace: "a" })).body.namespace).toBe("a");
    expect((await who("/who?named=b", { namespace: "a" })).body.namespace).toBe("b");
    problem(await who("/who", { namespace: "../a" }), 400, "invalid_request");
  });

  test("a rate limit lets its last request through, refuses the next, and spares other keys", async () => {
    const { send } = await startPlatform(keyed, routes);
    const ask = (path, key) => send("GET", path, undefined, bearer(key));
    expect((await ask("/who", "writer-secret")).body.name).toBe("deploy");
    expect((await ask("/write", "writer-secret")).status).toBe(200);
    const refused = await ask("/who", "writer-secret");
    expect(problem(refused, 429, "rate_limited").detail).toContain("requests_per_minute");
    expect(Number(refused.headers["retry-after"])).toBeGreaterThan(0);
    expect((await ask("/who", "runner-secret")).status).toBe(200);
  });
});

describe("with no key", () => {
  test("this machine's programs and the service's own page have every right", async () => {
    const { send, url } = await startPlatform({}, routes);
    for (const headers of [{}, { origin: url }, { host: "LocalHost:1" }, { host: "[::1]:1" }, bearer("anything")]) {
      expect((await send("GET", "/write", undefined, headers)).status).toBe(200);
    }
  });

  test.each([
    { host: "example.com" },
    { host: "127.0.0.1.example.com" },
    { host: "localhost.example.com:8081" },
    { origin: "https://example.com" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ])("a request with the header %o is 403", async (headers) => {
    const { send } = await startPlatform({}, routes);
    expect(problem(await send("GET", "/who", undefined, headers), 403, "forbidden").detail).toContain(
      "CHAINYARD_API_KEY",
    );
  });
});
