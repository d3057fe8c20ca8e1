import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { batchesOf, numbered, question, rightAnswer } from "./batching.js";

const service = useService(() => ({
  file: { limits: { takeover_ms: 1000 } },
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
