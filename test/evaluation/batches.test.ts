import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { gives, ok, problem, until } from "../support/client.js";
import { chunk, done, errorReply, event, hang, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { batchesOf, numbered, question, rightAnswer } from "./batching.js";

const service = useService(() => ({
  file: { limits: { takeover_ms: 1000 }, models: { scripted: {}, priced: { price: { input: 1, output: 1 } } } },
}));
const batches = batchesOf(service);
const llm = { type: "llm" };
const echo = gives({ output: "{{input}}" });
const unlabelled = (count) => numbered(count).map(({ inputs }) => inputs);
const statusesIn = async (id) => (await batches.results(id)).map(({ status }) => status);
const slowly = async (call) => sleep(20).then(() => rightAnswer(call));

test("results come in the cases' order, in pages or as a file in which no cell is a formula", async () => {
  const cases = [{ input: "=1+1" }, { input: ' @x,"y"' }, ...unlabelled(300)];
  const { id, scores } = await batches.run({ chain: echo, cases });
  const path = `/v1/batches/${id}/results`;
  const { next_cursor } = await service.get(`${path}?limit=2`);
  expect([scores, (await service.get(`${path}?cursor=${next_cursor}`)).data[0].text]).toEqual([{}, "q0"]);
  const lines = (await (await service.open("GET", `${path}?format=jsonl`)).text()).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).text)).toEqual(cases.map(({ input }) => input));
  const table = parse((await service.send("GET", `${path}?format=csv`)).text, { columns: true });
  expect([table.length, table[0].text, table[1]["inputs.input"]]).toEqual([302, "'=1+1", `' @x,"y"`]);
});

test("no more cases run at once than concurrency says, and no fewer", async () => {
  let [going, most] = [0, 0];
  service.model.always(async (call) => {
    most = Math.max(most, ++going);
    await until(() => most >= 3);
    return slowly(call).finally(() => going--);
  });
  await batches.run({ chain: llm, cases: numbered(12), concurrency: 3 });
  expect(most).toBe(3);
});

test("a batch goes on after a restart, and no case is run or counted twice", async () => {
  service.model.always(slowly);
  const id = await batches.start({ chain: llm, cases: numbered(40), concurrency: 4 });
  await until(() => service.model.calls.length > 8);
  await service.restart();
  expect(await batches.settled(id)).toMatchObject({
    counts: { succeeded: 40 },
    usage: { model_calls: 40 },
    scores: { match: { count: 40 } },
  });
  expect(service.model.calls).toHaveLength(40);
});

test("a cancelled batch scores only the cases that ended, and a retry runs the rest", async () => {
  service.model.always((call) => (question(call) === "q0" ? "a0" : undefined));
  const id = await batches.start({ chain: llm, cases: numbered(5), concurrency: 2 });
  await until(() => service.model.calls.length === 3);
  problem(await service.send("POST", `/v1/batches/${id}/retry`), "conflict");
  const cancelled = ok(await service.send("POST", `/v1/batches/${id}/cancel`));
  expect(cancelled).toMatchObject({
    status: "cancelled",
    counts: { succeeded: 1, failed: 0 },
    scores: { match: { count: 1 } },
  });
  expect(await statusesIn(id)).toEqual(["succeeded", ...Array(4).fill("cancelled")]);
  await until(() => service.model.calls.filter(({ hungUp }) => hungUp).length === 2);

  service.model.always(rightAnswer);
  expect(await batches.retry(id)).toMatchObject({
    status: "succeeded",
    counts: { succeeded: 5 },
    usage: { model_calls: 7 },
  });
  problem(await service.send("POST", `/v1/batches/${id}/cancel`), "conflict");
});

