import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { settingsFileSchema } from "../../schemas/settings.js";
import { openOutbound } from "../../src/connectors/http/outbound.js";
import { startApiServer } from "../support/api-server.js";

const [api, other, unlisted, gone] = await Promise.all(Array.from({ length: 4 }, startApiServer));
await gone.close();
const [token, key] = ['tok/en+"é=1', "query key/7"];
const open = (limits) =>
  openOutbound({
    ...settingsFileSchema.parse({
      credentials: { shop: { origin: api.url, headers: { Authorization: `Bearer ${token}` }, query: { key } } },
      limits,
    }),
    allow_hosts: [api.host, other.host, gone.host],
  });
const outbound = open({ response_bytes: 10_000 });
const { signal } = new AbortController();
const send = (request, options) => outbound.send({ method: "GET", url: api.url, ...request }, { signal, ...options });
const failure = (pending) => pending.then(expect.unreachable, (error) => error);
const reply = (headers, body, status = 200) =>
  api.answer((_, response) => response.writeHead(status, headers).end(body));
const redirect = (status, location) =>
  api.answer(({ path }, response) => (path === "/" ? response.writeHead(status, { location }).end() : { at: path }));

beforeEach(() => {
  for (const server of [api, other, unlisted]) server.reset();
});
afterAll(() => Promise.all([outbound, api, other, unlisted].map((part) => part.close())));

test("a request arrives as given, and any status is a response", async () => {
  reply({ "x-why": "tea" }, "no", 418);
  const request = { method: "PUT", url: `${api.url}/a%2Fb?q=1#x`, headers: { "X-A": "b" }, body: "é" };
  expect(await send(request, { traceparent: "00-1" })).toMatchObject({ status: 418, body: "no", cut: false });
  expect(api.requests).toMatchObject([
    { method: "PUT", path: "/a%2Fb", query: { q: "1" }, headers: { "x-a": "b", traceparent: "00-1" }, body: "é" },
  ]);
});

test.each([
  ["an unlisted address", { url: unlisted.url }],
  ["a name for an unlisted address", { url: `http://localhost:${unlisted.port}` }],
  ["another name for a listed address", { url: `http://localhost:${api.port}` }],
  ["a mapped form of a listed address", { url: `http://[::ffff:127.0.0.1]:${api.port}` }],
  ["another scheme", { url: `ftp://${api.host}` }],
  ["a password in the URL", { url: `http://a:b@${api.host}` }],
  ["what is not a URL", { url: "movies" }],
  ["CONNECT", { method: "CONNECT" }],
  ["a Host header", { headers: { Host: "elsewhere" } }],
  ["a hop-by-hop header", { headers: { "transfer-encoding": "chunked" } }],
  ["a method override", { headers: { "X-HTTP-Method-Override": "DELETE" } }],
  ["a line break in a header", { headers: { a: "b\r\nc: d" } }],
  ["a credential of another origin", { url: other.url, credential: "shop" }],
  ["an unknown credential", { credential: "constructor" }],
])("%s is refused, and nothing is sent", async (_, request) => {
  expect(await failure(send(request))).toMatchObject({ code: "request_not_allowed", details: { undelivered: true } });
  expect([api, other, unlisted].flatMap((server) => server.requests)).toEqual([]);
});

describe("a credential", () => {
  test("wins over the given headers and query", async () => {
    await send({ url: `${api.url}/?k%65y=mine&q=a+b`, headers: { authorization: "mine" }, credential: "shop" });
    expect(api.requests[0].query).toEqual({ key, q: "a b" });
    expect(Buffer.from(api.requests[0].headers.authorization, "latin1").toString()).toBe(`Bearer ${token}`);
  });

  test("is removed from a response, however it is written", async () => {
    const json = JSON.stringify(token).slice(1, -1);
    const forms = [token, `Bearer ${token}`, json, json.replace("/", "\\/").replace("é", "\\u00E9")];
    forms.push(encodeURIComponent(token), "query+key%2f7", encodeURIComponent(encodeURIComponent(key)));
    reply({ link: encodeURIComponent(key) }, forms.join("\n"));
    const { body, headers } = await send({ credential: "shop" });
    expect([...body.split("\n"), headers.link]).toEqual(Array(forms.length + 1).fill("[redacted]"));
  });

  test("leaves no part of itself at a cut", async () => {
    reply({}, "x".repeat(9992) + key);
    expect((await send({ credential: "shop" })).body).toMatch(/^x+$/);
  });

  test("does not follow a redirect to another origin, nor come back from it", async () => {
    redirect(302, `${other.url}/?key=${encodeURIComponent(key)}&page=2`);
    other.answer((_, response) => response.writeHead(302, { location: `${api.url}/back` }).end());
    await send({ credential: "shop", headers: { cookie: "mine" } });
    expect([other.requests[0].query, api.requests[1].query]).toEqual([{ page: "2" }, {}]);
    expect(JSON.stringify([other.requests, api.requests[1]])).not.toMatch(/Bearer|mine/);
  });

  test("is not named by an error", async () => {
    redirect(307, `/${encodeURIComponent(key)}`);
    expect((await failure(send({ method: "POST", credential: "shop" }))).message).toContain("/[redacted]");
  });
});

