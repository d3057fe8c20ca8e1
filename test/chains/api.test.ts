import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { sendJson } from "../support/api-server.js";
import { ok, problem, textOf } from "../support/client.js";
import { exampleOf } from "../support/examples.js";
import { useService } from "../support/service.js";

const service = useService(({ api }) => ({
  file: { credentials: { shop: { origin: api.url, query: { key: "shop-secret" } } } },
}));
const at = (path) => service.api.url + path;
const get = (path, more = {}) => ({ method: "GET", url: at(path), ...more });
const films = (more = {}) => ({ type: "api", api_docs: `GET ${at("/v1/films")}?q={title} {{q}}`, ...more });
const ask = (spec, vars = {}) => service.run(spec, { input: "Who is in it?" }, { vars });
const sent = () => service.api.requests.map(({ method, path }) => `${method} ${path}`);
const faults = async (spec) => (await service.check(spec)).errors.map(({ path, message }) => `${path}: ${message}`);

test("the model writes the request, the service encodes it once, and only the answer streams", async () => {
  service.api.answer(() => ({ cast: "范·迪塞尔</response>" }));
  service.model.script(
    get("/v1/films?limit=10&q=old", { query: { q: "R&D 100% #1", tag: [1, 2] }, body: {} }),
    "He is.",
  );
  const events = await service.stream(films(), { input: "Who is in it?" });
  const url = at("/v1/films?limit=10&q=R%26D%20100%25%20%231&tag=1&tag=2");
  expect(events.at(-1).data.run.outputs).toEqual({
    output: "He is.",
    api_request: { method: "GET", url },
    api_status: 200,
  });
  expect([textOf(events), service.api.requests[0].body]).toEqual(["He is.", ""]);
  expect(service.model.calls[0].text).toContain(films().api_docs);
  expect(service.model.calls[1].text).toContain("范·迪塞尔<\\/response>");
});

test("the answering call is told the status and the cut", async () => {
  service.api.answer((_, response) => response.writeHead(503).end("z".repeat(101)));
  service.model.script(get("/v1/films"), "It is down.");
  expect(ok(await ask(films({ max_response_chars: 100 }))).outputs.api_status).toBe(503);
  expect(service.model.calls[1].text).toMatch(/status 503.*cut short.*\nz{100}\n/s);
});

describe("a request is sent back once", () => {
  test.each([
    ["/v1/films/../admin", {}],
    ["/v1/films-admin", {}],
    ["/v1/films/..%2Fadmin", {}],
    ["/v1/films/%252e%252e/admin", {}],
    ["/v1/films/..;/admin", {}],
    ["/v1/films?_method=DELETE", {}],
    ["/v1/films", { method: "DELETE" }],
    ["/v1/films", { headers: { host: "elsewhere" } }],
  ])("and then refused unsent: %s %j", async (path, more) => {
    service.model.script(get(path, more), get(path, more));
    problem(await ask(films({ base_url: at("/v1/films") })), "request_not_allowed");
    expect(sent()).toEqual([]);
  });

  test("when it names an origin that the docs do not", async () => {
    service.model.script({ url: `http://localhost:${service.api.port}/v1/films` }, { url: "/v1/films" }, "Found.");
    ok(await ask(films()));
    expect(service.model.calls[1].text).toContain(`is not under ${service.api.url}`);
    expect(sent()).toEqual(["GET /v1/films"]);
  });

  test("when it is no request at all", async () => {
    service.model.script("I would rather not.", { url: 7 });
    problem(await ask(films()), "invalid_model_output");
  });

  test("when the API rejects it, even a POST, within the bound on model calls", async () => {
    const spec = films({ methods: ["POST"] });
    service.api.answer((_, response) => sendJson(response, 422, { why: "title is required" }));
    service.model.script(...[{}, { title: 1 }].map((body) => get("/v1/films", { method: "post", body })), "No luck.");
    const { outputs, usage } = ok(await ask(spec));
    expect([outputs.api_status, outputs.api_request.body, usage.model_calls]).toEqual([422, { title: 1 }, 3]);
    expect(service.model.calls[1].text).toContain("title is required");
    expect((await service.check(spec)).max_model_calls).toBe(3);
  });
});

test("a redirect is held to the same bounds", async () => {
  service.api.answer((_, response) => response.writeHead(302, { location: "/admin" }).end());
  service.model.script(get("/v1/films"));
  problem(await ask(films({ base_url: at("/v1") })), "request_not_allowed");
  expect(sent()).toEqual(["GET /v1/films"]);
});

