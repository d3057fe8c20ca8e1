import { describe, expect, test } from "vitest";
import { sendJson } from "../support/api-server.js";
import { ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService(({ api }) => ({
  file: {
    credentials: {
      shop: { origin: api.url, headers: { "x-api-key": "shop-secret" } },
      theirs: { origin: api.url, namespaces: ["other"] },
    },
    limits: { response_bytes: 5000 },
  },
}));
const http = (path, more = {}) => ({ type: "http", url: service.api.url + path, ...more });
const reply = (status, type, body) =>
  service.api.answer((_, response) => response.writeHead(status, { "content-type": type }).end(body));

describe("http", () => {
  test("values stay in their place in the URL, the query, the headers and the body", async () => {
    const parts = {
      query: { tag: "{{tags}}", none: null },
      headers: { "X-N": "{{ size(tags) }}" },
      body: { tags: "{{tags}}" },
    };
    const text = "São/../?a=b&c#\ud800";
    const run = await service.run(http("/c/{{text}}?q={{text}}", { method: "PUT", ...parts }), { text, tags: ["a&b"] });
    expect(ok(run).outputs).toEqual({ output: { ok: true }, status: 200 });
    const [{ path, query, headers, body }] = service.api.requests;
    expect([path, query]).toEqual([
      "/c/S%C3%A3o%2F..%2F%3Fa%3Db%26c%23%EF%BF%BD",
      { q: "São/../?a=b&c#\ufffd", tag: "a&b" },
    ]);
    expect([headers["x-n"], headers["content-type"], body]).toEqual(["1", "application/json", '{"tags":["a&b"]}']);
  });

  test("a body is text, JSON or a form", async () => {
    const headers = { "Content-Type": "application/x-www-form-urlencoded" };
    ok(await service.run(http("/", { method: "POST", body: "a & b" })));
    ok(await service.run(http("/", { method: "POST", headers, body: { a: "x&y", b: [1, 2] } })));
    expect(service.api.requests.map(({ body }) => body)).toEqual(["a & b", "a=x%26y&b=1&b=2"]);
  });

  test.each([
    ["/a/{{x}}/b", "..", {}],
    ["/a/{{x}}{{x}}", ".", {}],
    ["/a/.{{x}}/b", "", {}],
    ["/a/{{x}}", "", { method: "DELETE" }],
    ["/a", "b\r\nc: d", { headers: { a: "{{x}}" } }],
  ])("%s with %j is refused unsent", async (path, x, more) => {
    problem(await service.run(http(path, more), { x }), "request_not_allowed");
    expect(service.api.requests).toEqual([]);
  });

  test.each([
    ["application/problem+json; charset=utf-8", "[1]", [1]],
    ["text/plain", "[1]", "[1]"],
    ["application/json", "{broken", "{broken"],
    ["application/json", "[".repeat(200) + "]".repeat(200), "[".repeat(200) + "]".repeat(200)],
  ])("a %s body is parsed only where it is usable JSON (%#)", async (type, body, output) => {
    reply(200, type, body);
    expect(ok(await service.run(http("/"))).outputs.output).toEqual(output);
  });

  test("a status of 400 or more fails once, unless it is accepted", async () => {
    reply(503, "text/plain", "closed for lunch");
    expect(problem(await service.run(http("/")), "tool_failed").detail).toMatch(/503: closed for lunch/);
    expect(service.api.requests).toHaveLength(1);
    expect(ok(await service.run(http("/", { accept_status: [503] }))).outputs.status).toBe(503);
  });

  test("a response may reach the limit, and not pass it", async () => {
    reply(200, "text/plain", "x".repeat(5000));
    ok(await service.run(http("/")));
    reply(200, "text/plain", "x".repeat(5001));
    expect(problem(await service.run(http("/")), "tool_failed").detail).toContain("limits.response_bytes");
  });

  test.each([
    [{}, "tool_failed", 2],
    [{ method: "POST" }, "outcome_unknown", 1],
    [{ method: "POST", idempotent: true }, "tool_failed", 2],
  ])("%j over a lost connection is %s after %i requests", async (more, code, count) => {
    service.api.answer((_, response) => response.destroy());
    problem(await service.run(http("/", { max_attempts: 2, ...more })), code);
    expect(service.api.requests).toHaveLength(count);
  });

  test("a POST that was answered with a failure is not made again", async () => {
    service.api.answer((_, response) => sendJson(response, 500, {}));
    problem(await service.run(http("/", { method: "POST", max_attempts: 2 })), "tool_failed");
    expect(service.api.requests).toHaveLength(1);
  });

  test("a path is relative to its credential, which the run and its trace never show", async () => {
    service.api.answer(({ headers }, response) => {
      response.setHeader("set-cookie", "session=shop-secret-session");
      return { sent: headers["x-api-key"] };
    });
    const run = ok(await service.run({ type: "http", url: "me/{{id}}", credential: "shop" }, { id: 7 }));
    expect(service.api.requests).toMatchObject([{ path: "/me/7", headers: { "x-api-key": "shop-secret" } }]);
    expect(run.outputs.output).toEqual({ sent: "[redacted]" });
    expect(JSON.stringify(await service.steps(run.id))).not.toMatch(/shop-secret|session/);
  });

  test.each([
    [{ url: "{{url}}" }, "/url", /literal origin/],
    [{ url: "https://shop.example{{path}}" }, "/url", /literal origin/],
    [{ url: "/me" }, "/url", /literal origin/],
    [{ url: "https://me:pw@shop.example/" }, "/url", /password/],
    [{ url: "https://shop.example/", credential: "shop" }, "/url", /goes only to/],
    [{ url: "/me", credential: "shpo" }, "/credential", /Did you mean "shop"/],
    [{ url: "/me", credential: "theirs" }, "/credential", /namespace "default"/],
    [{ url: "https://shop.example/", headers: { Host: "a" } }, "/headers/Host", /Leave it out/],
  ])("the check refuses %j", async (more, path, message) => {
    const { errors } = await service.check({ type: "http", ...more });
    expect(errors).toMatchObject([{ path, message: expect.stringMatching(message) }]);
  });
});

describe("fetch", () => {
  const read = (input) => service.run({ type: "fetch" }, { input });

  test("gives a page's readable text, in its own charset", async () => {
    const page = "<html><head><script>track()</script></head><body><h1>Café</h1><p>Open <b>late</b>.</p></body></html>";
    reply(200, "text/html; charset=windows-1252", Buffer.from(page, "latin1"));
    const { text } = ok(await read(` ${service.api.url}/menu?day=1\n`));
    expect(text).toMatch(/Café\s+Open late\./);
    expect(text).not.toContain("track");
  });

  test("warns of what it left out of a file", async () => {
    reply(200, "text/html", '<p>Fees</p><iframe src="/rates"></iframe>');
    const { text, warnings } = ok(await read(`${service.api.url}/fees`));
    expect(text).toBe("Fees");
    expect(warnings).toMatchObject([
      { code: "partly_read", message: `${service.api.url}/fees: Frames were not read: /rates.` },
    ]);
  });

  test("reads a file by its type, and encodes placeholders after a literal origin", async () => {
    reply(200, "text/csv", "city,people\nOslo,700000\n");
    const run = await service.run({ type: "fetch", url: `${service.api.url}/{{name}}` }, { name: "a/b" });
    expect(ok(run).text).toMatch(/city: Oslo/);
    expect(service.api.requests[0].path).toBe("/a%2Fb");
  });

  test.each([
    [404, "text/html", /status 404/],
    [200, "image/png", /no readable text/],
  ])("fails on a %i of %s", async (status, type, message) => {
    reply(status, type, "something");
    expect(problem(await read(service.api.url), "tool_failed").detail).toMatch(message);
  });

  test("refuses what is not a public or listed http address", async () => {
    const { host, port } = service.api;
    for (const url of [`http://localhost:${port}`, `ftp://${host}`, "the weather"])
      problem(await read(url), "request_not_allowed");
    expect(service.api.requests).toEqual([]);
  });
});
