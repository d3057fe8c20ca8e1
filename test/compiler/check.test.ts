import { describe, expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService(() => ({
  file: { limits: { spec_depth: 6, spec_steps: 40, spec_bytes: 4000, run_model_calls: 50 } },
}));
const { check, run, define } = service;
const pipeline = (...steps) => ({ type: "pipeline", steps });
const places = async (spec) => (await check(spec)).errors.map(({ path, code }) => `${path} ${code}`);
const route = (choices) => ({ type: "choice", name: "route", picker: gives({ choice: "{{way}}" }), choices });
const sometimes = route({ a: gives({ discount: 5 }), b: gives({ output: "none" }) });

describe("problems", () => {
  test("of fields, expressions and flow come at once, each with its place", async () => {
    const spec = {
      type: "pipeline",
      inputs: { topic: { type: "strin" } },
      steps: [
        { type: "llm", prompt: "{{topik}}", temprature: 1 },
        { type: "lm", steps: [{ type: "map" }] },
        { type: "llm", prompt: "{{ 1 + }}" },
        "llm",
      ],
    };
    expect((await places(spec)).sort()).toEqual([
      "/inputs/topic/type invalid_schema",
      "/steps/0/prompt missing_input",
      "/steps/0/temprature unknown_field",
      "/steps/1/steps/0/chain missing_field",
      "/steps/1/steps/0/over missing_field",
      "/steps/1/type invalid_field",
      "/steps/2/prompt invalid_expression",
      "/steps/3 invalid_field",
    ]);
  });

  test("say what was wrong, where, and what to do", async () => {
    const { errors } = await check({
      ...pipeline(gives({ a: 1 }), { type: "llm", prompt: "{{topik}}" }),
      inputs: { topic: {} },
    });
    expect(errors[0].message).toBe('/steps/1/prompt reads "topik", which nothing provides. Did you mean "topic"?');
  });

  test("suggest an earlier step's output too", async () => {
    const { errors } = await check({ ...pipeline(gives({ summary: 1 }), gives({ a: "{{sumary}}" })), inputs: {} });
    expect(errors[0].message).toContain('Did you mean "summary"?');
  });

  test("a step with a fault is not blamed on those that read from it", async () => {
    const spec = {
      ...pipeline({ type: "llm", name: "a", signature: "-> x: integer" }, gives({ y: "{{x}} {{steps.a.x}}" })),
      inputs: {},
    };
    expect(await places(spec)).toEqual(["/steps/0/signature invalid_field"]);
  });

  test.each([
    [pipeline(gives({}, { name: "a" }), gives({}, { name: "a" })), "/steps/1/name duplicate_name"],
    [pipeline(gives({ x: "{{steps.b.y}}" }), gives({ y: 1 }, { name: "b" })), "/steps/0/output/x missing_input"],
    [pipeline(gives({ y: 1 }, { name: "b" }), gives({ x: "{{steps.b.z}}" })), "/steps/1/output/x missing_input"],
    [gives({ x: "{{error.code}}" }), "/output/x missing_input"],
    [gives({ x: "{{run.secret}}" }), "/output/x missing_input"],
    [gives({}, { inputs: { vars: {} } }), "/inputs/vars reserved_name"],
    [gives({}, { with: { run: 1 } }), "/with/run reserved_name"],
    [gives({ x: "{{a}}" }, { inputs: { b: {} }, with: { a: "{{c}}" } }), "/with/a missing_input"],
    [gives({ x: 1 }, { outputs: { y: {} } }), "/outputs/y invalid_output"],
    [JSON.parse('{"type": "transform", "output": {"__proto__": 1}}'), "/output/__proto__ reserved_name"],
    [{ type: "ref", chain: "nobody" }, "/chain unknown_ref"],
    [{ type: "map", over: "items", chain: gives({}) }, "/over invalid_field"],
    [{ type: "llm", memory: { scope: "own" } }, "/memory missing_field"],
    [{ type: "map", over: [1], chain: { type: "llm", name: "a", memory: { scope: "own" } } }, "/chain invalid_field"],
    [
      pipeline(pipeline({ type: "llm", name: "a", memory: { scope: "own" } }), {
        type: "llm",
        name: "a",
        memory: { scope: "own" },
      }),
      "/steps/1 duplicate_name",
    ],
    [{}, "/type missing_field"],
  ])("%j has the problem %s", async (spec, place) => expect(await places(spec)).toEqual([place]));

  test("stop a spec from being stored or run", async () => {
    expect(
      problem(await service.send("PUT", "/v1/chains/bad", { type: "llm", promt: "x" }), "invalid_chain").errors,
    ).toHaveLength(1);
    problem(await run({ type: "llm", promt: "x" }), "invalid_chain");
    problem(await service.send("GET", "/v1/chains/bad"), "not_found");
  });

  test("a type that can never fit is a warning", async () => {
    const { valid, warnings } = await check(
      pipeline({ type: "llm" }, gives({}, { inputs: { input: { type: "integer" } } })),
    );
    expect([valid, warnings]).toMatchObject([true, [{ path: "/steps/1/inputs/input", code: "invalid_input" }]]);
  });
});

describe("a name that only some paths give", () => {
  test("is an error to read, by itself or through steps", async () => {
    expect(await places(pipeline(sometimes, gives({ a: "{{discount}}", b: "{{steps.route.discount}}" })))).toEqual([
      "/steps/1/output/b missing_input",
      "/steps/1/output/a missing_input",
    ]);
  });

  test.each([
    ["a test", pipeline(sometimes, gives({ output: "{{ has(discount) ? discount : 0 }}" }))],
    [
      "a test through steps",
      pipeline(sometimes, gives({ output: "{{ has(steps.route.discount) ? steps.route.discount : 0 }}" })),
    ],
    ["a default", pipeline(sometimes, gives({ output: "{{discount}}" }, { inputs: { discount: { default: 0 } } }))],
    ["an earlier step", pipeline(gives({ discount: 0 }), pipeline(sometimes, gives({ output: "{{discount}}" })))],
  ])("may be read with %s, and is still no input", async (_, spec) => {
    expect(Object.keys((await check(spec)).input_schema.properties)).toEqual(["way"]);
    const texts = [ok(await run(spec, { way: "a" })).text, ok(await run(spec, { way: "b", discount: 99 })).text];
    expect(texts).toEqual(["5", "0"]);
  });

  test("does not count a path that ends in fail, but does count a fallback", async () => {
    const reader = gives({ output: "{{discount}}" });
    expect(await places(pipeline(route({ a: gives({ discount: 5 }), b: { type: "fail" } }), reader))).toEqual([]);
    expect(await places(pipeline(gives({ discount: 5 }, { fallback: gives({ other: 1 }) }), reader))).toEqual([
      "/steps/1/output/output missing_input",
    ]);
  });
});

describe("what is derived", () => {
  test("inputs are required where every path needs them, with the types that steps declare", async () => {
    const spec = route({
      a: gives({ output: "{{both}} {{n}}" }, { inputs: { both: {}, n: { type: "integer" } } }),
      b: gives({ output: "{{both}}" }, { fallback: gives({ output: "{{excuse}}" }) }),
    });
    expect((await check(spec)).input_schema).toEqual({
      type: "object",
      properties: { way: {}, both: {}, n: { type: "integer" }, excuse: {} },
      required: ["way", "both"],
    });
    const { errors } = problem(await run(spec, { wey: "a", n: "x" }), "missing_input");
    expect(errors.map(({ path, code }) => `${path} ${code}`)).toEqual([
      "/inputs/way missing_input",
      "/inputs/both missing_input",
      "/inputs/n invalid_input",
    ]);
    expect(errors[0].message).toContain('"wey"');
  });

  test("a choice's outputs are one object, with its label as an enum", async () => {
    expect((await check(route({ a: gives({ x: 1, y: "s" }), b: gives({ x: 2.5 }) }))).output_schema).toEqual({
      type: "object",
      properties: { choice: { type: "string", enum: ["a", "b"] }, x: { type: "number" }, y: { type: "string" } },
      required: ["choice", "x"],
    });
  });

  test("types flow from step to step", async () => {
    const read = { type: "llm", name: "read", signature: "input -> tags: list[str], count: int" };
    const { output_schema } = await check(
      pipeline(read, { type: "map", over: "{{tags}}", chain: gives({ tag: "{{input}}", n: "{{steps.read.count}}" }) }),
    );
    expect(output_schema.properties.output.items.properties).toEqual({
      tag: { type: "string" },
      n: { type: "integer" },
    });
  });

  test.each([
    [{ type: "llm" }, 1],
    [{ type: "llm", signature: "a -> b" }, 2],
    [{ type: "llm", max_attempts: 3, fallback: { type: "llm" } }, 4],
    [{ type: "choice", choices: { a: { type: "llm" }, b: pipeline({ type: "llm" }, { type: "llm" }) } }, 4],
    [
      { type: "map", over: "{{xs}}", max_items: 7, chain: { type: "loop", until: "{{true}}", chain: { type: "llm" } } },
      21,
    ],
    [
      { type: "parallel", branches: { a: { type: "llm" }, b: { type: "map", over: [1, 2], chain: { type: "llm" } } } },
      3,
    ],
  ])("%j makes at most %i model calls", async (spec, calls) => expect((await check(spec)).max_model_calls).toBe(calls));

  test("a bound above a run's limit is a warning, and the limit ends the run", async () => {
    service.model.always("x");
    const spec = { type: "map", over: "{{xs}}", concurrency: 1, chain: { type: "llm" } };
    expect((await check(spec)).warnings).toMatchObject([{ code: "budget_exceeded" }]);
    ok(await run(spec, { xs: Array(50).fill("x") }));
    expect(problem(await run(spec, { xs: Array(51).fill("x") }), "budget_exceeded").detail).toContain(
      "limits.run_model_calls",
    );
  });
});

describe("limits on a spec", () => {
  const nested = (depth) => (depth === 1 ? gives({}) : pipeline(nested(depth - 1)));
  const wide = (steps) => pipeline(...Array(steps - 1).fill(gives({})));
  const refusal = async (spec) => (await check(spec)).errors.map(({ message }) => /limits\.\w+/.exec(message)[0]);

  test("depth and steps hold at the limit, and not past it", async () => {
    expect([await refusal(nested(6)), await refusal(nested(7))]).toEqual([[], ["limits.spec_depth"]]);
    expect([await refusal(wide(40)), await refusal(wide(45))]).toEqual([[], ["limits.spec_steps"]]);
    expect(await refusal(wide(41))).toEqual(["limits.spec_steps"]);
  });

  test("refs are counted in", async () => {
    const [deep, broad] = [await define(nested(5)), await define(wide(20))];
    const ref = (chain) => ({ type: "ref", chain });
    expect([await refusal(ref(deep)), await refusal(pipeline(ref(deep)))]).toEqual([[], ["limits.spec_depth"]]);
    expect([await refusal(pipeline(ref(broad))), await refusal(pipeline(ref(broad), ref(broad)))]).toEqual([
      [],
      ["limits.spec_steps"],
    ]);
  });

  test("its size holds at the limit, and not past it", async () => {
    const ofSize = (bytes) => gives({ a: "x".repeat(bytes - JSON.stringify(gives({ a: "" })).length) });
    expect((await check(ofSize(4000))).valid).toBe(true);
    expect(problem(await service.send("POST", "/v1/check", ofSize(4001)), "too_large").detail).toContain(
      "limits.spec_bytes",
    );
  });
});

describe("slips", () => {
  const typed = { type: "llm", signature: "message -> label, amount: float" };
  const reads = (prompt) => ({ type: "llm", prompt });
  const warnings = async (spec) =>
    (await check(spec)).warnings
      .map(({ path, code }) => `${path} ${code}`)
      .filter((text) => !text.endsWith("budget_exceeded"));

  test.each([{ temprature: 1 }, { temperature: "hot" }, { colour: 1 }])(
    "%j does not hide a later mistyped name",
    async (fault) => {
      const found = await places({ ...pipeline({ ...typed, ...fault }, reads("{{amuont}}")), inputs: { message: {} } });
      expect(found.slice(1)).toEqual(["/steps/1/prompt missing_input"]);
    },
  );

  test("a misspelt signature is not blamed on those that read its fields", async () => {
    const spec = { ...pipeline({ type: "llm", signatur: "-> amount" }, reads("{{amount}}")), inputs: {} };
    expect(await places(spec)).toEqual(["/steps/0/signatur unknown_field"]);
  });

  test.each([
    ["{{amuont}}", "amount"],
    ["{{labels}}", "label"],
    ["{{mesage}}", "message"],
    ["{{inptu}}", "input"],
    ["{{order_id}} {{orderId}}", "order_id"],
  ])("the inferred input in %s is probably %s", async (prompt, meant) => {
    expect((await check(pipeline(typed, reads(prompt)))).warnings).toEqual([
      { path: "/steps/1/prompt", code: "suspect_input", message: expect.stringContaining(`Did you mean "${meant}"?`) },
    ]);
  });

  test("names that only look alike, and declared ones, are left alone", async () => {
    expect(
      await warnings(reads("{{text1}} {{text2}} {{date}} {{rate}} {{option_a}} {{option_b}} {{a}} {{b}}")),
    ).toEqual([]);
    expect(await warnings({ ...reads("{{item}} {{items}}"), inputs: { item: {}, items: {} } })).toEqual([]);
  });

  test.each([
    [{ type: "map", over: [1], chain: typed }, ["/chain"]],
    [{ type: "map", over: [1], chain: pipeline(typed) }, ["/chain"]],
    [{ type: "parallel", branches: { a: typed, b: { type: "llm", outputs: { x: {}, y: {} } } } }, ["/branches/a"]],
    [{ type: "choice", tools: { a: { type: "llm", outputs: { output: {}, y: {} } } } }, ["/tools/a"]],
    [pipeline(typed, { type: "llm" }), ["/steps/0"]],
    [pipeline(typed, reads("{{label}} {{input}}")), []],
    [{ type: "map", over: [1], chain: { type: "http", url: "https://example.com/" } }, []],
  ])("a typed step whose other fields are lost is a warning (%#)", async (spec, paths) => {
    expect(await warnings(spec)).toEqual(paths.map((path) => `${path} dropped_outputs`));
  });
});
