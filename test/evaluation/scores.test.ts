import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { batchesOf, numbered, question, rightAnswer } from "./batching.js";

const toolServer = [process.execPath, fileURLToPath(new URL("../mcp/tool-server.mjs", import.meta.url)), "stdio"];
const service = useService(() => ({
  file: { commands: { cat: { argv: ["cat"] } }, mcp_servers: { tools: { argv: toolServer } } },
}));
const batches = batchesOf(service);
const echo = gives({ output: "{{input}}" });
const scoresIn = async (id, name = "match") => (await batches.results(id)).map(({ scores }) => scores[name]?.score);

describe("match", () => {
  test("reads a cell as the value that it is compared with, where no schema gives it a type", async () => {
    const pairs = [
      [1.5, "1.50"],
      [1200.5, "1,200.50"],
      [true, "yes"],
      [["a", "b"], '["a", "b"]'],
      [{ a: 1 }, '{ "a": 1 }'],
    ];
    const cases = [...pairs, ["7", "007"], [5, "-5"]].map(([input, expected]) => ({ input, expected }));
    const chain = { type: "code", inputs: { input: {} }, source: "inputs.input" };
    expect(await scoresIn((await batches.run({ chain, cases })).id)).toEqual([1, 1, 1, 1, 1, 0, 0]);
  });

  test("compares as a vote does, gives a failed case 0, and skips a case that expects nothing", async () => {
    service.model.always((call, response) => (question(call) === "bad" ? errorReply(400)(call, response) : " Paris. "));
    const cases = [
      { input: "a", expected: "paris" },
      { input: "b", expected: "Rome" },
      { input: "bad", expected: "x" },
      { input: "c" },
    ];
    const batch = await batches.run({ chain: { type: "llm" }, cases });
    expect(batch).toMatchObject({
      status: "succeeded",
      counts: { total: 4, succeeded: 3, failed: 1 },
      max_model_calls: 4,
    });
    expect(batch.scores.match).toMatchObject({ mean: expect.closeTo(1 / 3), count: 3, errors: 0 });
    expect(await scoresIn(batch.id)).toEqual([1, 0, 0, undefined]);
  });

  test("refuses a wanted output that the chain cannot give, before any call", async () => {
    const chain = { type: "llm", signature: "input -> amount: float, currency" };
    const { detail } = problem(
      await batches.post({ chain, cases: [{ input: "x", "expected.amuont": 1 }] }),
      "invalid_request",
    );
    expect(detail).toMatch(/at \/cases\/0: .*"amuont".*Did you mean "amount"/);
    const fields = { chain: echo, cases: [{ input: { amount: 1 }, "expected.amount": 1 }] };
    expect((await batches.run(fields)).scores.match.mean).toBe(1);
  });

  test("reads cells as the chain's types, and scores the share of wanted outputs", async () => {
    const inputs = { n: { type: "number" }, big: { type: "boolean" }, code: { type: "string" } };
    const chain = gives({ twice: "{{ n * 2.0 }}", big: "{{big}}", code: "{{code}}" }, { inputs });
    const csv =
      "n;big;code;expected.twice;expected.big;expected.code\n1,25;TRUE;007;2,50;true;007\n1 000;no;8;3;FALSE;\n";
    ok(await service.send("PUT", "/v1/datasets/typed", csv));
    const { id, dataset } = await batches.run({ chain, dataset: "typed" });
    const results = await batches.results(id);
    expect([dataset, results[0].inputs]).toEqual(["typed@1", { n: 1.25, big: true, code: "007" }]);
    expect(results.map(({ scores }) => scores.match)).toEqual([
      { score: 1 },
      { score: 0.5, reason: "twice: Expected 3, and got 2000." },
    ]);
  });
});

