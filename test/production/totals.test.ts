import { expect, onTestFinished, test } from "vitest";
import { migrations } from "../../src/service/store/migrations/all.js";
import { insertRun } from "../../src/service/store/run-writes.js";
import { newId } from "../../src/service/store/time-ids.js";
import { usageStore } from "../../src/service/store/usage.js";
import { runUsageOf } from "../../src/service/usage/run-usage.js";
import { UsageTotals } from "../../src/service/usage/usage.js";
import { freshSettings, openScratch } from "../store/scratch-store.js";
import { ok, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";

/** A store with no service, where ended runs are written directly, and as many replicas count them as a test asks for. */
async function openTotals() {
  const { database } = await openScratch(await freshSettings(), { migrations });
  const ended = ({ user = undefined, ms = 1 }) => {
    const usage = runUsageOf({ status: "succeeded", created_at: "2026-03-01T12:00:00Z" }, [], ms);
    const run = { id: newId(), namespace: "default", status: "succeeded", epoch: 1, durable: false };
    return insertRun({ ...run, user, usage, run: "{}", request: "{}" });
  };
  return {
    database,
    add: (count, runOf = (_) => ({})) =>
      database.commit(Array.from({ length: count }, (_, n) => ended(runOf(n))).flat()),
    replica: () => new UsageTotals(usageStore(database)),
  };
}

test("replicas that count at the same time, while runs end and a user is erased, count each run once", async () => {
  const { add, replica, database } = await openTotals();
  await add(600, (n) => ({ user: n % 2 ? "erased" : "kept" }));
  await database.commit([{ sql: "delete from runs where user_id = 'erased'", parameters: [] }]);
  await Promise.all([
    replica().catchUp(),
    add(50),
    replica().forget("default", "erased"),
    replica().catchUp(),
    add(50),
  ]);
  const { data } = await replica().report("default", { group_by: ["user"] });
  expect(data.map(({ user, runs }) => [user, runs])).toEqual([
    [undefined, 400],
    ["kept", 300],
  ]);
  for (const table of ["usage_totals", "usage_changes"])
    expect(JSON.stringify(await database.all(`select * from ${table}`))).not.toContain("erased");
});

test("percentiles are within 2% of the true ones", async () => {
  const { add, replica } = await openTotals();
  await add(200, (n) => ({ ms: (n + 1) ** 2 }));
  const [{ p50_ms, p95_ms }] = (await replica().report("default", {})).data;
  expect(Math.abs(p50_ms / 100 ** 2 - 1)).toBeLessThan(0.02);
  expect(Math.abs(p95_ms / 190 ** 2 - 1)).toBeLessThan(0.02);
});

test("a report on many users comes in pages, which hold each user once", async () => {
  const { add, replica } = await openTotals();
  await add(4100, (n) => ({ user: `üser ${n}` }));
  const first = await replica().report("default", { group_by: ["user"] });
  const second = await replica().report("default", { group_by: ["user"], cursor: first.next_cursor });
  expect(second.next_cursor).toBeUndefined();
  const users = [...first.data, ...second.data].map(({ user }) => user);
  expect([users.length, new Set(users).size]).toEqual([4100, 4100]);
}, 60_000);

test("a kill loses no run that had answered, and a run that is recovered counts once", async () => {
  const world = await createWorld();
  onTestFinished(() => world.close());
  const killed = await startProcess(world);
  onTestFinished(() => killed.stop());
  const chain = await killed.define({ type: "pipeline", steps: [{ type: "llm" }, { type: "llm" }] });
  world.model.script("One", hang, "One", "Two", "Two");
  const id = await killed.submit(chain, { input: "Hello" });
  await until(() => world.model.calls.length === 2);
  ok(await killed.run(chain, { input: "Hello" }));
  await killed.stop();

  const service = await startProcess(world);
  onTestFinished(() => service.stop());
  expect((await service.settled(id)).status).toBe("succeeded");
  expect((await service.get("/v1/usage")).data).toMatchObject([
    { runs: 2, failed: 0, model_calls: 4, input_tokens: 40 },
  ]);
}, 120_000);
