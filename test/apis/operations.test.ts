import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { sendJson } from "../support/api-server.js";
import { ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService(({ api }) => ({
  file: {
    credentials: { shop: { origin: api.url, query: { api_key: "shop-secret" } } },
    limits: { spec_bytes: 50_000, request_bytes: 100_000, openapi_bytes: 1_000_000 },
  },
}));
const ref = (path) => ({ $ref: `#/${path}` });
const id = { name: "id", in: "path", required: true, schema: { type: "integer" } };
const sent = () => service.api.requests.map(({ method, path }) => `${method} ${path}`);

function shop(fillers = 0) {
  const filler = (n) => [`/filler/${n}`, { get: { operationId: `filler${n}`, description: "x".repeat(200) } }];
  const query = (name, schema = {}) => ({ name, in: "query", schema });
  return {
    openapi: "3.0.3",
    servers: [{ url: `${service.api.url}/v1` }],
    paths: {
      ...Object.fromEntries(Array.from({ length: fillers }, (_, n) => filler(n))),
      "/orders": {
        get: {
          parameters: [
            query("customer"),
            { ...query("api_key"), required: true },
            { name: "theme", in: "cookie", schema: {} },
          ],
        },
        post: {
          operationId: "placeOrder",
          requestBody: { required: true, content: { "application/json": { schema: ref("components/schemas/Order") } } },
        },
      },
      "/orders/export": {
        get: { operationId: "exportOrders", parameters: [query("format", ref("components/schemas/Item"))] },
      },
      "/orders/{id}": {
        parameters: [{ ...id, schema: {} }],
        get: {
          operationId: "getOrder",
          summary: "One order",
          parameters: [ref("paths/~1orders~1export/get/parameters/0")],
          responses: { 200: ref("components/responses/Big") },
        },
        put: {
          operationId: "changeOrder",
          parameters: [id],
          requestBody: { content: { "application/json": { schema: { properties: { id: {} } } } } },
        },
      },
    },
    components: {
      responses: { Big: { description: "UNNEEDED" } },
      schemas: {
        Item: { type: "string", description: "What is bought" },
        Order: {
          allOf: [
            { properties: { item: ref("components/schemas/Item"), placed_at: { readOnly: true } }, required: ["item"] },
            { properties: { count: { type: "integer" }, customer: {} } },
          ],
        },
      },
    },
  };
}

describe("operations", () => {
  const spec = (openapi, operations = ["getOrder", "POST /orders"]) => ({ type: "api", openapi, operations });

  test.each([
    ["an object", (document) => JSON.stringify(spec(document)), "json"],
    ["JSON text", (document) => JSON.stringify(spec(JSON.stringify(document))), "json"],
    ["YAML text", (document) => JSON.stringify(spec(dump(document))), "json"],
    ["YAML", (document) => dump(spec(document)), "yaml"],
  ])("are all that is kept of a document past the other limits, given as %s", async (_, write, type) => {
    const headers = { "content-type": `application/${type}` };
    const stored = ok(await service.send("PUT", "/v1/chains/large", write(shop(1000)), { headers }));
    expect(JSON.stringify(stored.spec)).not.toMatch(/filler|UNNEEDED|changeOrder/);
    expect(ok(await service.send("PUT", "/v1/chains/large", stored.spec)).version).toBe(1);

    service.model.script({ url: "/orders/export" }, { method: "POST", url: "/orders", body: { item: "pen" } }, "Done.");
    ok(await service.run("large", { input: "A pen" }));
    expect(sent()).toEqual(["POST /v1/orders"]);
    expect(service.model.calls[0].text).toMatch(/One order.*query format.*What is bought/s);
  });

  test.each([
    [{ operations: ["getOrdre"] }, /\/operations\/0 .*Did you mean "getOrder"/],
    [{ operations: ["placeOrder"], methods: ["GET"] }, /is a POST, which "methods" does not allow/],
    [{ openapi: undefined, api_docs: "https://example.com" }, /picks from an OpenAPI document/],
  ])("are checked: %j", async (change, message) => {
    const { errors } = await service.check({ ...spec(shop(1000)), ...change });
    expect(errors.map((error) => error.message)).toEqual([expect.stringMatching(message)]);
  });

  test("are asked for where a document is too large to keep, and do not lift the limits of anything else", async () => {
    const refusal = async (body) => problem(await service.send("POST", "/v1/runs", body), "too_large").detail;
    expect(await refusal({ chain: { type: "api", openapi: shop(1000) } })).toContain('"operations"');
    expect(await refusal({ chain: spec(shop(3900)) })).toContain("limits.openapi_bytes");
    expect(await refusal({ chain: spec(shop()), inputs: { input: "x".repeat(100_000) } })).toContain(
      "limits.request_bytes",
    );
  });
});

describe("an orchestrator's apis", () => {
  const plan = (...actions) => ({
    thought: "",
    actions: actions.map(([tool, inputs], index) => ({ id: `a${index}`, tool, inputs })),
  });
  const fixed = { query: { customer: "{{vars.customer}}" }, headers: { "X-Session": "{{session}}" } };
  const run = (api = {}) =>
    service.run(
      { type: "orchestrator", apis: [{ openapi: shop(), credential: "shop", fixed, ...api }] },
      { input: "Order a pen", session: "session-of-ada" },
      { vars: { customer: "c-17" } },
    );

  test("make each operation a tool that calls no model, and whose result the next one can take", async () => {
    service.api.answer(({ headers }) => ({ id: 7, session: headers["x-session"] }));
    service.model.script(
      plan(["placeOrder", { item: "pen", count: "2" }], ["getOrder", { id: "$a0.id", customer: "other" }]),
      plan(),
      "Ordered.",
    );
    const { outputs, usage, had_effects } = ok(await run());
    const [placed, read] = service.api.requests;
    expect([placed.body, read.path, read.query, read.headers["x-session"]]).toEqual([
      '{"item":"pen","count":2}',
      "/v1/orders/7",
      { customer: "c-17", api_key: "shop-secret" },
      "session-of-ada",
    ]);
    expect([usage.model_calls, had_effects, outputs.actions[1].outputs.status]).toEqual([3, true, 200]);
    expect(service.model.calls[0].text).toMatch(
      /"get_orders": GET \/orders\n {2}optional input "theme".*input "item": string. What is bought.*"getOrder": One order/s,
    );
    expect(JSON.stringify(service.model.calls.map(({ body }) => body))).not.toMatch(/session-of-ada|api_key|placed_at/);
  });

  test("write each input in its place", async () => {
    service.model.script(
      plan(["changeOrder", { id: 7, body_id: 8 }]),
      plan(["get_orders", { theme: "a; b=c" }]),
      plan(["placeOrder", { body: { item: "pen" } }]),
      plan(),
      "Done.",
    );
    ok(await run());
    const [changed, listed, placed] = service.api.requests;
    expect([changed.path, changed.body, listed.headers.cookie, placed.body]).toEqual([
      "/v1/orders/7",
      '{"id":8}',
      "theme=a%3B%20b%3Dc",
      '{"item":"pen"}',
    ]);
  });

  test.each(["export", "..", "", "../export"])("do not let the id %j lead to another path", async (value) => {
    service.model.script(plan(["getOrder", { id: value }]), plan(), "No.");
    expect(ok(await run({ operations: ["getOrder"] })).outputs.actions[0].error.code).toBe("request_not_allowed");
    expect(sent()).toEqual([]);
  });

  test("tell the planner of a status that is a failure", async () => {
    service.api.answer((_, response) => sendJson(response, 404, { why: "no such order" }));
    service.model.script(plan(["getOrder", { id: 1 }]), plan(), "None.");
    ok(await run());
    expect(service.model.calls[1].text).toMatch(/status 404.*no such order/);
  });

  test("are checked with the other tools", async () => {
    const tools = { getOrder: { type: "llm" } };
    const apis = [{ openapi: shop(), fixed: { path: { di: 1 } } }];
    const { errors } = await service.check({ type: "orchestrator", tools, apis, return_direct: ["placeOrder"] });
    expect(errors.map(({ path, code }) => `${path} ${code}`)).toEqual([
      "/apis/0/fixed/path/di invalid_field",
      "/apis/0 duplicate_name",
    ]);
  });
});
