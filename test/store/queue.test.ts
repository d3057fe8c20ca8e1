import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { RunQueue } from "../../src/service/store/run-queue.js";
import { freshSettings, log, openScratch, patiently } from "./scratch-store.js";

/** A queue whose runs claim their row, and then last until the test ends them. An id's letter is its namespace. */
async function openQueue(workers) {
  const { database, cluster } = await openScratch(await freshSettings());
  const queue = new RunQueue(database, cluster, workers, log);
  onTestFinished(() => queue.stop());
  const setStatus = (id, status) => {
    const sql = "insert into runs values (?, ?, ?, null) on conflict (id) do update set status = excluded.status";
    return database.commit([{ sql, parameters: [id, id[0], status] }]);
  };
  const [started, refused] = [[], []];
  const endings = new Map();
  return {
    queue,
    refused,
    async enqueue(...ids) {
      for (const id of ids) await setStatus(id, "queued");
      queue.announce();
    },
    start: () =>
      queue.start(async (id) => {
        if (id.endsWith("!")) throw new Error(`${refused.push(id)} tries at a run that cannot be claimed`);
        await setStatus(id, "running");
        started.push(id);
        await new Promise((resolve) => endings.set(id, resolve));
      }),
    end: (id) => endings.get(id)(),
    /** These runs, and no others, have started since the last time of asking. */
    async expectStarted(...ids) {
      await vi.waitFor(() => expect(started.length).toBeGreaterThanOrEqual(ids.length), patiently);
      await sleep(60);
      expect(started.splice(0).sort()).toEqual(ids);
    },
  };
}

test("runs are handed out oldest first, and no more at once than the limit", async () => {
  const { enqueue, start, end, expectStarted } = await openQueue(2);
  await enqueue("a1", "a2", "a3", "a4");
  start();
  await expectStarted("a1", "a2");
  end("a2");
  await expectStarted("a3");
});

test("a namespace is lent one worker at once, and then gets those that come free until the shares are even", async () => {
  const { enqueue, start, end, expectStarted } = await openQueue(4);
  await enqueue("a1", "a2", "a3", "a4", "a5", "a6");
  start();
  await expectStarted("a1", "a2", "a3", "a4");
  await enqueue("b1", "b2", "b3");
  await expectStarted("b1");
  end("a1");
  await expectStarted();
  end("a2");
  await expectStarted("b2");
  end("a3");
  await expectStarted("a5");
});

test("no more than twice the limit are lent, and then namespaces go in rotation", async () => {
  const { enqueue, start, end, expectStarted } = await openQueue(1);
  await enqueue("a1", "a2", "b1", "b2", "c1", "c2");
  start();
  await expectStarted("a1", "b1");
  for (const [ended, next] of Object.entries({ a1: "c1", b1: "a2", c1: "b2", a2: "c2" })) {
    end(ended);
    await expectStarted(next);
  }
});

test("a run that is queued anew before its execution has ended is not lost", async () => {
  const { enqueue, start, end, expectStarted } = await openQueue(2);
  start();
  await enqueue("a1");
  await expectStarted("a1");
  await enqueue("a1");
  await expectStarted();
  end("a1");
  await expectStarted("a1");
});

test("a run that cannot be claimed neither spins nor blocks, and is tried again", async () => {
  const { enqueue, start, refused, expectStarted, end } = await openQueue(1);
  await enqueue("a1!", "a2");
  start();
  await expectStarted("a2");
  end("a2");
  await vi.waitFor(() => expect(refused.length).toBeGreaterThan(1), patiently);
  expect(refused.length).toBeLessThan(4);
});

test("a paused namespace waits, and others go on", async () => {
  const { queue, enqueue, start, expectStarted } = await openQueue(4);
  start();
  await queue.whilePaused("a", async () => {
    await enqueue("a1", "b1");
    await expectStarted("b1");
  });
  await expectStarted("a1");
});

test("a stopped queue hands out nothing", async () => {
  const { queue, enqueue, start, expectStarted } = await openQueue(4);
  start();
  queue.stop();
  await enqueue("a1");
  await expectStarted();
});
