import { describe, expect, onTestFinished, test } from "vitest";
import { until } from "../support/client.js";
import { chunk, done, errorReply, event, hang, streamReply } from "../support/model-server.js";
import { startProcess } from "../support/process.js";
import { createWorld, useService } from "../support/service.js";
import { batchesOf, numbered, question, rightAnswer } from "./batching.js";

const service = useService(() => ({
  file: {
    limits: { takeover_ms: 1000, shutdown_ms: 50 },
    models: { scripted: {}, priced: { price: { input: 1, output: 1 } } },
  },
}));
const batches = batchesOf(service);
const llm = { type: "llm" };

describe("a budget is for the batch as a whole", () => {
  test("its model calls are never passed, and a retry may raise it", async () => {
    service.model.always(rightAnswer);
    const chain = { type: "pipeline", steps: [llm, llm] };
    const batch = await batches.run({ chain, cases: numbered(10), budget: { max_model_calls: 7 } });
    expect(batch).toMatchObject({
      status: "failed",
      error: { code: "budget_exceeded" },
      counts: { succeeded: 3, failed: 0 },
    });
    expect([service.model.calls.length, batch.scores.match.mean]).toEqual([7, 1]);
    expect((await batches.retry(batch.id, { budget: { max_model_calls: 21 } })).status).toBe("succeeded");
  });

  test.each([{ max_model_calls: 20 }, { max_tokens: 310 }])(
    "%j buys no answer that it cannot score",
    async (budget) => {
      service.model.always("1");
      const scorers = { judge: { ...llm, prompt: "{{output}}" } };
      const { counts, scores } = await batches.run({ chain: llm, cases: numbered(40), scorers, budget });
      expect([counts.succeeded, scores.judge.count, scores.judge.errors]).toEqual([10, 10, 0]);
    },
  );

  test("its tokens are not passed", async () => {
    service.model.always(rightAnswer);
    const { error, usage } = await batches.run({ chain: llm, cases: numbered(40), budget: { max_tokens: 100 } });
    expect([error.message, usage.model_calls]).toEqual([expect.stringContaining("max_tokens"), 6]);
  });

  /** A model that would write as many tokens as its question says, and keeps to `max_tokens`. */
  function wordy(call) {
    const wanted = Number(/\d+/.exec(question(call)));
    const completion_tokens = Math.min(wanted, call.body.max_tokens ?? wanted);
    const usage = { prompt_tokens: Math.ceil(call.text.length / 4), completion_tokens };
    const ending = chunk({}, completion_tokens < wanted ? "length" : "stop");
    return streamReply(chunk("done"), ending, event({ choices: [], usage }), done);
  }
  const asking = (...inputs) => inputs.map((input) => ({ inputs: { input }, expected: "done" }));
  const textFile = (text) => ({ name: "a.txt", media_type: "text/plain", data: btoa(text) });
  const tokensOf = ({ usage }) => usage.input_tokens + usage.output_tokens;

  test.each([
    ["one long answer", llm, asking("5", "3000")],
    ["one long prompt", llm, asking("5", "5 ".padEnd(9000, "x"))],
    ["one long file", { ...llm, inputs: { input: { type: "file" } } }, asking(textFile("5 ".repeat(9000)))],
    ["many dear cases after a cheap one", llm, asking("5", ...Array(12).fill("600"))],
    ["many calls of one case", { type: "map", over: "{{input}}", chain: llm }, asking(Array(12).fill("600"))],
  ])("nor by %s, and what it cut short is not scored", async (_, chain, cases) => {
    service.model.always(wordy);
    const batch = await batches.run({ chain, cases, budget: { max_tokens: 2000 } });
    expect(batch).toMatchObject({ error: { code: "budget_exceeded" }, counts: { failed: 0 } });
    expect(tokensOf(batch)).toBeLessThanOrEqual(2000);
    expect(batch.scores.match.count).toBe(batch.counts.succeeded);
  });

  test.each([
    ["one call", llm, "90000"],
    ["calls that go at once", { type: "map", over: "{{input}}", chain: llm }, Array(3).fill("20000")],
  ])("nor by very long answers to %s with no max_tokens", async (_, chain, input) => {
    service.model.always(wordy);
    const batch = await batches.run({ chain, cases: asking(input), budget: { max_tokens: 50_000 } });
    expect(batch).toMatchObject({ error: { code: "budget_exceeded" }, scores: { match: { count: 0 } } });
    expect(tokensOf(batch)).toBeLessThanOrEqual(50_000);
  });

  test("the calls of one case still go at once", async () => {
    service.model.always((call) => until(() => service.model.calls.length === 3).then(() => wordy(call)));
    const chain = { type: "map", over: "{{input}}", chain: llm };
    const { counts } = await batches.run({ chain, cases: asking(["1", "2", "3"]), budget: { max_tokens: 50_000 } });
    expect(counts.succeeded).toBe(1);
  });

  test("a model that refuses so high a limit is sent none, and is asked only once", async () => {
    const refusal = errorReply(400, "max_tokens is too large. This model supports at most 16384 completion tokens.");
    service.model.always((call) => (call.body.max_tokens > 16_384 ? refusal : rightAnswer(call)));
    const request = { chain: { ...llm, model: "priced" }, cases: numbered(1), budget: { max_tokens: 50_000 } };
    for (const _ of [1, 2]) expect((await batches.run(request)).scores.match.mean).toBe(1);
    expect(service.model.calls.map(({ body }) => body.max_tokens)).toEqual([49_152, undefined, undefined]);
  });

  test("nor is its cost", async () => {
    service.model.always(wordy);
    const chain = { ...llm, model: "priced" };
    const { error, usage } = await batches.run({ chain, cases: asking("5", "3000"), budget: { max_cost: 0.002 } });
    expect([error.message, usage.cost <= 0.002]).toEqual([expect.stringContaining("max_cost"), true]);
  });

  test("a case that is far dearer than the others gets what it needs, and pays for no step twice", async () => {
    service.model.always(wordy);
    const chain = {
      type: "pipeline",
      steps: [
        { ...llm, prompt: "5 first" },
        { ...llm, prompt: "{{size}}" },
      ],
    };
    const cases = ["5", "3000"].map((size) => ({ inputs: { size }, expected: "done" }));
    const { status, scores } = await batches.run({ chain, cases, budget: { max_tokens: 20_000 } });
    expect([status, scores.match.mean]).toEqual(["succeeded", 1]);
    expect(service.model.calls.filter((call) => question(call) === "5 first")).toHaveLength(2);
    expect(service.model.calls.at(-1).body.max_tokens ?? 4096).toBeGreaterThan(3000);
  });

  test("it says once that its cost cannot be counted", async () => {
    service.model.always(rightAnswer);
    const { warnings } = await batches.run({ chain: llm, cases: numbered(3), budget: { max_cost: 1 } });
    expect(warnings).toMatchObject([{ code: "unpriced_model" }]);
  });

  test("the tokens of cases that wait for people count", async () => {
    service.model.always(rightAnswer);
    const chain = { type: "pipeline", steps: [llm, { type: "approval", message: "Send it?" }] };
    await batches.run({ chain, cases: numbered(20), scorers: {}, budget: { max_tokens: 100 } });
    expect(service.model.calls).toHaveLength(6);
  });

  test("its time ends the cases that are going", async () => {
    service.model.always(hang);
    const batch = await batches.run({ chain: llm, cases: numbered(2), budget: { timeout_ms: 200 } });
    expect([batch.status, batch.error.code]).toEqual(["failed", "timeout"]);
  });
});

