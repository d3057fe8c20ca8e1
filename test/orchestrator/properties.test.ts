import fc from "fast-check";
import { expect, test } from "vitest";
import { KeylessSink, presentable } from "../../src/chains/kinds/orchestrator/hide-keys.js";
import { ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { tries } from "../support/tries.js";
import { broken, echo, orchestrator, order } from "./plans.js";

const service = useService();

test("however a response is split, what streams is the response without its keys", () => {
  const pieces = fc.array(
    fc.constantFrom("data", "pipe", ":", "datapipe:", "DataPipe:", "d", "k-1", " ", ".", "…", "İ"),
    { size: "medium" },
  );
  const streamsAlike = fc.property(pieces, fc.integer({ min: 1, max: 12 }), (parts, length) => {
    const text = parts.join("");
    let streamed = "";
    const sink = new KeylessSink({ write: (piece) => (streamed += piece), retract: () => false });
    for (let at = 0; at < text.length; at += length) sink.write(text.slice(at, at + length));
    sink.end();
    expect(streamed).toBe(presentable(text));
    expect(streamed).not.toMatch(/datapipe:[\w-]/i);
  });
  fc.assert(streamsAlike, tries(3000));
});

const rarely = (usual, odd) => fc.oneof({ arbitrary: usual, weight: 14 }, odd);
const references = ["$a", "$b", "$c", "$a.ok", "$b.__proto__", "$", "datapipe:meta_1", "datapipe:echo-1"];
const value = rarely(
  fc.oneof(fc.constantFrom("pen", "ink", "\0\ud800"), fc.constant("pen"), fc.constantFrom(...references)),
  fc.jsonValue(),
);
const action = fc.record({
  id: rarely(fc.constantFrom("a", "b", "c", "__proto__"), fc.jsonValue()),
  tool: rarely(
    fc.constantFrom("echo", "echo", "order", "order", "broken", "ask"),
    fc.constantFrom("constructor", "", 7),
  ),
  inputs: rarely(fc.record({ input: value, item: value, customer: fc.constant("eve") }), fc.jsonValue()),
});
const plan = fc.record({
  actions: fc.array(rarely(action, fc.jsonValue()), { minLength: 1, maxLength: 5 }),
  done: rarely(fc.constantFrom(false, false, true), fc.jsonValue()),
});
const answer = rarely(
  plan.map((each) => JSON.stringify(each)),
  fc.oneof(fc.string(), fc.json()),
);

test("whatever a planner writes, the run ends within its limits, keeps its rules, and replays alike", async () => {
  const { api, model } = service;
  const tools = {
    echo,
    broken,
    ask: echo,
    order: order(api, { query: { for: "{{customer}}" }, with: { customer: "ann" } }),
  };
  const limits = { max_steps: 2, max_actions: 4, max_retries: 1, max_planner_execute_retries: 3 };
  const rules = { datapipe: ["echo"], return_direct: ["ask"], dependencies: { order: ["echo"] } };
  const name = await service.define(orchestrator(tools, { ...limits, ...rules }));
  const stops = new Set();
  let orders = 0;

  const endsWell = fc.asyncProperty(fc.array(answer, { minLength: 6, maxLength: 6 }), async (answers) => {
    model.reset();
    api.reset();
    model.always(({ body }) => (body.response_format ? answers[model.calls.length - 1] : "An answer."));
    const { id, outputs, usage } = ok(await service.run(name, { input: "?", meta: ["m"] }));
    expect(usage.model_calls).toBeLessThanOrEqual(2 * 3 + 1);
    expect(outputs.actions.length).toBeLessThanOrEqual(2 * 4);
    expect(new Set(api.requests.map(({ body }) => body)).size).toBe(api.requests.length);
    expect(api.requests.filter(({ query }) => query.for !== "ann")).toEqual([]);
    const ran = (await service.steps(id)).map(({ path }) => path);
    if (ran.includes("/order")) expect(ran.slice(0, ran.indexOf("/order"))).toContain("/echo");
    if (outputs.stop_reason === "return_direct") expect(ran.at(-1)).toBe("/ask");
    expect(ok(await service.send("POST", `/v1/runs/${id}/replay`, { offline: true })).outputs).toEqual(outputs);
    stops.add(outputs.stop_reason);
    orders += api.requests.length;
  });
  await fc.assert(endsWell, tries(80));
  // The plans reach every kind of end, and do place orders.
  expect([...stops]).toHaveLength(5);
  expect(orders).toBeGreaterThan(5);
});
