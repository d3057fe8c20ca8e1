import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { problem, startPlatform } from "./start-platform.js";

const json = '{"name": "Zoë"}';
const yaml = "# who\r\nname: Zoë\r\n";
const access = "run";

describe("reading", () => {
  test.each([
    ["application/json", json],
    ["Application/JSON; charset=UTF-8", `\ufeff${json}`],
    ["application/merge-patch+json", json],
    ["application/json", Buffer.from(json, "utf16le")],
    ['application/json; charset="iso-8859-1"', Buffer.from(json, "latin1")],
    ["application/yaml", Buffer.from(`\ufeff${yaml}`, "utf16le")],
    ["text/x-yaml", yaml],
    ["text/plain", yaml],
    ["application/x-www-form-urlencoded", json],
    [undefined, json],
    [undefined, yaml],
  ])("a body sent as %s means the same as a clean one (%#)", async (type, body) => {
    const { echo } = await startPlatform();
    expect((await echo(body, type)).body).toEqual({ body: { name: "Zoë" } });
  });

  test("awkward keys come back whole", async () => {
    const { echo } = await startPlatform();
    const body = '{"__proto__":{"a":1},"constructor":{"prototype":"\\u0000\\ud800"}}';
    expect((await echo(body, "application/json")).text).toBe(`{"body":${body}}`);
  });

  test.each(["application/xml", "multipart/form-data; boundary=x", "json"])("the type %s is 415", async (type) => {
    const { echo } = await startPlatform();
    expect(problem(await echo(json, type), 415, "unsupported_media_type").detail).toContain("application/json");
  });

  test("a route may fix the format whatever the type", async () => {
    const { send } = await startPlatform({}, (server) =>
      server.post("/json", { config: { access, bodyFormat: "json" } }, ({ body }) => body),
    );
    expect((await send("POST", "/json", json, { "content-type": "text/html" })).body).toEqual({ name: "Zoë" });
  });

  test("a syntax error has its line and column, and YAML flattened by curl -d says so", async () => {
    const { echo } = await startPlatform();
    expect(problem(await echo('{"a": 1,\n "b": 2,}'), 400, "invalid_request").detail).toMatch(
      /line 2, column 8.*comma/,
    );
    expect((await echo("type: llmprompt: hi", "application/x-www-form-urlencoded")).body.detail).toContain(
      "--data-binary",
    );
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["deflate", deflateRawSync],
    ["br", brotliCompressSync],
  ])("%s is taken up to the limit, measured after decompression", async (encoding, compress) => {
    const { echo } = await startPlatform({ limits: { request_bytes: 1000 } });
    const send = (bytes) => echo(bytes, "application/json", { "content-encoding": encoding });
    expect((await send(compress(json.padEnd(999)))).body).toEqual({ body: { name: "Zoë" } });
    expect(problem(await send(compress(json.padEnd(1000))), 413, "too_large").detail).toContain("limits.request_bytes");
    problem(await send(compress(json).subarray(0, 8)), 400, "invalid_request");
  });

  test("another encoding is 415", async () => {
    const { echo } = await startPlatform();
    problem(await echo(json, undefined, { "content-encoding": "zstd" }), 415, "unsupported_media_type");
  });
});

describe("limits", () => {
  test.each([{}, { "transfer-encoding": "chunked" }])(
    "request_bytes holds to the byte, with headers %o",
    async (headers) => {
      const { echo } = await startPlatform();
      const limit = 4 * 1024 * 1024;
      expect((await echo("1".padEnd(limit), "application/json", headers)).body).toEqual({ body: 1 });
      const refusal = problem(await echo("1".padEnd(limit + 1), "application/json", headers), 413, "too_large");
      expect(refusal.detail).toContain("4194304 bytes (limits.request_bytes)");
    },
  );

  test("a client that is still sending gets to read the refusal", async () => {
    const { url } = await startPlatform({ limits: { request_bytes: 1000 } });
    expect((await fetch(`${url}/echo`, { method: "POST", body: Buffer.alloc(20_000_000) })).status).toBe(413);
  });

  test.each(["application/json", "application/yaml"])("json_depth holds to the level in %s", async (type) => {
    const { echo } = await startPlatform();
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect((await echo(nested(128), type)).status).toBe(200);
    expect(problem(await echo(nested(129), type), 400, "invalid_request").detail).toContain(
      "128 deep (limits.json_depth)",
    );
  });

  test("a raw route gets any bytes, under its own limit", async () => {
    const { send } = await startPlatform({ limits: { request_bytes: 2, document_bytes: 4 } }, (server) =>
      server.put("/file", { bodyLimit: 4, config: { access, rawBody: true } }, ({ body }) => ({
        hex: body.toString("hex"),
      })),
    );
    const put = (bytes?, headers = { "content-type": "application/json" }) => send("PUT", "/file", bytes, headers);
    expect((await put(Buffer.from([0xff, 0xfe, 0, 1]))).body).toEqual({ hex: "fffe0001" });
    expect((await put(undefined, {})).body).toEqual({ hex: "" });
    expect(problem(await put(Buffer.alloc(5)), 413, "too_large").detail).toContain("limits.document_bytes");
  });
});

describe("validation", () => {
  function routes(server) {
    const schema = {
      querystring: z.object({ limit: z.coerce.number().max(10).default(5) }),
      headers: z.object({ "idempotency-key": z.string().max(3).optional() }),
      body: z.strictObject({ mode: z.enum(["blocking", "streaming"]).default("blocking") }),
    };
    server.post("/optional", { schema, config: { access } }, ({ body, query, headers }) => ({
      ...body,
      ...query,
      other: headers.other,
    }));
    server.post(
      "/required",
      { schema: { body: z.strictObject({ message: z.string() }) }, config: { access } },
      () => ({}),
    );
  }

  test.each([{}, { "content-type": "application/json" }])(
    "no body is taken where no field is required (%o)",
    async (headers) => {
      const { send } = await startPlatform({}, routes);
      const reply = await send("POST", "/optional", undefined, { ...headers, other: "kept" });
      expect(reply.body).toEqual({ mode: "blocking", limit: 5, other: "kept" });
      expect((await send("POST", "/echo", undefined, headers)).body).toEqual({});
      expect(problem(await send("POST", "/required", undefined, headers), 400, "invalid_request").detail).toBe(
        "The request has no body. /message is required: give a string.",
      );
    },
  );

  test("every fault is listed with its pointer", async () => {
    const { send } = await startPlatform({}, routes);
    expect(problem(await send("POST", "/required", '{"mesage": "hi"}'), 400, "invalid_request").errors).toEqual([
      { path: "/message", code: "missing_field", message: "/message is required: give a string." },
      { path: "/mesage", code: "unknown_field", message: '/mesage is not a known field. Did you mean "message"?' },
    ]);
  });

  test("a body that is a million faults gets its first", async () => {
    const { send } = await startPlatform({}, (server) =>
      server.post("/names", { schema: { body: z.array(z.string()) }, config: { access } }, () => ({})),
    );
    expect((await send("POST", "/names", "[1, 2]")).body.errors).toHaveLength(2);
    expect((await send("POST", "/names", JSON.stringify(Array(1_000_000).fill(1)))).body.errors).toHaveLength(1);
  });

  test("a fault outside the body says which part it is in", async () => {
    const { send } = await startPlatform({}, routes);
    expect((await send("POST", "/optional?limit=11")).body.detail).toBe(
      "In the request's query: /limit must be at most 10.",
    );
    expect((await send("POST", "/optional", undefined, { "Idempotency-Key": "long" })).body.detail).toContain(
      "headers",
    );
  });
});
