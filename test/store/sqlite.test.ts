import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Connection } from "../../src/service/store/sqlite/connection.js";
import { addNote, freshSettings, noteIds, openScratch, scratchMigrations } from "./scratch-store.js";

const freshFolder = async () => ({ data: join((await freshSettings()).data, "data") });
const unavailable = { code: "storage_unavailable" };

test("the database is private, synced in full and open to other readers", async () => {
  const { data } = await freshFolder();
  const { database } = await openScratch({ data });
  await database.commit([addNote("a")]);
  const modes = [data, database.file, `${database.file}-wal`].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
  expect(await database.get("select * from pragma_synchronous, pragma_journal_mode")).toEqual({
    synchronous: 2,
    journal_mode: "wal",
  });
  expect(await noteIds(new Connection(database.file))).toEqual(["a"]);
});

test("the commits of one turn share a transaction", async () => {
  const { database } = await openScratch(await freshFolder());
  await database.all("pragma wal_checkpoint(truncate)");
  await Promise.all(Array.from({ length: 50 }, (_, index) => database.commit([addNote(`n${index}`)])));
  // Each transaction would add at least a page to the log.
  expect((await database.all("pragma wal_checkpoint"))[0].log).toBeLessThan(5);
});

test("a second process is refused, until the first is killed, and what that one committed is there", async () => {
  const { data } = await freshFolder();
  const program = `
    import { openSqlite } from "#built/src/service/store/sqlite/open-sqlite.js";
    const [data, migrations, statement] = JSON.parse(process.argv[1]);
    globalThis.store = await openSqlite(data, migrations, {}, console);
    await store.database.commit([statement]);
    console.log("committed");
    process.stdin.resume();`;
  const input = JSON.stringify([data, scratchMigrations, addNote("a")]);
  const first = spawn(process.execPath, ["--input-type=module", "-e", program, input]);
  onTestFinished(() => first.kill("SIGKILL"));
  await once(first.stdout, "data");

  await expect(openScratch({ data })).rejects.toThrow("another Chainyard process is using it");
  first.kill("SIGKILL");
  await once(first, "exit");
  expect(await noteIds((await openScratch({ data })).database)).toEqual(["a"]);
});

test("a full disk fails only what does not fit, shows in the probe, and passes by itself", async () => {
  const { database } = await openScratch(await freshFolder());
  const { page_count } = await database.get("pragma page_count");
  await database.all(`pragma max_page_count = ${page_count + 4}`);
  const large = [addNote("large", "x".repeat(100_000))];

  const outcomes = await Promise.allSettled([[addNote("a")], large, [addNote("b")]].map((one) => database.commit(one)));
  expect(outcomes).toMatchObject([{ status: "fulfilled" }, { reason: unavailable }, { status: "fulfilled" }]);
  await expect(database.probe()).rejects.toThrow("the disk is full");
  expect(await noteIds(database)).toEqual(["a", "b"]);

  await database.all("pragma max_page_count = 1000000");
  await database.probe();
  await database.commit(large);
});

test("another program's write lock makes the store unavailable while it lasts", async () => {
  const { database } = await openScratch(await freshFolder());
  const other = new Connection(database.file);
  other.script("begin immediate");
  await expect(database.commit([addNote("a")])).rejects.toMatchObject(unavailable);
  other.script("rollback");
  await database.commit([addNote("a")]);
});

test("a deleted row is soon in none of the files", async () => {
  const { database } = await openScratch(await freshFolder());
  const isOnDisk = () => [database.file, `${database.file}-wal`].some((path) => readFileSync(path).includes("private"));
  await database.commit([addNote("a", "private ".repeat(5000))]);
  expect(isOnDisk()).toBe(true);

  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  await database.commit([{ sql: "delete from notes", parameters: [] }]);
  vi.runOnlyPendingTimers();
  expect(isOnDisk()).toBe(false);
});

test("a parameter that libsql would abort on is an ordinary error", async () => {
  const { database } = await openScratch(await freshFolder());
  await expect(database.get("select ?", [true])).rejects.toThrow("boolean");
});

test("every other replica has departed", async () => {
  const { cluster } = await openScratch(await freshFolder());
  expect(await cluster.departed(["earlier", cluster.replica])).toEqual(["earlier"]);
});
