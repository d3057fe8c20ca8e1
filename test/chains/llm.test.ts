import { expect, test } from "vitest";
import { ok, problem, textOf } from "../support/client.js";
import { textReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(() => ({
  env: { CHAINYARD_MODEL: "cheap" },
  file: { models: { cheap: { id: "cheap-1", price: { input: 1, output: 2 } }, free: {} } },
}));
const { run, stream, check } = service;

test("sends the system text, the examples and the prompt, and adds nothing", async () => {
  service.model.script("drei");
  const examples = [
    { input: "one", output: "eins" },
    { role: "user", content: "{{two}}" },
    { role: "assistant", content: "zwei" },
  ];
  const spec = { type: "llm", system: "Translate into {{language}}", examples, temperature: 0, stop: "\n" };
  expect(ok(await run(spec, { input: "three", language: "German" })).outputs).toEqual({ output: "drei" });
  expect(service.model.calls[0].body).toEqual({
    model: "cheap-1",
    stream: true,
    stream_options: { include_usage: true },
    temperature: 0,
    stop: ["\n"],
    messages: [
      { role: "system", content: "Translate into German" },
      { role: "user", content: "one" },
      { role: "assistant", content: "eins" },
      { role: "user", content: "{{two}}" },
      { role: "assistant", content: "zwei" },
      { role: "user", content: "three" },
    ],
  });
});

test("a signature's inputs are written into the prompt, and its last field is the text", async () => {
  service.model.script('Sure:\n```json\n{"reasoning": "6 x 7", "answer": 42, "extra": 1}\n```');
  const result = ok(
    await run(
      { type: "llm", signature: "question, hint -> reasoning, answer: int" },
      { question: "Why?", hint: ["6", 7] },
    ),
  );
  expect([result.outputs, result.text]).toEqual([{ reasoning: "6 x 7", answer: 42 }, "42"]);
  const [call] = service.model.calls;
  expect(call.body.messages.at(-1).content).toBe('question: Why?\nhint: ["6",7]');
  expect(call.body.response_format.json_schema.schema.properties.answer).toEqual({ type: "integer" });
});

test("a signature's typed input is validated before any call", async () => {
  const { errors } = problem(
    await run({ type: "llm", signature: "ages: list[int] -> oldest: int" }, { ages: [1, "two"] }),
    "invalid_input",
  );
  expect(errors.map(({ path }) => path)).toEqual(["/inputs/ages/1"]);
});

test("declared inputs are written into the prompt where there is none", async () => {
  service.model.script("ok");
  ok(await run({ type: "llm", inputs: { city: {}, days: { default: 3 } } }, { city: "Oslo", other: "ignored" }));
  expect(service.model.calls[0].text).toBe("city: Oslo\ndays: 3");
});

test("several outputs with no main one are the text as one object, and a default fills a gap", async () => {
  service.model.script({ name: "Ada" });
  const outputs = { name: { type: "string" }, age: { type: "integer", default: 0 } };
  expect(ok(await run({ type: "llm", outputs }, { input: "x" })).text).toBe('{"name":"Ada","age":0}');
});

test("an invalid answer is sent back once with the reason", async () => {
  const spec = { type: "llm", outputs: { age: { type: "integer", minimum: 0 } } };
  service.model.script({ age: -4 }, { age: 4 }, "no idea", { years: 4 });
  expect(ok(await run(spec, { input: "x" })).usage.model_calls).toBe(2);
  expect(service.model.calls[1].body.messages.at(-1).content).toMatch(/"age" must be/);
  expect(problem(await run(spec, { input: "x" }), "invalid_model_output").detail).toContain('"age" is missing');
});

test("a structured answer that was cut is never repaired into a valid one", async () => {
  service.model.always(textReply('{"items": [{"items": []}, "b', "length"));
  const failure = problem(
    await run({ type: "llm", signature: "input -> items: list[str]" }, { input: "x" }),
    "invalid_model_output",
  );
  expect(failure.detail).toContain("token limit");
});

test("a structured answer reaches a stream whole, as its text", async () => {
  service.model.script({ reasoning: "because", answer: "yes" });
  const events = await stream({ type: "llm", signature: "input -> reasoning, answer" }, { input: "x" });
  expect(events.filter(({ event }) => event === "delta").map(({ data }) => data.text)).toEqual(["yes"]);
});

test("reasoning is no part of the answer, blocking or streaming", async () => {
  service.model.always("<think>Hmm, four?</think>\nFour.");
  expect(ok(await run({ type: "llm" }, { input: "x" })).text).toBe("Four.");
  expect(textOf(await stream({ type: "llm" }, { input: "x" }))).toBe("Four.");
});

test("a run says when the model did not finish", async () => {
  service.model.script(textReply("Once upon", "length"));
  expect(ok(await run({ type: "pipeline", steps: [{ type: "llm", name: "teller" }] }, { input: "x" }))).toMatchObject({
    text: "Once upon",
    finish_reason: "length",
    warnings: [{ code: "length", path: "/teller" }],
  });
});

test("usage adds up, with a cost where a model has a price", async () => {
  service.model.always("x");
  const twice = (model) => ({
    type: "pipeline",
    steps: [
      { type: "llm", model },
      { type: "llm", model },
    ],
  });
  expect(ok(await run(twice("cheap"), { input: "x" })).usage).toEqual({
    model_calls: 2,
    input_tokens: 20,
    output_tokens: 10,
    cost: 0.00004,
  });
  expect(ok(await run(twice("free"), { input: "x" })).usage).toEqual({
    model_calls: 2,
    input_tokens: 20,
    output_tokens: 10,
  });
});

test.each([
  [{ max_model_calls: 2 }, 2, "max_model_calls"],
  [{ max_tokens: 15 }, 1, "max_tokens"],
  [{ max_cost: 0.00003 }, 2, "max_cost"],
])("the budget %j ends a run, which no retry or fallback outlives", async (budget, calls, name) => {
  service.model.always("x");
  const step = { type: "llm", max_attempts: 3, fallback: { type: "transform", output: { output: "saved" } } };
  const failure = problem(
    await run({ type: "pipeline", steps: [step, step, step] }, { input: "x" }, { budget }),
    "budget_exceeded",
  );
  expect([service.model.calls.length, failure.path]).toEqual([calls, `/${calls}`]);
  expect(failure.detail).toContain(name);
});

test("a model that is not configured is a check error", async () => {
  expect((await check({ type: "llm", model: "cheep" })).errors).toEqual([
    {
      path: "/model",
      code: "unknown_model",
      message: '/model is "cheep", which is not configured. Did you mean "cheap"?',
    },
  ]);
});