test("a retry runs the failed cases, and repeats no payment", async () => {
  service.model.always((call, response) => (question(call) === "q1" ? errorReply(400)(call, response) : "done"));
  const pay = { type: "http", method: "POST", url: `${service.api.url}/pay`, body: "{{input}}" };
  const chain = { type: "pipeline", steps: [pay, { type: "llm", prompt: "{{inputs.input}}" }] };
  const { id, counts } = await batches.run({ chain, cases: unlabelled(3) });
  expect([counts.failed, (await batches.retry(id)).counts.failed]).toEqual([1, 1]);
  service.model.always("done");
  expect((await batches.retry(id)).counts).toEqual({ total: 3, succeeded: 3, failed: 0 });
  expect([service.api.requests.length, service.model.calls.length]).toEqual([3, 5]);
});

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

  test("its tokens are not passed", async () => {
    service.model.always(rightAnswer);
    const { error, usage } = await batches.run({ chain: llm, cases: numbered(40), budget: { max_tokens: 100 } });
    expect([error.message, usage.model_calls]).toEqual([expect.stringContaining("max_tokens"), 6]);
  });

  /** A model that would write as many tokens as its question says, and keeps to `max_tokens`. */
  function wordy(call) {
    const wanted = Number.parseInt(question(call), 10);
    const completion_tokens = Math.min(wanted, call.body.max_tokens ?? wanted);
    const usage = { prompt_tokens: Math.ceil(call.text.length / 4), completion_tokens };
    const ending = chunk({}, completion_tokens < wanted ? "length" : "stop");
    return streamReply(chunk("done"), ending, event({ choices: [], usage }), done);
  }
  const asking = (...inputs) => inputs.map((input) => ({ inputs: { input }, expected: "done" }));
  const tokensOf = ({ usage }) => usage.input_tokens + usage.output_tokens;

  test.each([
    ["one long answer", llm, asking("5", "3000")],
    ["one long prompt", llm, asking("5", "5 ".padEnd(9000, "x"))],
    ["many dear cases after a cheap one", llm, asking("5", ...Array(12).fill("600"))],
    ["many calls of one case", { type: "map", over: "{{input}}", chain: llm }, asking(Array(12).fill("600"))],
  ])("nor by %s, and what it cut short is not scored", async (_, chain, cases) => {
    service.model.always(wordy);
    const batch = await batches.run({ chain, cases, budget: { max_tokens: 2000 } });
    expect(batch).toMatchObject({ error: { code: "budget_exceeded" }, counts: { failed: 0 } });
    expect(tokensOf(batch)).toBeLessThanOrEqual(2000);
    expect(batch.scores.match.count).toBe(batch.counts.succeeded);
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

  test("its time ends the cases that are going", async () => {
    service.model.always(hang);
    const batch = await batches.run({ chain: llm, cases: numbered(2), budget: { timeout_ms: 200 } });
    expect([batch.status, batch.error.code]).toEqual(["failed", "timeout"]);
  });
});

test("cases that wait for people hold up no other, and the batch goes on with their answers", async () => {
  const chain = { type: "approval", message: "{{input}}" };
  const { id, status } = await batches.run({ chain, cases: unlabelled(3), concurrency: 1 });
  expect([status, await statusesIn(id)]).toEqual(["waiting", Array(3).fill("waiting")]);
  for (const [index, { run_id }] of (await batches.results(id)).entries())
    ok(await service.send("POST", `/v1/runs/${run_id}/resume`, { approved: index > 0 }));
  await until(async () => (await batches.settled(id)).status === "succeeded");
  expect(await statusesIn(id)).toEqual(["failed", "succeeded", "succeeded"]);

  const waiting = await batches.run({ chain, cases: unlabelled(1) });
  expect(ok(await service.send("POST", `/v1/batches/${waiting.id}/cancel`)).status).toBe("cancelled");
});

test("a repeat with its Idempotency-Key gets the first batch, whose webhook is called once", async () => {
  const request = {
    chain: echo,
    cases: numbered(2),
    webhook: { url: `${service.api.url}/hook` },
    metadata: { pr: "7" },
  };
  const key = { headers: { "idempotency-key": "once" } };
  const [first, second] = (await Promise.all([batches.post(request, key), batches.post(request, key)])).map(ok);
  expect(second.id).toBe(first.id);
  problem(await batches.post({ ...request, concurrency: 1 }, key), "idempotency_conflict");
  await until(() => service.api.requests.length === 1);
  const { finished_at, ...ended } = await batches.settled(first.id);
  expect(JSON.parse(service.api.requests[0].body)).toMatchObject({ ...ended, metadata: { pr: "7" } });
});

test("a deleted batch takes its runs with it", async () => {
  service.model.always(hang);
  const id = await batches.start({ chain: llm, cases: numbered(1) });
  await until(() => service.model.calls.length === 1);
  const [{ run_id }] = await batches.results(id);
  ok(await service.send("DELETE", `/v1/batches/${id}`));
  for (const path of [`batches/${id}`, `runs/${run_id}`])
    problem(await service.send("GET", `/v1/${path}`), "not_found");
});

test("a case from a user's run is erased from batches too", async () => {
  const { id: run_id } = ok(await service.run(echo, { input: "private" }, { user: "ada" }));
  ok(await service.send("POST", "/v1/datasets/real/cases", [{ run_id }, { input: "public" }]));
  const { id } = await batches.run({ chain: echo, dataset: "real" });
  const [theirs] = await batches.results(id);
  ok(await service.send("DELETE", "/v1/users/ada"));
  expect(await batches.results(id)).toMatchObject([{ text: "public" }]);
  problem(await service.send("GET", `/v1/runs/${theirs.run_id}`), "not_found");
});
