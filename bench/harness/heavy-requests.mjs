// Requests that are within the default limits, and as costly as those allow. Each is `[method, path, body, type]`.
import { listOf, orders, seeded } from "./text.mjs";

const transform = (output, more) => ({ type: "transform", output: { output }, ...more });
const run = (chain, inputs, more) => ["POST", "/v1/runs", { chain, inputs, ...more }];
const check = (spec, type) => ["POST", "/v1/check", spec, type];
const llm = (index) => ({ type: "llm", prompt: `Step ${index}: {{input}}` });
const fields = (count, value) => Object.fromEntries(listOf(count, (index) => [`f${index}`, value(index)]));

const spent = "{{ sum(vars.orders.filter(o, o.customer == input).map(o, o.total)) }}";
const joined = "{{ size(orders.filter(a, orders.exists(b, b.id == a.id + 1000000))) }}";
const integer = { type: "integer", minimum: 0 };
const order = { type: "object", properties: { id: integer, customer: integer, total: integer } };
const listed = (items, more) => ({ inputs: { orders: { type: "array", items, ...more } } });
const size = "{{ size(orders) }}";

export const heavyRequests = {
  "a map of 900 heavy lanes": () =>
    run(
      { type: "map", over: "{{customers}}", max_items: 1000, concurrency: 1000, chain: transform(spent) },
      { customers: listOf(900, Number) },
      { vars: { orders: orders(20_000) } },
    ),
  "one expression at the bound on work": () => run(transform(joined), { orders: orders(70_000) }),
  "one expression that builds objects": () =>
    run(transform("{{ size(orders.map(a, orders.map(b, {'a': a.id, 'b': string(b.id)}))) }}"), {
      orders: orders(70_000),
    }),
  "a step of 200 heavy expressions": () =>
    run({ type: "transform", output: fields(200, () => spent) }, { input: 1 }, { vars: { orders: orders(70_000) } }),
  "validating 4 MiB": () => run(transform(size, listed(order, { uniqueItems: true })), { orders: orders(90_000) }),
  "validating at the bound on work": () =>
    run(transform(size, listed({ anyOf: listOf(200, (id) => ({ properties: { total: { const: 199 - id } } })) })), {
      orders: orders(90_000),
    }),
  "a slow pattern": () => {
    const random = seeded(1);
    const input = listOf(500_000, () => (random() < 0.5 ? "a" : "b")).join("");
    return run(transform("{{ input.matches('a[ab]{200}[^ab]') }}"), { input });
  },
  "4 MiB of JSON records, echoed": () => run(transform("{{orders}}"), { orders: orders(90_000) }),
  "4 MiB of empty JSON objects": () => run(transform(size), { orders: listOf(1_300_000, () => ({})) }),
  "4 MiB of JSON keys": () => run(transform(size), { orders: fields(300_000, () => 0) }),
  "100,000 lines of YAML": () => [
    "POST",
    "/v1/runs",
    `chain: {type: transform, output: {output: "${size}"}}\ninputs:\n  orders:\n${listOf(99_000, (index) => `    key${index}: the value of ${index}\n`).join("")}`,
    "application/yaml",
  ],
  "a spec of 10,000 steps": () => check({ type: "pipeline", steps: listOf(9999, llm) }),
  "a spec of 1 MiB of expressions": () =>
    check({ type: "transform", output: fields(11_000, (index) => spent.replace("input", index)) }),
  "a template of 1 MiB": () => check({ type: "llm", prompt: listOf(70_000, (index) => `{{a+${index}}}`).join(" ") }),
  "a run of 10,000 steps": () =>
    run({ type: "pipeline", steps: listOf(9999, (index) => transform(`{{ ${index} }}`)) }, {}),
};