test("a scorer is a chain, and one that fails gives no score", async () => {
  service.model.always((call) =>
    call.text.includes("Judge q1") ? { reason: "Rude", score: 7 } : { reason: "Kind", score: 0.5 },
  );
  const outputs = { reason: { type: "string" }, score: { type: "number" } };
  const scorers = {
    match: "match",
    rule: await service.define(gives({ score: "{{ output == input && outputs.output != expected }}" })),
    judge: { type: "llm", prompt: "Judge {{output}}", outputs },
  };
  const { id, scores, usage } = await batches.run({ chain: echo, cases: numbered(2), scorers });
  expect(scores).toMatchObject({ match: { mean: 0 }, rule: { mean: 1 }, judge: { mean: 0.5, count: 1, errors: 1 } });
  const [kind, rude] = (await batches.results(id)).map(({ scores }) => scores.judge);
  expect([kind.reason, rude.error.code, usage.model_calls]).toEqual(["Kind", "invalid_output", 2]);
  expect((await service.get(`/v1/runs/${kind.run_id}`)).batch_id).toBe(id);

  service.model.always({ reason: "Fine", score: 1 });
  expect(await batches.retry(id)).toMatchObject({
    scores: { rule: { count: 2 }, judge: { mean: 0.75, errors: 0 } },
    usage: { model_calls: 3 },
  });
});

test("model stands in for the default model in the chain, and not in its scorers", async () => {
  service.model.always("true");
  const chain = { type: "pipeline", steps: [{ type: "llm" }, { type: "llm", model: "own" }] };
  const request = { chain, cases: numbered(1), scorers: { judge: { type: "llm" } } };
  const { id } = await batches.run({ ...request, model: "other" });
  expect(service.model.calls.map(({ body }) => body.model)).toEqual(["other", "own", "scripted"]);
  await batches.run({ ...request, model: "third", baseline: id });
  expect(service.model.calls.slice(3).map(({ body }) => body.model)).toEqual(["third"]);
});

describe("against a baseline", () => {
  const twoSteps = (word) => ({
    type: "pipeline",
    steps: [{ type: "llm" }, { type: "llm", prompt: `${word} {{input}}` }],
  });

  test("only what changed is paid for, and regressions are listed", async () => {
    service.model.always((call) => (question(call) === "new q3" ? "wrong" : question(call).replace(/^\w+ q/, "a")));
    const first = await batches.run({ chain: twoSteps("old"), cases: numbered(6) });
    const second = await batches.run({ chain: twoSteps("new"), cases: numbered(6), baseline: first.id });
    expect([service.model.calls.length, second.usage.model_calls]).toEqual([18, 6]);
    expect(second.comparison.match).toMatchObject({
      difference: expect.closeTo(-1 / 6),
      count: 6,
      better: 0,
      worse: 1,
    });
    expect(await batches.results(second.id, "&worse=true")).toMatchObject([
      { case_id: "c3", scores: { match: { score: 0, baseline: 1 } } },
    ]);

    const same = { chain: twoSteps("new"), cases: numbered(6), baseline: second.id };
    expect((await batches.run({ ...same, budget: { max_model_calls: 0 } })).status).toBe("succeeded");
    expect((await batches.run({ ...same, reuse: false })).usage.model_calls).toBe(12);
  });

  test("a row that was added above does not pair the others wrongly", async () => {
    const cases = [
      { input: "a", expected: "a" },
      { input: "b", expected: "x" },
    ];
    const { id } = await batches.run({ chain: echo, cases });
    const { id: later, comparison } = await batches.run({
      chain: echo,
      cases: [{ input: "new", expected: "x" }, ...cases],
      baseline: id,
    });
    expect(comparison.match).toMatchObject({ count: 2, better: 0, worse: 0 });
    const pairs = async (one, other) => (await batches.results(one, `&against=${other}`)).map((it) => it.paired_with);
    expect([await pairs(later, id), await pairs(id, later)]).toEqual([
      [undefined, "1", "2"],
      ["2", "3"],
    ]);
    problem(await service.send("GET", `/v1/batches/${id}/results?against=missing`), "not_found");
    problem(await service.send("GET", `/v1/batches/${id}/results?against=${later}&format=csv`), "invalid_request");
    expect(
      problem(await batches.post({ chain: echo, cases: [{ input: "z" }], baseline: id }), "invalid_request").detail,
    ).toMatch(/nothing to compare/);
  });
});

