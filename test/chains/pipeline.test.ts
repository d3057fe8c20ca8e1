import { expect, test } from "vitest";
import { gives, ok, problem, textOf } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const { run, stream, steps, define } = service;
const pipeline = (...all) => ({ type: "pipeline", steps: all });

test("a step sees earlier outputs, the last main output, named steps and the pipeline's own inputs", async () => {
  const spec = pipeline(
    gives({ topic: "{{topic}}!", count: 2 }, { name: "first" }),
    gives({ output: "second" }),
    gives({ topic: "{{topic}}", input: "{{input}}", next: "{{steps.first.count + 1}}", given: "{{inputs.topic}}" }),
  );
  expect(ok(await run(spec, { topic: "tea" })).outputs).toEqual({
    topic: "tea!",
    input: "second",
    next: 3,
    given: "tea",
  });
});

test("a nested step reads the steps of every pipeline around it, and the inputs of the nearest", async () => {
  const inner = pipeline(
    gives({ output: "inner" }),
    gives({ outer: "{{steps.a.output}}", given: "{{inputs.input}}", all: "{{steps}}" }),
  );
  const { outputs } = ok(await run(pipeline(gives({ output: "A" }, { name: "a" }), gives({ output: "B" }), inner)));
  expect(outputs).toEqual({ outer: "A", given: "B", all: { a: { output: "A" } } });
});

test("only the last step streams, as the model writes it", async () => {
  service.model.script("the secret draft", "The final answer.");
  const events = await stream(pipeline({ type: "llm", name: "draft" }, { type: "llm" }), { input: "x" });
  expect(textOf(events)).toBe("The final answer.");
  expect(JSON.stringify(events)).not.toContain("secret");
  const others = events
    .filter(({ event }) => event !== "delta")
    .map(({ event, data }) => `${event} ${data.path ?? ""}`.trim());
  expect(others).toEqual([
    "run.started",
    "step.started /",
    "step.started /draft",
    "step.finished /draft",
    "step.started /1",
    "step.finished /1",
    "step.finished /",
    "run.finished",
  ]);
  expect(events.every(({ id, event, data }) => id && data.type === event)).toBe(true);
});

test("the trace has each step's place, inputs, outputs and calls", async () => {
  service.model.script("4");
  const { id } = ok(
    await run(pipeline({ type: "llm", name: "adder" }, gives({ n: "{{int(input)}}" })), { input: "2+2", unused: "x" }),
  );
  expect(await steps(id)).toMatchObject([
    { path: "/", pointer: "", type: "pipeline", status: "succeeded", outputs: { n: 4 }, calls: [] },
    {
      path: "/adder",
      pointer: "/steps/0",
      calls: [{ type: "model", request: { messages: [{ content: "2+2" }] }, reply: { text: "4" } }],
    },
    { path: "/1", pointer: "/steps/1", inputs: { input: "4" } },
  ]);
  expect((await steps(id))[0].inputs).toEqual({ input: "2+2" });
});

test("a failure names its step, and no later step runs", async () => {
  const failure = problem(
    await run(pipeline(gives({ output: "{{ 1 / n }}" }, { name: "divide" }), { type: "llm" }), { n: 0 }),
    "expression_failed",
  );
  expect(failure.path).toBe("/divide");
  expect(await service.get(`/v1/runs/${failure.run_id}`)).toMatchObject({
    status: "failed",
    error: { code: "expression_failed", path: "/divide" },
  });
});

test("`with` adds and overrides inputs, and may read a declared default", async () => {
  const spec = gives(
    { output: "{{greeting}} {{input}}" },
    { inputs: { input: {}, name: { default: "you" } }, with: { greeting: "Hi {{name}},", input: "<{{input}}>" } },
  );
  expect(ok(await run(spec, { input: "x", greeting: "ignored" })).text).toBe("Hi you, <x>");
});

test("declared outputs are all that is given, and are validated", async () => {
  const spec = gives({ n: "{{input}}", scratch: 1 }, { outputs: { n: { type: "integer" }, unit: { default: "kg" } } });
  expect(ok(await run(spec, { input: 3 })).outputs).toEqual({ n: 3, unit: "kg" });
  expect(problem(await run(spec, { input: "3" }), "invalid_output").detail).toMatch(/output "n" must be an integer/);
});

test("vars reach any depth, refs included, and nothing overrides them", async () => {
  const inner = await define(gives({ output: "{{vars.customer}} in {{run.user}}" }));
  const spec = pipeline(gives({ vars: { customer: "mallory" } }), { type: "ref", chain: inner });
  expect(ok(await run(spec, { vars: { customer: "eve" } }, { vars: { customer: "c-1" }, user: "u" })).text).toBe(
    "c-1 in u",
  );
  expect(problem(await run(spec), "missing_input").errors).toMatchObject([{ path: "/vars/customer" }]);
});

test("today() is the day on which the run started", async () => {
  const result = ok(await run(gives({ output: "{{today()}}" })));
  expect(result.text).toBe(result.created_at.slice(0, 10));
});

test("an input may have the name of something that every object has", async () => {
  const spec = gives({ output: "{{constructor}} {{ has(toString) }}" });
  expect(ok(await run(spec, { constructor: "Ferrari" })).text).toBe("Ferrari false");
  problem(await run(spec, {}), "missing_input");
});

test("steps that double their data end at the journal's limit", async () => {
  const twice = {
    type: "parallel",
    branches: { a: gives({ output: "{{input}}" }), b: gives({ output: "{{input}}" }) },
  };
  expect(problem(await run(pipeline(...Array(60).fill(twice)), { input: "x" }), "budget_exceeded").detail).toContain(
    "run_journal_bytes",
  );
});