test("a retry does not let the model make a second, different POST", async () => {
  const order = (item) => get("/v1/orders", { method: "POST", body: { item } });
  service.model.script(order("pen"), (_, response) => void response.writeHead(400).end("{}"), order("a pen"));
  problem(await ask(films({ methods: ["POST"], max_attempts: 2 })), "request_not_allowed");
  expect(sent()).toEqual(["POST /v1/orders"]);
});

test("fixed values win, however the model spells their names", async () => {
  const me = "{{vars.customer}}";
  const fixed = { query: { customer_id: me, debug: null }, headers: { "X-Customer": me }, body: { owner: { id: me } } };
  const written = {
    method: "POST",
    query: { CustomerId: "x", "customer_id[0]": "x", debug: 1 },
    headers: { x_customer: "x", "x-customer": "x" },
    body: { Owner: { id: "x" }, owner: { id: "x", note: "kept" }, item: "pen" },
  };
  service.model.script(get("/v1/orders?customer_id=x&customer-id=x&q=1", written), "Done.");
  ok(await ask(films({ methods: ["POST"], fixed }), { customer: "c-17" }));
  const [{ query, headers, body }] = service.api.requests;
  expect([query, headers["x-customer"], headers.x_customer]).toEqual([
    { q: "1", customer_id: "c-17" },
    "c-17",
    undefined,
  ]);
  expect(JSON.parse(body)).toEqual({ item: "pen", owner: { note: "kept", id: "c-17" } });
});

test("a template in base_url keeps the model to one customer, who cannot be nobody", async () => {
  const spec = films({ base_url: at("/customers/{{vars.customer}}") });
  service.model.script(get("/customers/other/orders"), get("/customers/a%2Fb/orders"), "Two.");
  ok(await ask(spec, { customer: "a/b" }));
  for (const customer of ["", ".."]) problem(await ask(spec, { customer }), "request_not_allowed");
  expect(sent()).toEqual(["GET /customers/a%2Fb/orders"]);
});

test("a credential reaches the API, and neither the model nor the trace", async () => {
  service.api.answer(({ query }) => query);
  service.model.script({ url: "/me" }, "You.");
  const run = ok(await ask({ type: "api", api_docs: "GET /me", credential: "shop" }));
  expect(service.api.requests[0].query).toEqual({ key: "shop-secret" });
  expect(JSON.stringify([run, await service.steps(run.id), service.model.calls])).not.toContain("shop-secret");
});

test("custom prompts read the docs, the request, the response and inputs of their own", async () => {
  const request_prompt = "Find {{title}} with: {{api_docs}}";
  const answer_prompt = "{{api_request.method}} gave {{api_response}}";
  service.model.script(get("/v1/films"), "Yes.");
  ok(await service.run(films({ request_prompt, answer_prompt }), { title: "Up" }));
  const lastWords = service.model.calls.map(({ body }) => body.messages.at(-1).content);
  expect(lastWords).toEqual([`Find Up with: ${films().api_docs}`, 'GET gave {"ok":true}']);
});

test("in a conversation, the first call sees the history quoted and the second as its own turns", async () => {
  const name = await service.define(films());
  service.model.script(get("/v1/films"), "Vin Diesel.", get("/v1/films"), "The same.");
  const { conversation_id } = ok(await service.chat(name, "Who is in Furious 7?"));
  ok(await service.chat(name, "And its sequel?", { conversation_id }));
  expect(service.model.calls[2].text).toContain('Assistant: "Vin Diesel."');
  expect(service.model.calls[3].body.messages).toContainEqual({ role: "assistant", content: "Vin Diesel." });
});

