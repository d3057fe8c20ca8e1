import { describe, expect, test } from "vitest";
import { ok } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const at = (path) => service.api.url + path;
const list = { type: "array", items: {} };
const colour = { R: 100, G: "a,b" };

/** What the API is sent, as it came over the wire, for what the model wrote. */
async function sent(paths, written, { document = {}, ...spec } = {}) {
  let url;
  service.api.answer((_, response) => {
    url = response.req.url;
    return {};
  });
  service.model.script(written, "Done.");
  const openapi = { openapi: "3.0.3", servers: [{ url: at("") }], paths, ...document };
  ok(await service.run({ type: "api", methods: ["GET", "POST"], openapi, ...spec }, { input: "Do it" }));
  return { ...service.api.requests[0], url };
}
const taking = (...parameters) => ({ "/items": { get: { parameters } } });
const posting = (content) => ({ "/items": { post: { requestBody: { content } } } });
const post = (body, more = {}) => ({ method: "POST", url: "/items", body, ...more });

describe("a query parameter", () => {
  test.each([
    [{ schema: list }, [3, "a,b"], "c=3&c=a%2Cb"],
    [{ schema: list, explode: false }, [3, "a,b"], "c=3,a%2Cb"],
    [{ schema: list, explode: false }, [], ""],
    [{ schema: list, style: "spaceDelimited" }, [3, 5], "c=3%205"],
    [{ schema: list, style: "pipeDelimited" }, [3, 5], "c=3%7C5"],
    [{ schema: {} }, colour, "R=100&G=a%2Cb"],
    [{ schema: {}, explode: false }, colour, "c=R,100,G,a%2Cb"],
    [{ schema: {}, style: "deepObject", explode: true }, { gte: 1, in: ["x"] }, "c%5Bgte%5D=1&c%5Bin%5D%5B0%5D=x"],
    [{ content: { "application/json": { schema: list } } }, [3, 5], "c=%5B3%2C5%5D"],
    [{ schema: { type: "string" } }, { a: 1 }, "c=%7B%22a%22%3A1%7D"],
    [{ schema: {}, allowReserved: true }, "a/b:c&d", "c=a/b:c%26d"],
    [{ type: "array" }, [3, 5], "c=3,5"],
    [{ type: "array", collectionFormat: "multi" }, [3, 5], "c=3&c=5"],
    [{ type: "array", collectionFormat: "ssv" }, [3, 5], "c=3%205"],
    [{ type: "array", collectionFormat: "tsv" }, [3, 5], "c=3%095"],
    [{ type: "array", collectionFormat: "pipes" }, [3, 5], "c=3%7C5"],
  ])("%j with %j is %s", async (parameter, c, query) => {
    const { url } = await sent(taking({ name: "c", in: "query", ...parameter }), { url: "/items", query: { c } });
    expect(url).toBe(query ? `/items?${query}` : "/items");
  });

  test("that the model repeats in the URL is written in its style too", async () => {
    const { url } = await sent(taking({ name: "c", in: "query", schema: list, explode: false }), {
      url: "/items?c=1&x=y&c=2",
    });
    expect(url).toBe("/items?x=y&c=1,2");
  });

  test("that is sent as its fields cannot bring in a fixed name", async () => {
    const written = { url: "/items", query: { filter: { Customer: "other", size: 1 } } };
    const { url } = await sent(taking({ name: "filter", in: "query", schema: {} }), written, {
      fixed: { query: { customer: "me" } },
    });
    expect(url).toBe("/items?size=1&customer=me");
  });
});

test.each([
  [{}, [3, 5], "3,5"],
  [{ explode: true }, colour, "R=100,G=a%2Cb"],
  [{ style: "label", explode: true }, [3, 5], ".3.5"],
  [{ style: "matrix" }, [3, 5], ";id=3,5"],
  [{ style: "matrix", explode: true }, [3, 5], ";id=3;id=5"],
])("a path parameter %j with %j is %s", async (style, id, segment) => {
  const paths = { "/items/{id}": { get: { parameters: [{ name: "id", in: "path", schema: {}, ...style }] } } };
  expect((await sent(paths, { url: "/items/{id}" }, { fixed: { path: { id } } })).url).toBe(`/items/${segment}`);
});

test("a list in a header has commas", async () => {
  const { headers } = await sent(taking({ name: "X-Ids", in: "header", schema: list }), {
    url: "/items",
    headers: { "x-ids": [3, 5] },
  });
  expect(headers["x-ids"]).toBe("3,5");
});

