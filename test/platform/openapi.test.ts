import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { z } from "zod";
import { healthRoutes } from "../../routes/platform/health.js";
import { pageQuerySchema, pageSchemaOf } from "../../schemas/page.js";
import { startPlatform } from "./start-platform.js";

const leaf = z.strictObject({ type: z.literal("leaf"), size: z.int().default(1) }).meta({ id: "Leaf" });
const branch = z
  .strictObject({
    type: z.literal("branch"),
    get children() {
      return z.array(tree);
    },
  })
  .meta({ id: "Branch" });
const tree = z.discriminatedUnion("type", [leaf, branch]).meta({ id: "Tree" });
const stored = z
  .object({
    tree: tree.describe("As stored"),
    cost: z.number(),
    at: z.iso.datetime(),
    data: z.record(z.string(), z.unknown()),
  })
  .meta({ id: "Stored" });
const event = z.object({ text: z.string() }).meta({ id: "Event" });
const params = z.object({ name: z.string().describe("Its name") });

function routes(server) {
  const add = (method, url, access, schema, more = {}) =>
    server[method](url, { schema, config: { access, ...more } }, () => ({}));
  healthRoutes(server, async () => {});
  add("get", "/trees", "read", {
    operationId: "listTrees",
    querystring: pageQuerySchema,
    response: { 200: pageSchemaOf(stored, "TreePage") },
  });
  add("put", "/trees/:name", "write", {
    operationId: "putTree",
    params,
    body: tree,
    requestMedia: { "application/yaml": tree },
    response: { 200: stored, 201: stored },
  });
  add("delete", "/trees/:name", "write", { operationId: "deleteTree", params, response: { 204: z.undefined() } });
  add("put", "/files/:name", "write", {
    operationId: "putFile",
    params,
    requestMedia: { "application/pdf": z.file() },
    response: { 200: stored },
  });
  add("post", "/grow", "run", {
    operationId: "grow",
    headers: z.object({ "idempotency-key": z.string().optional() }),
    body: z.strictObject({ fast: z.boolean().optional() }).meta({ id: "Growth" }),
    response: { 200: stored },
    responseMedia: { "text/event-stream": z.string() },
    components: [event],
  });
  add("post", "/foreign", "key", { operationId: "foreign", response: { 200: stored } }, { renderError: () => ({}) });
  add("get", "/hidden", "public", { operationId: "hidden", hide: true });
}

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const readDocument = async () =>
  (await (await startPlatform({ api_key: "k" }, routes)).send("GET", "/openapi.json")).body;

test("the document is valid OpenAPI 3.0, with the routes that have an operationId", async () => {
  const document = await readDocument();
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(() => validator.resolveRefs()).not.toThrow();
  expect(Object.keys(document.paths)).toEqual([
    "/healthz",
    "/readyz",
    "/trees",
    "/trees/{name}",
    "/files/{name}",
    "/grow",
    "/foreign",
  ]);
});

test("each named schema is one component, free of noise, and open where it is a response", async () => {
  const { schemas } = (await readDocument()).components;
  expect(Object.keys(schemas).join(" ")).toBe("Branch Event Fault Growth Health Leaf Problem Stored Tree TreePage");
  expect(schemas.Leaf).toEqual({
    type: "object",
    properties: { type: { type: "string", enum: ["leaf"] }, size: { type: "integer", default: 1 } },
    required: ["type"],
  });
  expect(schemas.Tree).toEqual({
    oneOf: [ref("Leaf"), ref("Branch")],
    discriminator: { propertyName: "type", mapping: { leaf: ref("Leaf").$ref, branch: ref("Branch").$ref } },
  });
  expect(schemas.Stored.properties.at).toEqual({ type: "string", format: "date-time" });
  expect(schemas.Stored.properties.tree).toEqual({ description: "As stored", allOf: [ref("Tree")] });
  expect(schemas.Stored).not.toHaveProperty("additionalProperties");
  expect(schemas.Growth.additionalProperties).toBe(false);
});

test("a route's access gives its security, namespace header and errors", async () => {
  const { paths } = await readDocument();
  expect(paths["/healthz"].get.security).toEqual([]);
  expect(paths["/healthz"].get).not.toHaveProperty("parameters");
  expect(paths["/grow"].post).toMatchObject({
    security: [{ bearer: [] }],
    "x-scope": "run",
    parameters: [
      { in: "header", name: "namespace", required: false },
      { in: "header", name: "idempotency-key", required: false },
    ],
    responses: { default: { content: { "application/problem+json": { schema: ref("Problem") } } } },
  });
  expect(Object.keys(paths["/foreign"].post.responses.default.content)).toEqual(["application/json"]);
});

test("bodies list their media types, and whether they are needed", async () => {
  const { paths } = await readDocument();
  const media = { schema: ref("Tree") };
  expect(paths["/trees/{name}"].put.requestBody).toEqual({
    required: true,
    content: { "application/json": media, "application/yaml": media },
  });
  expect(paths["/files/{name}"].put.requestBody.content).toEqual({
    "application/pdf": { schema: { type: "string", format: "binary" } },
  });
  expect(paths["/grow"].post.requestBody.required).toBe(false);
  expect(Object.keys(paths["/grow"].post.responses[200].content)).toEqual(["application/json", "text/event-stream"]);
  expect(paths["/trees/{name}"].delete.responses[204]).toEqual({ description: "No Content" });
});

test("the docs page needs no key, and the service itself serves all that it loads", async () => {
  const { send } = await startPlatform({ api_key: "k" });
  const assets = [...(await send("GET", "/docs")).text.matchAll(/(?:src|href)="(?!data:)([^"]+)"/g)];
  expect(assets).toHaveLength(3);
  for (const [, address] of assets) expect((await send("GET", `/${address}`)).status).toBe(200);
});
