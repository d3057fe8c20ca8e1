import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService(() => ({
  env: { CHAINYARD_MODEL: "cheap" },
  file: { models: { cheap: { price: { input: 1000, output: 2000 } }, free: {} } },
}));
const { define, run, send, get } = service;

const input = { input: "Hello" };
const steps = (...steps) => ({ type: "pipeline", steps });
const usageOf = async (chain, groups = "") => (await get(`/v1/usage?chain=${chain}&group_by=${groups}`)).data;
const rate = async (id, score) => ok(await send("POST", `/v1/runs/${id}/feedback`, { score }));

test("runs are added up by any groups, and a run with two models is one run unless models are told apart", async () => {
  service.model.always("Hi");
  const chain = await define({ type: "llm" });
  const { created_at } = ok(await run(chain, input, { user: "ada" }));
  service.model.script(errorReply(400));
  await run(chain, input);
  await define(steps({ type: "llm" }, { type: "llm", model: "free" }), chain);
  ok(await run(chain, input, { user: "ada" }));
  await define(gives({ output: "Hi" }), chain);
  ok(await run(chain, input, { user: "bob" }));

  const times = { p50_ms: expect.any(Number), p95_ms: expect.any(Number) };
  expect(await usageOf(chain)).toEqual([
    { runs: 4, failed: 1, model_calls: 4, input_tokens: 30, output_tokens: 15, cost: 0.04, scored: 0, ...times },
  ]);
  const table = async (groups, ...figures) =>
    (await usageOf(chain, groups)).map((row) => [...groups.split(","), ...figures].map((name) => row[name] ?? "-"));
  expect(await table("model", "runs", "model_calls", "cost")).toEqual([
    ["-", 1, 0, "-"],
    ["cheap", 3, 3, 0.04],
    ["free", 1, 1, "-"],
  ]);
  expect(await table("user,version", "runs", "failed")).toEqual([
    ["-", 1, 1, 1],
    ["ada", 1, 1, 0],
    ["ada", 2, 1, 0],
    ["bob", 3, 1, 0],
  ]);
  expect((await table("day,chain,key"))[0]).toEqual([created_at.slice(0, 10), chain, "-"]);
});

test("since and until choose whole days, and the answer says which", async () => {
  const chain = await define(gives({ output: "Hi" }));
  const { created_at } = ok(await run(chain));
  const [today, tomorrow] = [0, 1].map((days) => new Date(Date.parse(created_at) + days * 864e5).toJSON().slice(0, 10));
  const within = (range) => get(`/v1/usage?chain=${chain}&${range}`);
  expect(await within(`since=${created_at}&until=${today}T23:59:59Z`)).toMatchObject({
    data: [{ runs: 1 }],
    since: today,
    until: tomorrow,
  });
  for (const range of [`since=${tomorrow}`, `until=${today}`]) expect((await within(range)).data).toEqual([]);
});

test.each(["group_by=week", "since=yesterday", "since=2026-02-30", "since=2026-03-02&until=2026-03-01", "cursor=a.b"])(
  "the query %s is refused",
  async (query) => {
    expect(problem(await send("GET", `/v1/usage?${query}`), "invalid_request").detail).toContain(query.split("=")[0]);
  },
);

test("the score is the mean of each run's latest feedback, and the totals outlive the runs and the chain", async () => {
  const chain = await define(gives({ output: "Hi" }));
  const ids = await Promise.all([1, 2, 3].map(async () => ok(await run(chain)).id));
  await rate(ids[0], 1);
  await rate(ids[1], 1);
  expect(await usageOf(chain)).toMatchObject([{ runs: 3, scored: 2, score: 1 }]);
  await rate(ids[1], 0.5);
  for (const id of ids) ok(await send("DELETE", `/v1/runs/${id}`));
  ok(await send("DELETE", `/v1/chains/${chain}`));
  await service.restart();
  expect(await usageOf(chain)).toMatchObject([{ runs: 3, scored: 2, score: 0.75 }]);
});

test("a run that waits is counted at once, once, and without the time that it waited", async () => {
  service.model.always("Hi");
  const chain = await define(
    steps({ type: "llm" }, { type: "approval", message: "Go on?" }, { type: "llm", prompt: "On" }),
  );
  const { id } = ok(await run(chain, input));
  expect(await usageOf(chain)).toMatchObject([{ runs: 1, model_calls: 1, cost: 0.02 }]);
  await sleep(300);
  ok(await send("POST", `/v1/runs/${id}/resume`, { approved: true }));
  const { created_at, finished_at } = await service.settled(id);
  const [row] = await usageOf(chain);
  expect(row).toMatchObject({ runs: 1, model_calls: 2, cost: 0.04 });
  expect(row.p50_ms).toBeLessThan((Date.parse(finished_at) - Date.parse(created_at) - 290) * 1.02);
});

test("a repeated request is one run, a replay pays for nothing, and a cancelled run has not failed", async () => {
  service.model.script("Hi", hang);
  const chain = await define({ type: "llm" });
  const once = () => run(chain, input, {}, { headers: { "idempotency-key": chain } });
  await once();
  ok(await send("POST", `/v1/runs/${ok(await once()).id}/replay`, {}));
  expect(await usageOf(chain)).toMatchObject([{ runs: 2, model_calls: 1 }]);
  const id = await service.submit(chain, input);
  await until(() => service.model.calls.length === 2);
  ok(await send("POST", `/v1/runs/${id}/cancel`));
  expect(await usageOf(chain)).toMatchObject([{ runs: 3, failed: 0, model_calls: 2 }]);
});

test("a batch's runs are counted apart, and so are other namespaces'", async () => {
  service.model.always("Hi");
  const chain = await define({ type: "llm" });
  ok(await run(chain, input));
  const { id } = ok(await send("POST", "/v1/batches", { chain, cases: [{ inputs: input }, { inputs: input }] }));
  await get(`/v1/batches/${id}?wait_ms=25000`);
  expect(await get(`/v1/usage?chain=${chain}`)).toMatchObject({
    data: [{ runs: 1 }],
    batches: [{ runs: 2, cost: 0.04 }],
  });
  const elsewhere = await send("GET", "/v1/usage", undefined, { headers: { namespace: "other" } });
  expect(ok(elsewhere)).toEqual({ data: [], batches: [] });
});

test("an erased user's runs stay in the totals, under no name", async () => {
  service.model.always("Hi");
  const chain = await define(steps({ type: "llm" }, { type: "approval", message: "Go on?" }));
  for (const user of ["erased", "kept", undefined]) ok(await run(chain, input, { user }));
  await usageOf(chain);
  ok(await run(chain, input, { user: "erased" }));
  ok(await send("DELETE", "/v1/users/erased"));
  expect((await usageOf(chain, "user")).map(({ user, runs, cost }) => [user, runs, cost])).toEqual([
    [undefined, 3, 0.06],
    ["kept", 1, 0.02],
  ]);
  expect(await usageOf(chain)).toMatchObject([{ runs: 4, cost: 0.08 }]);
});

test("a mistyped group is refused with the groups that there are", async () => {
  const { body } = await service.send("GET", "/v1/usage?group_by=day,modle");
  expect(body.detail).toMatch(/\/group_by has an item that must be "day", "chain"/);
});