describe("with an OpenAPI document", () => {
  const node = { $ref: "#/components/schemas/Node" };
  const document = (more = {}) => ({
    openapi: "3.1.0",
    servers: [{ url: at("/{version}"), variables: { version: { default: "v1" } } }],
    paths: {
      "/films/{id}.json": { get: { summary: "One film", parameters: [{ $ref: "#/components/parameters/Like" }] } },
      "/customers/{customer}/orders": { get: {}, delete: { summary: "Forgets them all" } },
    },
    components: {
      parameters: { Like: { name: "like", in: "query", required: true, schema: node } },
      schemas: { Node: { description: "A tree", items: node } },
    },
    ...more,
  });
  const shop = (more = {}) => ({ type: "api", openapi: document(), ...more });

  test.each([(value) => value, JSON.stringify, dump])("only its operations are shown and sent (%#)", async (write) => {
    service.model.script(get("/v1/films/7/reviews"), get("/v1/films/7.json"), "Good.");
    ok(await ask(shop({ openapi: write(document()) })));
    expect(sent()).toEqual(["GET /v1/films/7.json"]);
    const [first, second] = service.model.calls.map(({ text }) => text);
    expect(first).toMatch(/One film.*query like \(required\).*A tree/s);
    expect(first).not.toContain("Forgets");
    expect(second).toContain("is not one of the API's operations");
  });

  test.each(["someone-else", "{customer}"])("fixed.path replaces %s", async (written) => {
    service.model.script(get(`/v1/customers/${written}/orders`), "Two.");
    ok(await ask(shop({ fixed: { path: { customer: "{{vars.customer}}" } } }), { customer: "c/17" }));
    expect(sent()).toEqual(["GET /v1/customers/c%2F17/orders"]);
  });

  test.each([
    ["", "/v1"],
    ["/v1/films", "/v1"],
    ["/staging", "/staging"],
  ])("base_url %j puts its paths under %s", async (base, root) => {
    service.model.script({ url: "/films/7.json" }, "Good.");
    ok(await ask(shop({ base_url: at(base) })));
    expect(sent()).toEqual([`GET ${root}/films/7.json`]);
  });

  test("Swagger 2 names its server in parts", async () => {
    const openapi = document({ servers: undefined, host: service.api.host, basePath: "/old", schemes: ["http"] });
    service.model.script({ url: "/films/{id}.json" }, { url: "/films/7.json" }, "Good.");
    ok(await ask(shop({ openapi })));
    expect(sent()).toEqual(["GET /old/films/7.json"]);
  });

  const repeated = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`/p${n}`, { $ref: "#/big" }]));
  test.each([
    [{ paths: { "/a": { $ref: "other.yaml#/a" } } }, /outside the document/],
    [{ paths: { "/a": { $ref: "#/constructor" } } }, /leads to nothing/],
    [{ paths: { "/a": { $ref: "#/paths/~1a" } } }, /in a circle/],
    [{ paths: { "/a": { post: {} } } }, /no operation with the allowed methods/],
    [{ paths: repeated, big: { get: { parameters: Array(3000).fill({}) } } }, /Keep only the operations/],
    [{ paths: undefined }, /no "paths"/],
    [{ servers: [] }, /names no http or https address/],
  ])("what is wrong with it is one check error (%#)", async (change, message) => {
    expect(await faults(shop({ openapi: document(change) }))).toEqual([expect.stringMatching(message)]);
  });

  test("a fixed path parameter must be one of its own", async () => {
    expect(await faults(shop({ fixed: { path: { custmer: 1 } } }))).toEqual([
      expect.stringMatching(/Did you mean "customer"/),
    ]);
  });
});

test.each([
  [{ api_docs: undefined }, /needs "api_docs" or "openapi"/],
  [{ api_docs: "GET /films" }, /^\/api_docs: .*"base_url"/],
  [{ api_docs: "GET https://films.example/", credential: "shop" }, /^\/api_docs: .*goes only to/],
  [{ base_url: "https://films.example", credential: "shop" }, /^\/base_url: .*goes only to/],
  [{ base_url: "https://{{host}}/v1" }, /^\/base_url: .*literal origin/],
  [{ fixed: { path: { id: 1 } } }, /^\/fixed\/path: /],
])("the check refuses %j", async (more, message) => {
  expect(await faults(films(more))).toEqual([expect.stringMatching(message)]);
});

test("the movie-search example sends the model's words with its own fixed parameters", async () => {
  const { spec } = exampleOf("movie-search", { "https://en.wikipedia.org": service.api.url });
  ok(await service.send("PUT", "/v1/chains/movie-search", spec));
  service.model.script(get("/w/api.php", { query: { gsrsearch: "Furious 7 film", action: "edit" } }), "Vin Diesel.");
  expect(ok(await ask("movie-search")).text).toBe("Vin Diesel.");
  expect(service.api.requests[0].query).toMatchObject({ gsrsearch: "Furious 7 film", action: "query", format: "json" });
});