describe("a call that was lost counts against the budget", () => {
  test.each([
    [{ max_model_calls: 4 }, { counts: { succeeded: 2 }, usage: { model_calls: 4 } }],
    [{ max_model_calls: 8 }, { counts: { succeeded: 6 }, usage: { model_calls: 8 } }],
    [{ max_tokens: 10_000 }, { counts: { succeeded: 6 }, usage: { model_calls: 8, input_tokens: 80 } }],
  ])("of %j, at a shutdown that runs out of time", async (budget, ended) => {
    service.model.always((call) => (question(call) === "q0" ? "a0" : hang));
    const id = await batches.start({ chain: llm, cases: numbered(6), concurrency: 2, budget });
    await until(() => service.model.calls.length === 3);
    service.model.always(rightAnswer);
    await service.restart();
    expect(await batches.settled(id)).toMatchObject(ended);
    expect(service.model.calls).toHaveLength(ended.usage.model_calls);
  });

  test("at a crash", async () => {
    const world = await createWorld(() => ({ file: { limits: { takeover_ms: 1000 } } }));
    let server = await startProcess(world);
    onTestFinished(() => server.stop().then(world.close));
    world.model.always(hang);
    const id = await batchesOf(server).start({ chain: llm, cases: numbered(4), budget: { max_model_calls: 6 } });
    await until(() => world.model.calls.length === 4);
    await server.stop();
    world.model.always(rightAnswer);
    server = await startProcess(world);
    expect(await batchesOf(server).settled(id)).toMatchObject({
      error: { code: "budget_exceeded" },
      counts: { succeeded: 2, failed: 0 },
      usage: { model_calls: 6 },
    });
    expect(world.model.calls).toHaveLength(6);
  }, 60_000);
});