test("against any other batch, each result says whether it is worse or better", async () => {
  const cases = ["a", "b", "c"].map((input) => ({ input, expected: input }));
  const [one, other] = await Promise.all(["a", "b"].map((output) => batches.run({ chain: gives({ output }), cases })));
  expect(await batches.results(one.id, `&against=${other.id}`)).toMatchObject([
    { worse: false, better: true },
    { worse: true, better: false },
    { worse: false, better: false },
  ]);
  expect(await batches.results(one.id, `&against=${other.id}&worse=true`)).toMatchObject([{ case_id: "2" }]);
});

test("a scorer that the baseline lacks is warned of at the start", async () => {
  const request = { chain: echo, cases: numbered(1) };
  const { id: baseline } = await batches.run(request);
  const { warnings } = ok(await batches.post({ ...request, baseline, scorers: { kind: gives({ score: true }) } }));
  expect(warnings).toMatchObject([{ code: "not_compared", message: expect.stringContaining('"kind"') }]);
});

test("an input called id is told apart from the case's own", async () => {
  const chain = gives({ output: "{{id}}" });
  expect(problem(await batches.post({ chain, cases: [{ id: "7" }] }), "missing_input").detail).toMatch(/"inputs\.id"/);
  expect((await batches.run({ chain, cases: [{ "inputs.id": "7", expected: "7" }] })).scores.match.mean).toBe(1);
});

describe("an evaluation pays nobody", () => {
  const pay = () => ({ type: "http", name: "pay", method: "POST", url: `${service.api.url}/pay`, body: "{{input}}" });
  const errorsOf = async (request) =>
    (await batches.results((await batches.run(request)).id)).map(({ error }) => error);

  test("an unsafe call fails its case, even where a fallback would hide it", async () => {
    const chain = { type: "pipeline", steps: [{ ...pay(), fallback: echo }] };
    expect(await errorsOf({ chain, cases: numbered(1) })).toMatchObject([
      { code: "request_not_allowed", path: "/pay" },
    ]);
    expect((await batches.run({ chain: echo, cases: numbered(1), scorers: { paid: pay() } })).scores.paid.errors).toBe(
      1,
    );
    expect(service.api.requests).toEqual([]);
  });

  test("a request that may write is refused even where it is idempotent, unless effects are allowed", async () => {
    const post = { ...pay(), idempotent: true };
    for (const chain of [post, { ...post, method: "PUT" }, { ...post, idempotency_header: "Request-Key" }])
      expect(await errorsOf({ chain, cases: numbered(1) })).toMatchObject([{ code: "request_not_allowed" }]);
    await batches.run({ chain: echo, cases: numbered(1), scorers: { post } });
    expect(service.api.requests).toEqual([]);
    await batches.run({ chain: post, cases: numbered(1), allow_effects: true });
    expect(service.api.requests).toHaveLength(1);
  });

  test.each([
    ["a request", () => pay()],
    ["a command", () => ({ type: "command", command: "cat" })],
    ["an MCP call", () => ({ type: "mcp", server: "tools", tool: "whoami" })],
  ])("%s is made only where it is read-only, and its refusal names the ways out", async (_, step) => {
    const refusal = {
      code: "request_not_allowed",
      message: expect.stringMatching(/replace.*allow_effects.*read_only/),
    };
    expect(await errorsOf({ chain: { ...step(), idempotent: true }, cases: numbered(1) })).toMatchObject([refusal]);
    expect(await errorsOf({ chain: { ...step(), read_only: true }, cases: numbered(1) })).toEqual([undefined]);
  });

  test("an MCP tool that its server lists as read-only is called", async () => {
    const chain = { type: "mcp", server: "tools", tool: "add", arguments: { a: 1, b: 2 }, idempotent: true };
    expect((await batches.run({ chain, cases: [{ expected: { sum: 3 } }] })).scores.match.mean).toBe(1);
  });

  test("nor does a batch that was meant to be one", async () => {
    const { id: baseline } = await batches.run({ chain: echo, cases: numbered(1) });
    for (const request of [{ cases: [{ input: "x", "Expected answer": "y" }] }, { cases: [{ input: "q0" }], baseline }])
      expect(await errorsOf({ chain: pay(), ...request })).toMatchObject([{ code: "request_not_allowed" }]);
    expect(service.api.requests).toEqual([]);
  });

  test("an approval fails its case", async () => {
    const chain = { type: "approval", message: "{{input}}" };
    expect(await errorsOf({ chain, cases: numbered(1) })).toMatchObject([{ code: "request_not_allowed" }]);
  });

  test("stand-ins take the place of steps, inside refs, branches and maps too", async () => {
    await service.define({ type: "pipeline", steps: [{ type: "approval", message: "Sure?" }, pay()] }, "checkout");
    const each = { type: "map", over: ["{{input}}"], chain: { type: "ref", chain: "checkout" } };
    const chain = await service.define({ type: "parallel", branches: { all: each } });
    const replace = {
      "/all/*/checkout/0": gives({ approved: true }),
      "/all/*/checkout/pay": await service.define(gives({ output: "paid" })),
    };
    const cases = [{ input: "x", expected: ["paid"] }];
    expect(await batches.run({ chain, cases, replace })).toMatchObject({
      chain: { name: chain },
      scores: { match: { mean: 1 } },
    });
    const refusal = problem(
      await batches.post({ chain, cases, replace: { "/all/*/checkout/pya": echo } }),
      "invalid_request",
    );
    expect(refusal.detail).toContain('Did you mean "/all/*/checkout/pay"');
  });
});

