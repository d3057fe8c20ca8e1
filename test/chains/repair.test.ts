import { describe, expect, test } from "vitest";
import { act, orchestrator, plan } from "../orchestrator/plans.js";
import { gives, ok, problem } from "../support/client.js";
import { textReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const typed = (schema) => service.run({ type: "llm", outputs: { it: schema } }, { input: "x" });
const sentBack = () => service.model.calls[1].body.messages.at(-1).content;
const item = { type: "object", properties: { n: { type: "integer" }, note: { type: "string" } }, required: ["n"] };

describe("a typed answer", () => {
  test.each([
    [{ type: "integer" }, '" 42"', 42],
    [{ type: "number" }, '"-1.5"', -1.5],
    [{ type: "boolean" }, '"True"', true],
    [{ enum: ["urgent", "calm"] }, '"URGENT"', "urgent"],
    [{ enum: [1, 2] }, '"2"', 2],
    [{ type: "string" }, '"one\ntwo"', "one\ntwo"],
    [{ type: "string" }, String.raw`"it\'s True, C:\\'"`, "it's True, C:\\'"],
    [{ type: "array" }, '[True, False, None, "None"]', [true, false, null, "None"]],
    [{ type: "integer", default: 1 }, "null", 1],
    [{ type: ["integer", "null"], default: 1 }, "null", null],
    [{ type: ["string", "integer"] }, '"42"', "42"],
    [{ anyOf: [{ type: "integer" }, { type: "null" }] }, '"42"', 42],
    [{ type: "array", items: item }, '[{"n": "1", "note": null,},]', [{ n: 1 }]],
  ])("of the schema %j takes %s at once", async (schema, written, value) => {
    service.model.script(`{"it": ${written}}`);
    expect(ok(await typed(schema)).outputs.it).toEqual(value);
  });

  test("keeps the digits of a quoted integer", async () => {
    service.model.script('{"it": "7300000000000000123"}');
    expect(ok(await typed({ type: "integer" })).text).toBe("7300000000000000123");
  });

  test.each([
    [{ type: "integer" }, '{"it": "1,000"}', /must be an integer/],
    [{ type: "integer" }, '{"it": "1.5"}', /must be an integer/],
    [{ type: "integer" }, '{"it": "007"}', /must be an integer/],
    [{ type: "integer" }, '{"it": null}', /must be an integer/],
    [{ enum: ["Us", "US"] }, '{"it": "us"}', /must be one of/],
    [{ type: "string" }, '{"it": "a" "b"}', /not valid at "\\"b\\"}"/],
    [{ type: "string" }, "{'it': 'a'}", /double quotes/],
    [{ type: "array" }, '{"it": [1, 2 /* and so on */]}', /no comments/],
    [{ type: "array" }, '{"it": [1, 2,', /never closed/],
  ])("of the schema %j that is %s goes back with its fault, and then fails", async (schema, written, fault) => {
    service.model.script(written, written);
    problem(await typed(schema), "invalid_model_output");
    expect(sentBack()).toMatch(fault);
  });

  test("that was cut is not completed, and a shorter one is asked for", async () => {
    service.model.script(textReply('{"it": "lo', "length"), { it: "short" });
    expect(ok(await typed({ type: "string" })).outputs.it).toBe("short");
    expect(sentBack()).toMatch(/token limit.*shorter/s);
  });
});

test("a plan's slips are mended too", async () => {
  const inputs = { n: { type: "integer" }, by: { type: "integer", default: 2 } };
  const written = JSON.stringify({ ...plan(act("a", "Times", { n: "21", by: null })), done: "true" });
  service.model.script(written.replace(/}$/, ",}"), "42.");
  const { outputs } = ok(
    await service.run(orchestrator({ times: gives({ output: "{{ n * by }}" }, { inputs }) }), { input: "?" }),
  );
  expect(outputs.actions).toMatchObject([{ tool: "times", inputs: { n: 21, by: 2 } }]);
});

test("so are an API request's", async () => {
  const { url, requests } = service.api;
  service.model.script(
    `{"method": "post", "url": "${url}/notes", "query": {"tag": null}, "body": {"text": "a\nb",},}`,
    "Done.",
  );
  ok(await service.run({ type: "api", methods: ["POST"], api_docs: `POST ${url}/notes` }, { input: "x" }));
  expect(requests.map(({ query, body }) => [query, body])).toEqual([[{}, '{"text":"a\\nb"}']]);
});

test("an API request's values are read by its OpenAPI document", async () => {
  const { url, requests } = service.api;
  const parameters = [{ name: "sort", in: "query", schema: { enum: ["newest"] } }];
  const requestBody = { content: { "application/json": { schema: { $ref: "#/components/schemas/Item" } } } };
  const paths = { "/items": { post: { parameters, requestBody, responses: {} } } };
  const openapi = { openapi: "3.0.3", servers: [{ url }], paths, components: { schemas: { Item: item } } };
  service.model.script(
    { method: "POST", url: "/items", query: { sort: "Newest" }, body: { n: "2", note: null } },
    "Done.",
  );
  ok(await service.run({ type: "api", methods: ["POST"], openapi }, { input: "x" }));
  expect(requests.map(({ query, body }) => [query, body])).toEqual([[{ sort: "newest" }, '{"n":2}']]);
});

test("an answer that spent its tokens on reasoning is tried again, and its tokens count", async () => {
  service.model.script(textReply("", "length"), "Hi");
  const run = ok(await service.run({ type: "llm", max_attempts: 2 }, { input: "x" }));
  expect([run.text, run.finish_reason, run.usage.output_tokens]).toEqual(["Hi", undefined, 10]);
});

test("so is an orchestrator's response", async () => {
  service.model.script(plan(), textReply("", "length"), "Hi");
  expect(ok(await service.run(orchestrator({ one: gives({ output: 1 }) }), { input: "?" })).text).toBe("Hi");
});

test("a cost budget that cannot count a model's calls says so once", async () => {
  service.model.always("Hi");
  const spec = { type: "pipeline", steps: [{ type: "llm" }, { type: "llm" }] };
  const { warnings } = ok(await service.run(spec, { input: "x" }, { budget: { max_cost: 1 } }));
  expect(warnings).toMatchObject([{ code: "unpriced_model", message: expect.stringContaining("price") }]);
});