describe("a redirect", () => {
  test("after a POST fetches the result with a GET", async () => {
    redirect(303, "/result");
    expect((await send({ method: "POST", body: "pay" })).body).toBe('{"at":"/result"}');
    expect(api.requests.map(({ method, body }) => method + body)).toEqual(["POSTpay", "GET"]);
  });

  test.each([301, 307, 308])("with status %i never sends a POST again", async (status) => {
    redirect(status, "/again");
    expect((await failure(send({ method: "POST" }))).code).toBe("tool_failed");
    expect(api.requests).toHaveLength(1);
  });

  test.each([
    [unlisted.url, "request_not_allowed"],
    [`http://localhost:${unlisted.port}`, "request_not_allowed"],
    [gone.url, "tool_failed"],
  ])("that fails does not make a POST undelivered (%#)", async (location, code) => {
    redirect(303, location);
    const error = await failure(send({ method: "POST" }));
    expect([error.code, error.details.undelivered, unlisted.requests]).toEqual([code, undefined, []]);
  });

  test("is held to the caller's bounds, and is not followed for ever", async () => {
    redirect(302, "/admin");
    expect((await failure(send({}, { allows: (url) => url.pathname !== "/admin" }))).code).toBe("request_not_allowed");
    expect((await send({}, { followRedirects: false })).status).toBe(302);
    redirect(302, "/");
    expect((await failure(send())).message).toMatch(/more than 10 times/);
  });
});

describe("a body", () => {
  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate", deflateRawSync],
    ["br", brotliCompressSync],
    ["gzip, br", (text) => brotliCompressSync(gzipSync(text))],
    ["identity", (text) => text],
  ])("in %s is whole at the limit, and cut past it", async (encoding, compress) => {
    for (const size of [10_000, 10_001, 500_000]) {
      reply({ "content-encoding": encoding }, compress("a".repeat(size)));
      const { body, cut } = await send();
      expect([body.length, cut]).toEqual([10_000, size > 10_000]);
    }
  });

  test("is decoded by its charset, or downloaded as bytes", async () => {
    const bytes = Buffer.from([0xb1, 0xb1, 0xbe, 0xa9]);
    reply({ "content-type": 'text/plain; charset="GBK"' }, bytes);
    expect((await send()).body).toBe("北京");
    expect((await outbound.download(api.url, { signal })).bytes).toEqual(bytes);
  });

  test("that is damaged says so", async () => {
    reply({ "content-encoding": "gzip" }, "not gzip");
    expect((await failure(send())).message).toMatch(/answered 200 with a body that cannot be read/);
  });
});

describe("a failure", () => {
  test("to connect is undelivered", async () => {
    const { code, details } = await failure(send({ method: "POST", url: gone.url }));
    expect([code, details]).toEqual(["tool_failed", { transient: true, undelivered: true }]);
  });

  test("after sending is not undelivered, and is not retried", async () => {
    await send();
    api.answer((_, response) => response.destroy());
    expect((await failure(send({ method: "POST" }))).details).toEqual({ transient: true });
    expect(api.requests.map(({ headers }) => headers.connection)).toEqual(["keep-alive", "close"]);
  });

  test("comes at the deadline, even in the middle of a body", async () => {
    const hasty = open({ outbound_ms: 200 });
    api.answer((_, response) => void response.write("slow"));
    expect((await failure(hasty.send({ method: "GET", url: api.url }, { signal }))).message).toMatch(/outbound_ms/);
    await hasty.close();
  });

  test("on abort is the signal's reason, and hangs up", async () => {
    const [controller, reason, hungUp] = [new AbortController(), new Error("stop"), vi.fn()];
    api.answer((_, response) => {
      response.on("close", hungUp);
      controller.abort(reason);
    });
    expect(await failure(send({}, { signal: controller.signal }))).toBe(reason);
    await vi.waitFor(() => expect(hungUp).toHaveBeenCalled());
  });
});
