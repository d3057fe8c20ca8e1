import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { freshSettings, openScratch, patiently } from "./scratch-store.js";

/** A queue whose runs claim their row, and then last until the test ends them. */
async function openQueue(background_runs) {
  const { database, queue } = await openScratch(await freshSettings(), { background_runs });
  const setStatus = (id, status) => {
    const sql = "insert into runs values (?, ?) on conflict (id) do update set status = excluded.status";
    return database.commit([{ sql, parameters: [id, status] }]);
  };
  const started = [];
  const endings = new Map();
  return {
    queue,
    started,
    async enqueue(id, epoch = 0) {
      await setStatus(id, "queued");
      await queue.add(id, epoch);
    },
    start: () =>
      queue.start(async (id) => {
        await setStatus(id, "running");
        started.push(id);
        await new Promise((resolve, reject) => endings.set(id, { resolve, reject }));
      }),
    end: (id) => endings.get(id).resolve(),
    fail: (id) => endings.get(id).reject(new Error("failed")),
    async expectStarted(ids) {
      await vi.waitFor(() => expect(started.length).toBeGreaterThanOrEqual(ids.length), patiently);
      await sleep(60);
      expect(started.toSorted()).toEqual(ids);
    },
  };
}

test("runs are handed out oldest first, and no more at once than the limit", async () => {
  const { enqueue, start, end, fail, expectStarted } = await openQueue(2);
  for (const id of ["a", "b", "c", "d", "e"]) await enqueue(id);
  await start();
  await expectStarted(["a", "b"]);
  end("b");
  await expectStarted(["a", "b", "c"]);
  fail("a");
  await expectStarted(["a", "b", "c", "d"]);
});

test("adding a run again does nothing while it waits or executes", async () => {
  const { queue, enqueue, start, end, expectStarted } = await openQueue(4);
  await enqueue("a");
  await queue.add("a", 0);
  await start();
  await expectStarted(["a"]);
  await queue.add("a", 0);
  end("a");
  await enqueue("b");
  await expectStarted(["a", "b"]);
});

test.each(["end", "fail"])("the same run and epoch can be added again after its execution's %s", async (ending) => {
  const run = await openQueue(1);
  await run.start();
  await run.enqueue("a");
  await run.expectStarted(["a"]);
  run[ending]("a");
  await run.enqueue("b");
  await run.expectStarted(["a", "b"]);
  await run.enqueue("a");
  run.end("b");
  await run.expectStarted(["a", "a", "b"]);
});

test("a run that is queued anew before its execution has ended is not lost", async () => {
  const { enqueue, start, end, expectStarted } = await openQueue(1);
  await start();
  await enqueue("a");
  await expectStarted(["a"]);
  await enqueue("a", 1);
  end("a");
  await expectStarted(["a", "a"]);
});

test("a stopped queue hands out nothing, waits for nobody, and still takes runs", async () => {
  const { queue, enqueue, start, expectStarted } = await openQueue(4);
  await start();
  await enqueue("a");
  await expectStarted(["a"]);
  await queue.stop();
  await enqueue("b");
  await expectStarted(["a"]);
});