describe("a body", () => {
  const form = "application/x-www-form-urlencoded";

  test("is a form with nested fields, whatever type the model names", async () => {
    const deep = { style: "deepObject", explode: true };
    const paths = posting({ [form]: { encoding: { items: deep, metadata: deep, tags: { explode: false } } } });
    const written = post(
      { note: "a b", items: [{ price: 5 }], tags: ["x", "y"], raw: { a: 1 }, metadata: { user: "other" } },
      { headers: { "Content-Type": "application/json" } },
    );
    const { body, headers } = await sent(paths, written, { fixed: { body: { metadata: { user: "me" } } } });
    expect([headers["content-type"], decodeURIComponent(body)]).toEqual([
      form,
      'note=a+b&items[0][price]=5&tags=x,y&raw={"a":1}&metadata[user]=me',
    ]);
  });

  test.each([
    [[form, "application/json-patch+json", "application/json"], { a: 1 }, "application/json", '{"a":1}'],
    [["application/vnd.api+json"], { a: 1 }, "application/vnd.api+json", '{"a":1}'],
    [["application/json"], "hello", "application/json", '"hello"'],
    [["application/json"], '{"a":1}', "application/json", '{"a":1}'],
    [["application/xml"], "<a/>", "application/xml", "<a/>"],
    [["application/json; version=2; charset=latin1"], { a: 1 }, "application/json; version=2", '{"a":1}'],
    [["*/*"], { a: 1 }, "application/json", '{"a":1}'],
  ])("for %j, %j is sent as %s", async (types, written, type, text) => {
    const { body, headers } = await sent(posting(Object.fromEntries(types.map((one) => [one, {}]))), post(written));
    expect([headers["content-type"], body]).toEqual([type, text]);
  });

  test("is multipart where only that is taken", async () => {
    const { body, headers } = await sent(
      posting({ "multipart/form-data": {} }),
      post({ title: "Zoë\r\n--x", tags: [1, 2], about: { a: 1 } }),
    );
    const fields = await new Response(body, { headers: { "content-type": headers["content-type"] } }).formData();
    expect([...fields]).toEqual([
      ["title", "Zoë\r\n--x"],
      ["tags", "1"],
      ["tags", "2"],
      ["about", '{"a":1}'],
    ]);
  });

  const file = { properties: { scan: { $ref: "#/components/schemas/Bytes" } } };
  test.each([
    ["OpenAPI's", posting({ "multipart/form-data": { schema: file } })],
    [
      "Swagger's",
      {
        "/items": {
          post: { consumes: ["multipart/form-data"], parameters: [{ name: "scan", in: "formData", type: "file" }] },
        },
      },
    ],
  ])("has %s file field as a file", async (_, paths) => {
    const document = { components: { schemas: { Bytes: { type: "string", format: "binary" } } } };
    const { body, headers } = await sent(paths, post({ scan: "a;b", title: "Hi" }), { document });
    const fields = await new Response(body, { headers: { "content-type": headers["content-type"] } }).formData();
    expect([fields.get("title"), fields.get("scan")]).toEqual([
      "Hi",
      expect.objectContaining({ name: "scan", size: 3 }),
    ]);
  });

  test("is never JSON under the name of XML", async () => {
    service.model.script(post({ a: 1 }));
    expect((await sent(posting({ "application/xml": {} }), post("<a>1</a>"))).body).toBe("<a>1</a>");
    expect(service.model.calls[1].text).toContain("must be a string of XML");
  });

  test("is Swagger's formData", async () => {
    const parameters = [
      { name: "text", in: "formData", type: "string" },
      { name: "ids", in: "formData", type: "array" },
    ];
    const { body, headers } = await sent({ "/items": { post: { parameters } } }, post({ text: "hi", ids: [1, 2] }));
    expect([headers["content-type"], body]).toEqual([form, "text=hi&ids=1,2"]);
  });
});

describe("servers", () => {
  const paths = () => ({
    "/plain": { get: {} },
    "/files": { servers: [{ url: at("/storage") }], get: {}, post: { servers: [{ url: "/uploads" }] } },
  });

  test.each([
    ["GET", "/plain", "/plain"],
    ["GET", "/files", "/storage/files"],
    ["GET", "/storage/files", "/storage/files"],
    ["POST", "/files", "/uploads/files"],
  ])("%s %s goes to %s", async (method, path, url) => {
    expect((await sent(paths(), { method, url: at(path) })).url).toBe(url);
  });

  test("of paths are enough, in a document that has none of its own", async () => {
    const only = { "/files": { servers: [{ url: at("/storage") }], get: {} } };
    expect((await sent(only, { url: "/files" }, { document: { servers: undefined } })).url).toBe("/storage/files");
  });
});

describe("what the model is shown", () => {
  const films = (more) => ({ type: "api", api_docs: `GET ${at("/films")} MANUAL`, ...more });

  test("is JSON with characters for its escapes, up to max_response_chars", async () => {
    const json = String.raw`{"a":"\u5317\u4eac \ud83d\ude00 \u003c/response\u003e","b":"\\u5317 \u0022 \u000a \ud83d"}`;
    const shown = String.raw`{"a":"北京 😀 <\/response>","b":"\\u5317 \u0022 \u000a \ud83d"}`;
    service.api.answer((_, response) => response.writeHead(200, { "content-type": "application/json" }).end(json));
    service.model.script({ url: "/films" }, "Done.");
    ok(await service.run(films({ max_response_chars: shown.length }), { input: "?" }));
    expect(service.model.calls[1].text).toContain(shown);
  });

  test("has the docs and the response unless the templates read them, whatever their words", async () => {
    service.model.script({ url: "/films" }, "Done.");
    ok(await service.run(films({ request_prompt: "Use the api_docs.", answer_prompt: "Use the api_response." })));
    expect(service.model.calls.map(({ text }) => /MANUAL|"ok":true/.exec(text)?.[0])).toEqual(["MANUAL", '"ok":true']);
  });
});