test.each([
  [{ cases: [{ input: "a" }, { imput: "b" }] }, "missing_input", /case "2" at \/cases\/1: .*"imput"/],
  [{ cases: [] }, "invalid_request", /no cases/],
  [{}, "invalid_request", /"dataset" or "cases"/],
  [{ dataset: "none" }, "not_found", /no data set/],
  [{ cases: numbered(1), baseline: "none" }, "not_found", /no batch/],
  [{ cases: numbered(1), scorers: { rule: { type: "nope" } } }, "invalid_chain", /scorer "rule"/],
  [{ cases: numbered(1), scorers: { rule: gives({ score: "{{ouput}}" }) } }, "missing_input", /Did you mean "output"/],
])("a bad request is refused before any call is paid for: %#", async (request, code, complaint) => {
  const before = await service.get("/v1/batches");
  expect(problem(await batches.post({ chain: { type: "llm" }, ...request }), code).detail).toMatch(complaint);
  expect(await service.get("/v1/batches")).toEqual(before);
});

test("a case's history and vars reach the chain", async () => {
  service.model.always(rightAnswer);
  const history = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ];
  await batches.run({
    chain: { type: "llm", system: "{{vars.plan}}" },
    cases: [{ inputs: { input: "q" }, vars: { plan: "gold" }, history }],
  });
  expect(service.model.calls[0].body.messages.map(({ content }) => content)).toEqual(["gold", "Hello", "Hi", "q"]);
});

describe("a spreadsheet's columns", () => {
  const inputs = { unit_price: { type: "number" }, count: { type: "integer" } };
  const chain = gives({ output: "{{unit_price}} {{count}}" }, { inputs });
  async function post(rows) {
    ok(await service.send("PUT", "/v1/datasets/prices", `Unit Price;COUNT\n${rows}`));
    return batches.post({ chain, dataset: "prices" });
  }

  test("are found whatever their case and spacing, and a whole number's mark is for its thousands", async () => {
    const results = await batches.results(ok(await post("1.234;12.000\n1,234.5;1,200\n")).id);
    expect(results.map(({ inputs }) => inputs)).toEqual([
      { unit_price: 1.234, count: 12000 },
      { unit_price: 1234.5, count: 1200 },
    ]);
  });

  test.each([
    ["1,234;1\n", /line 2: The comma in "1,234" may mark/],
    ["12.000;1\n0,5;1\n", /line 3: "0,5" has a decimal comma, so the point in "12.000"/],
  ])("are refused where a number has two meanings: %j", async (rows, complaint) => {
    expect(problem(await post(rows), "invalid_input").detail).toMatch(complaint);
  });
});
