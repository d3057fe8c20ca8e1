import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { gives, ok, problem, until } from "../support/client.js";
import { chunk, done as end, errorReply, event, hang, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { numbered, question } from "./batching.js";
import { bracketed, imitate, isTeacher, optimizationsOf } from "./optimizing.js";

const service = useService(() => ({ file: { limits: { takeover_ms: 1000 } } }));
const optimizations = optimizationsOf(service);
const llm = { type: "llm" };

test("it gives a better spec with the gain, and stores nothing", async () => {
  service.model.always(imitate);
  const chain = await service.define(llm);
  const done = await optimizations.run({ chain, cases: bracketed(18) });
  expect(done).toMatchObject({
    status: "succeeded",
    split: { training: 6, validation: 6, held_out: 6 },
    before: { mean: 0, count: 6 },
    after: { mean: 1, count: 6 },
    comparison: { difference: 1, better: 6, worse: 0 },
    trials: [{ outcome: "scored" }, { method: "examples", path: "/", outcome: "chosen", score: 1 }],
    usage: { model_calls: service.model.calls.length },
  });
  expect(ok(await service.run(done.spec, { input: "new" })).text).toBe("<<new>>");
  expect([(await service.get(`/v1/chains/${chain}`)).version, (await service.get("/v1/batches")).data]).toEqual([
    1,
    [],
  ]);
  expect((await service.get("/v1/optimizations")).data[0]).toEqual(done);
});

test("a held-out case teaches nothing, not through a copy of it nor through the original's own examples", async () => {
  const cases = [...numbered(12), ...numbered(12).map((one) => ({ ...one, id: `copy of ${one.id}` }))];
  service.model.always((call) => (isTeacher(call) ? "Try harder." : "I do not know"));
  const chain = { type: "llm", examples: { dataset: "copies", nearest: 30 } };
  const done = await optimizations.run({ chain, dataset: "copies", cases });
  expect([done.split.held_out, done.comparison.difference]).toEqual([4, 0]);
  expect(done.spec).toEqual({ type: "llm", examples: { dataset: "copies@1", nearest: 30 } });
  for (const { inputs, expected } of await optimizations.heldOutOf(done)) {
    const shownIn = (text) => service.model.calls.filter((call) => new RegExp(`\\b${text}\\b`).test(call.text));
    expect([shownIn(inputs.input).length, shownIn(expected).length]).toEqual([1, 0]);
  }
});

test.each([
  ["vars", (n) => ({ vars: { shop: `shop ${n}` } })],
  [
    "history",
    (n) => ({
      history: [
        { role: "user", content: `Hi ${n}` },
        { role: "assistant", content: "Hello" },
      ],
    }),
  ],
])("cases that differ only in their %s stay on one side of the split", async (_, others) => {
  const cases = [1, 2, 3].flatMap((n) =>
    numbered(12).map(({ inputs, expected }) => ({ inputs, expected, ...others(n) })),
  );
  service.model.always((call) => {
    const { messages } = call.body;
    const shown = messages.slice(0, -1).findIndex(({ content }) => content === question(call));
    return shown < 0 ? "I do not know" : messages[shown + 1].content;
  });
  const done = await optimizations.run({ chain: llm, cases, methods: ["examples"] });
  expect([done.split, done.after.mean]).toEqual([{ training: 4, validation: 4, held_out: 4 }, 0]);
});

test("a candidate is not chosen for having seen a validation case in another spelling", async () => {
  const cases = numbered(12).flatMap(({ inputs, expected }) =>
    [inputs.input, inputs.input.toUpperCase()].map((input) => ({ input, expected })),
  );
  service.model.always((call) => {
    const { messages } = call.body;
    const shown = messages.findIndex(({ content }) => content === question(call).toUpperCase());
    return messages[shown + 1]?.role === "assistant" && shown >= 0 ? messages[shown + 1].content : "I do not know";
  });
  expect((await optimizations.run({ chain: llm, cases, methods: ["examples"] })).spec).toEqual(llm);
});

test("an answer gains nothing by breaking a scorer", async () => {
  service.model.always((call) => (call.text.includes("<<") ? "no number" : "0.5"));
  const scorers = { strict: gives({ score: "{{output}}" }), kind: gives({ score: true }) };
  const done = await optimizations.run({ chain: llm, cases: bracketed(12), scorers, methods: ["examples"] });
  expect([done.spec, done.after.mean]).toEqual([llm, 0.75]);
});

test("an outage while the original is measured is no gain, and the cases that it took are named", async () => {
  service.model.always((call) => `<<${question(call)}>>`);
  const request = { chain: llm, cases: bracketed(12) };
  const [{ case_id, inputs }] = await optimizations.heldOutOf(await optimizations.run(request));
  const outage = errorReply(503, "Down.", { "retry-after": "0" });
  service.model.always((call) => (question(call) === inputs.input ? outage : `<<${question(call)}>>`));
  expect(await optimizations.run(request)).toMatchObject({
    before: { mean: 1, count: 3 },
    warnings: [{ code: "model_unavailable", message: expect.stringMatching(`1 of the 4 held-out.*"${case_id}"`) }],
  });
});

test("the seed decides the split", async () => {
  service.model.always((call) => `<<${question(call)}>>`);
  const heldOut = async (seed) =>
    (await optimizations.heldOutOf(await optimizations.run({ chain: llm, cases: bracketed(12), seed }))).map(
      ({ case_id }) => case_id,
    );
  const first = await heldOut(1);
  expect(await heldOut(1)).toEqual(first);
  expect(await heldOut(2)).not.toEqual(first);
});

test.each([
  [{ max_model_calls: 3 }, 3, "failed"],
  [{ max_model_calls: 15 }, 15, "succeeded"],
  [{ max_model_calls: 47 }, 47, "succeeded"],
  [{ max_tokens: 610 }, 40, "succeeded"],
])("the budget %j is never passed", async (budget, mostCalls, status) => {
  service.model.always((call) => `wrong ${call.text.length}`);
  const done = await optimizations.run({ chain: llm, cases: bracketed(30), budget });
  expect([done.status, done.spec, done.usage.model_calls]).toEqual([status, llm, service.model.calls.length]);
  expect(service.model.calls.length).toBeLessThanOrEqual(mostCalls);
  if (mostCalls < 20) expect((done.error ?? done.warnings[0]).code).toBe("budget_exceeded");
});

test("a dear teacher leaves enough of the budget to measure what the examples gained", async () => {
  const usage = { prompt_tokens: 500, completion_tokens: 500 };
  const lesson = streamReply(chunk("Try harder.", "stop"), event({ choices: [], usage }), end);
  service.model.always((call) => (isTeacher(call) ? lesson : /[13579]/.test(question(call)) ? "No" : imitate(call)));
  const done = await optimizations.run({ chain: llm, cases: bracketed(30), budget: { max_tokens: 3500, max_cost: 1 } });
  expect(service.model.calls.filter(isTeacher)).toHaveLength(1);
  expect(done).toMatchObject({ status: "succeeded", warnings: [{ code: "unpriced_model" }] });
  expect(done.after.mean).toBeGreaterThan(0);
  expect(done.usage.input_tokens + done.usage.output_tokens).toBeLessThanOrEqual(3500);
});

test("it goes on after a restart to the same result, and makes no call twice", async () => {
  const request = { chain: { type: "llm", prompt: "Say {{input}}" }, cases: bracketed(18), concurrency: 3 };
  service.model.always(async (call) => sleep(20).then(() => imitate(call).replace("Say ", "")));
  const { spec, trials, usage } = await optimizations.run(request);
  const id = await optimizations.start(request);
  await until(() => service.model.calls.length > usage.model_calls + 19);
  await service.restart();
  expect(await optimizations.settled(id)).toMatchObject({ spec, trials, usage, after: { mean: 1 } });
  expect(service.model.calls).toHaveLength(2 * usage.model_calls);
});

test("cancelling ends its calls, and deleting takes its batches and runs with it", async () => {
  service.model.always((call) => (call.text.includes("<<") ? hang : "wrong"));
  const id = await optimizations.start({ chain: llm, cases: bracketed(12), metadata: { job: "doomed" } });
  await until(() => service.model.calls.length === 12);
  const cancelled = ok(await service.send("POST", `/v1/optimizations/${id}/cancel`));
  expect([cancelled.status, cancelled.spec, cancelled.after]).toEqual(["cancelled", llm, undefined]);
  await until(() => service.model.calls.filter(({ hungUp }) => hungUp).length === 4);

  const batch = `/v1/batches/${cancelled.before.batch_id}`;
  problem(await service.send("POST", `${batch}/retry`), "conflict");
  problem(await service.send("GET", `/v1/batches/${id}`), "not_found");
  ok(await service.send("DELETE", `/v1/optimizations/${id}`));
  problem(await service.send("GET", batch), "not_found");
  expect((await service.get("/v1/runs?metadata.job=doomed")).data).toEqual([]);
});

test("it is erased, with every trace, with a user whose case it holds", async () => {
  service.model.always(imitate);
  const { id: run_id } = ok(await service.run(llm, { input: "my secret" }, { user: "ada" }));
  ok(await service.send("PUT", "/v1/datasets/real", bracketed(11)));
  ok(await service.send("POST", "/v1/datasets/real/cases", { run_id, expected: "<<my secret>>" }));
  const done = await optimizations.run({ chain: llm, dataset: "real", metadata: { job: "erased" } });
  const runs = async () => (await service.get("/v1/runs?metadata.job=erased")).data.length;
  expect(await runs()).toBe(done.usage.model_calls);
  ok(await service.send("DELETE", "/v1/users/ada"));
  problem(await service.send("GET", `/v1/optimizations/${done.id}`), "not_found");
  problem(await service.send("GET", `/v1/batches/${done.after.batch_id}`), "not_found");
  expect(await runs()).toBe(0);
});

test("erasing the user of a case ends an optimization that is under way", async () => {
  const { id: run_id } = ok(await service.run(gives({ output: "{{input}}" }), { input: "mine" }, { user: "bob" }));
  ok(await service.send("PUT", "/v1/datasets/live", bracketed(11)));
  ok(await service.send("POST", "/v1/datasets/live/cases", { run_id, expected: "<<mine>>" }));
  const answers = [];
  service.model.always(() => new Promise((answer) => answers.push(answer)));
  const id = await optimizations.start({ chain: llm, dataset: "live", metadata: { job: "live" } });
  await until(() => answers.length === 4);
  ok(await service.send("DELETE", "/v1/users/bob"));
  for (const answer of answers) answer("late");
  problem(await service.send("GET", `/v1/optimizations/${id}`), "not_found");
  await service.restart();
  expect([(await service.get("/v1/runs?metadata.job=live")).data, service.model.calls.length]).toEqual([[], 4]);
});

test("it sends no payment: it stops and names the step, or uses a stand-in that stays out of the spec", async () => {
  service.model.always(imitate);
  const pay = { type: "http", name: "pay", method: "POST", url: `${service.api.url}/pay` };
  const chain = { type: "pipeline", steps: [pay, { type: "llm", prompt: "{{inputs.input}}" }] };
  const refused = await optimizations.run({ chain, cases: bracketed(12) });
  expect([refused.status, refused.error]).toMatchObject(["failed", { code: "request_not_allowed", path: "/pay" }]);
  const done = await optimizations.run({ chain, cases: bracketed(12), replace: { "/pay": gives({ output: "paid" }) } });
  expect([done.after.mean, done.spec.steps[0], service.api.requests]).toEqual([1, pay, []]);
});

test.each([
  ["a payment", () => ({ type: "http", method: "POST", url: `${service.api.url}/pay` })],
  ["an approval", () => ({ type: "approval", message: "Pay?" })],
])("it stops at %s that only a candidate reaches, and does not learn to avoid it", async (_, step) => {
  service.model.always({ choice: "chat" });
  const chain = { type: "choice", choices: { chat: gives({ output: "chat" }), pay: step() } };
  const cases = Array.from({ length: 12 }, (_, n) => ({ input: `pay ${n}`, "expected.choice": "pay" }));
  const { error } = await optimizations.run({ chain, cases });
  expect([error, service.api.requests]).toMatchObject([{ code: "request_not_allowed", path: "/pay" }, []]);
});

test("a model that fails on every case is an error, not a score of 0", async () => {
  service.model.always(errorReply(400, "No such key."));
  const { status, error } = await optimizations.run({ chain: llm, cases: bracketed(12) });
  expect([status, error.message, service.model.calls.length]).toEqual([
    "failed",
    expect.stringMatching(/No such key/),
    4,
  ]);
});

test.each([
  [{ cases: bracketed(8) }, /too few cases to split: 8 /],
  [{ cases: Array(20).fill(bracketed(1)[0]) }, /too few cases to split: 1 with different inputs/],
  [{ cases: bracketed(12).map(({ inputs }) => inputs) }, /Give the cases an "expected", or give a scorer/],
  [{ cases: [...bracketed(12), { expected: "x", other: 1 }] }, /case "13".*input/],
  [{ chain: gives({ output: "{{input}}" }) }, /no step that calls a model/],
  [{ replace: { "/nowhere": llm } }, /"\/nowhere", which the chain does not have/],
  [{ budget: {} }, /budget.*at least one limit/],
  [{ budget: undefined }, /budget/],
])("a bad request is refused before any call: %#", async (request, message) => {
  const { status, body } = await optimizations.post({ chain: llm, cases: bracketed(12), ...request });
  expect([status >= 400, body.detail]).toEqual([true, expect.stringMatching(message)]);
});
