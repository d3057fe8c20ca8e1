import fc from "fast-check";
import { expect, test } from "vitest";
import { yieldIfDue } from "../../src/base/bounded/time-slice.js";
import { fromPieces, toPieces } from "../../src/base/text/json-pieces.js";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const range = (count) => Array.from({ length: count }, (_, index) => index);
const items = range(1000);
/** A million comparisons: more than is done on the event loop, and within the bound on work. */
const heavy = "{{ size(items.filter(a, items.exists(b, b == a + 500))) }}";
const ballast = "x".repeat(1_000_000);
const heavyWithRoom = heavy.replace("{{", "{{ size(ballast) * 0 +");

test("lanes that compute take turns with timers, and owners with each other", async () => {
  const order = [];
  const lane = async (owner) => {
    const turn = yieldIfDue(owner);
    if (turn) await turn;
    for (const end = performance.now() + 11; performance.now() < end; );
    order.push(owner);
  };
  const timer = new Promise((fired) => setTimeout(() => fired(order.push("timer")), 1));
  await Promise.all([...range(6).map(() => lane("wide")), lane("narrow"), timer]);
  expect(order.slice(0, 4).sort()).toEqual(["narrow", "timer", "wide", "wide"]);
});

test.each([
  [
    "a wide map",
    {
      type: "map",
      over: "{{items}}",
      max_items: 1000,
      concurrency: 1000,
      chain: gives({ output: "{{ items.map(a, a * input).size() + items.slice(0, 60).map(a, sum(items)).size() }}" }),
    },
  ],
  ["one expression", gives({ output: heavyWithRoom })],
  [
    "a step of many expressions",
    gives(Object.fromEntries(range(900).map((n) => [`f${n}`, "{{ items.slice(0, 60).map(a, sum(items)).size() }}"]))),
  ],
])("a deadline ends %s", async (_, spec) => {
  problem(await service.run(spec, { items, ballast }, { budget: { timeout_ms: 5 } }), "timeout");
  problem(await service.run({ ...spec, timeout_ms: 5 }, { items, ballast }), "timeout");
});

test("a heavy expression gives its value wherever it stands, and the calls around it are made once", async () => {
  service.model.script(({ text }) => text);
  const post = { type: "http", method: "POST", url: service.api.url, body: { count: heavyWithRoom, id: "{{id}}" } };
  const steps = [post, { type: "llm", with: { count: heavyWithRoom }, prompt: `{{count}} ${heavyWithRoom} {{id}}` }];
  const body = JSON.stringify({ chain: { type: "pipeline", steps }, inputs: { items, ballast, id: 0 } });
  const reply = await service.send("POST", "/v1/runs", body.replace('"id":0', '"id":7300000000000000123'));
  expect(ok(reply).text).toBe("500 500 7300000000000000123");
  expect(service.api.requests.map((request) => request.body)).toEqual(['{"count":500,"id":7300000000000000123}']);
});

test("a map of heavy expressions leaves threads for others", async () => {
  const wide = {
    type: "map",
    over: "{{items}}",
    max_items: 1000,
    concurrency: 40,
    chain: gives({ output: heavyWithRoom }),
  };
  const id = await service.submit(wide, { items, ballast });
  const lanes = async (status) => (await service.steps(id)).slice(1).filter((step) => step.status === status).length;
  expect(ok(await service.run(gives({ output: heavyWithRoom }), { items, ballast })).text).toBe("500");
  ok(await service.send("POST", `/v1/runs/${id}/cancel`));
  expect(await lanes("succeeded")).toBeLessThan(30);
});

test("a heavy expression's failure names its place", async () => {
  const { detail } = problem(await service.run(gives({ output: heavy }), { items }), "expression_failed");
  expect(detail).toMatch(/at \/output\/output takes more than the \d+ steps/);
});

test("a large value is validated to its end", async () => {
  const spec = gives({ output: "{{ size(list) }}" }, { inputs: { list: { type: "array", uniqueItems: true } } });
  const list = range(150_000);
  expect(ok(await service.run(spec, { list })).text).toBe("150000");
  expect(problem(await service.run(spec, { list: [...list, 7] }), "invalid_input").detail).toMatch(/list/);
});

test("large YAML is read like small YAML, and so are its mistakes", async () => {
  const lines = range(10_000).map((index) => `    key${index}: value ${index}\n`);
  const yaml = `chain: {type: transform, output: {output: "{{data.key9999}}"}}\ninputs:\n  data:\n${lines.join("")}`;
  const send = (body) => service.send("POST", "/v1/runs", body, { headers: { "content-type": "application/yaml" } });
  expect(ok(await send(yaml)).text).toBe("value 9999");
  expect(problem(await send(yaml + lines[0]), "invalid_request").detail).toMatch(/line 10004.*"key0" is a duplicate/);
});

test("any value comes back whole from its pieces", async () => {
  const grown = fc
    .tuple(fc.jsonValue({ maxDepth: 2 }), fc.nat(3000))
    .map(([value, count]) => range(count).map(() => value));
  const keys = fc.constantFrom("__proto__", "a", "7", "0");
  const values = fc.array(fc.oneof(fc.jsonValue(), fc.dictionary(keys, grown)), { maxLength: 4 });
  const property = fc.asyncProperty(values, async (value) => {
    expect(JSON.stringify(await fromPieces(toPieces(value)))).toBe(JSON.stringify(value));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});
