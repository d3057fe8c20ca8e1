import fc from "fast-check";
import { expect, test } from "vitest";
import { addNote, freshSettings, noteIds, openScratch } from "./scratch-store.js";

const openDatabase = async () => (await openScratch(await freshSettings())).database;
const touch = (id, orElse) => ({ sql: "update notes set body = 'touched' where id = ?", parameters: [id], orElse });

test("values come back as they went in, and a row holds its columns alone", async () => {
  const database = await openDatabase();
  const bytes = new Uint8Array([9, 0, 255, 9]).subarray(1, 3);
  const parameters = ["a", null, Number.MAX_SAFE_INTEGER, 0.25, bytes];
  await database.commit([{ sql: "insert into notes values (?, ?, ?, ?, ?)", parameters }]);

  const row = { id: "a", body: null, amount: Number.MAX_SAFE_INTEGER, ratio: 0.25, bytes: Buffer.from([0, 255]) };
  expect(await database.get("select * from notes")).toStrictEqual(row);
  expect(await database.all("select * from notes")).toStrictEqual([row]);
  expect(await database.get("select * from notes where id = ?", [null])).toBeUndefined();
});

test("counts, sums and truth values are numbers, and a whole number stays whole", async () => {
  const database = await openDatabase();
  await database.commit([{ sql: "insert into notes (id, body, amount) values ('a', ?, 7)", parameters: [4] }]);
  const sql = "select count(*) as n, sum(amount / ?) as half, max(body) as body, 1 < 2 as yes from notes";
  expect(await database.get(sql, [2])).toEqual({ n: 1, half: 3, body: "4", yes: 1 });
});

test("any text is kept and found exactly, with NUL and lone surrogates", async () => {
  const database = await openDatabase();
  const unit = fc.constantFrom("\0", "\ud83d", "\ude00", "\uffff", "0000", "d", "é", "'", "?", "\\");
  const texts = [...new Set(fc.sample(fc.string({ unit }), { seed: 1, numRuns: 200 }))];
  await database.commit(texts.map((text) => addNote(text, text)));
  for (const text of texts) {
    expect(await database.all("select body from notes where id = ?", [text])).toEqual([{ body: text }]);
  }
});

test("a question mark in quotes or a comment is no parameter", async () => {
  const database = await openDatabase();
  const row = await database.get(`select 'it''s ?' as "a?", /* ? */ ? as b -- isn't it?`, ["x"]);
  expect(row).toEqual({ "a?": "it's ?", b: "x" });
});

test("a missing parameter is refused, not filled from the last use", async () => {
  const database = await openDatabase();
  await database.commit([addNote("a")]);
  await expect(database.commit([{ ...addNote("b"), parameters: ["b"] }])).rejects.toThrow("takes 2 parameters");
});

test("an unmet condition writes nothing and gives its name, whatever follows it", async () => {
  const database = await openDatabase();
  expect(await database.commit([touch("nobody", "gone")])).toBe("gone");
  const statements = [addNote("a"), touch("a", "first"), touch("nobody", "second"), addNote("a"), touch("a", "third")];
  expect(await database.commit(statements)).toBe("second");
  expect(await noteIds(database)).toEqual([]);
  expect(await database.commit([addNote("a"), touch("a", "first"), addNote("b")])).toBeUndefined();
  expect(await noteIds(database)).toEqual(["a", "b"]);
});

test("a statement that gives rows can be a condition", async () => {
  const database = await openDatabase();
  const exists = { sql: "select 1 from notes where id = 'a'", parameters: [], orElse: "absent" };
  expect(await database.commit([exists, addNote("b")])).toBe("absent");
  expect(await database.commit([addNote("a"), exists, addNote("b")])).toBeUndefined();
});

test.each([
  ["a duplicate", [addNote("x"), addNote("x")]],
  ["a syntax error", [addNote("x"), { sql: "insert inot notes", parameters: [] }]],
  [
    "a broken reference that shows only at the end",
    [addNote("x"), { sql: "insert into tags values (?)", parameters: ["?"] }],
  ],
])("a commit with %s writes nothing, and does not fail its neighbours", async (_, bad) => {
  const database = await openDatabase();
  const [before, failed, unmet, after] = await Promise.allSettled([
    database.commit([addNote("a")]),
    database.commit(bad),
    database.commit([addNote("y"), touch("nobody", "gone")]),
    database.commit([addNote("b"), addNote("c")]),
  ]);
  expect([before.status, failed.status, unmet.value, after.status]).toEqual([
    "fulfilled",
    "rejected",
    "gone",
    "fulfilled",
  ]);
  expect(failed.reason.code).not.toBe("storage_unavailable");
  expect(await noteIds(database)).toEqual(["a", "b", "c"]);
});

test("a commit of many statements is still all or nothing", async () => {
  const database = await openDatabase();
  const many = Array.from({ length: 700 }, (_, index) => addNote(`n${index}`));
  await expect(database.commit([...many, addNote("n0")])).rejects.toThrow();
  expect(await noteIds(database)).toEqual([]);
  await database.commit(many);
  expect(await noteIds(database)).toHaveLength(700);
});

test("of many who claim one row at once, one wins", async () => {
  const database = await openDatabase();
  await database.commit([addNote("prize")]);
  const claim = {
    sql: "update notes set body = 'won' where id = 'prize' and body = ''",
    parameters: [],
    orElse: "lost",
  };
  const results = await Promise.all(Array.from({ length: 30 }, (_, n) => database.commit([claim, addNote(`n${n}`)])));
  expect(results.filter((result) => result === undefined)).toHaveLength(1);
  expect(await noteIds(database)).toHaveLength(2);
});

test("closing finishes the commits that were asked for, and refuses later ones", async () => {
  const settings = await freshSettings();
  const store = await openScratch(settings);
  await store.database.probe();
  const commits = Array.from({ length: 40 }, (_, index) => store.database.commit([addNote(`n${index}`)]));
  await Promise.all([store.close(), ...commits]);
  await expect(store.database.commit([addNote("late")])).rejects.toMatchObject({ code: "storage_unavailable" });
  await expect(store.database.probe()).rejects.toMatchObject({ code: "storage_unavailable" });
  expect(await noteIds((await openScratch(settings)).database)).toHaveLength(40);
});

test("a large commit is written whole or not at all, beside small ones", async () => {
  const database = await openDatabase();
  const bytes = Buffer.alloc(4 * 1024 * 1024, "abc").subarray(1);
  const body = "é\0\ud83d".repeat(50_000);
  const large = (id) => ({
    sql: "insert into notes (id, body, bytes) values (?, ?, ?)",
    parameters: [id, body, bytes],
  });
  const outcomes = await Promise.allSettled([
    database.commit([large("a")]),
    database.commit([large("b"), touch("none", "gone")]),
    database.commit([large("c"), addNote("c")]),
    database.commit([addNote("d")]),
  ]);
  expect(outcomes.map(({ status, value }) => value ?? status)).toEqual(["fulfilled", "gone", "rejected", "fulfilled"]);
  expect(await noteIds(database)).toEqual(["a", "d"]);
  const row = await database.get("select body, bytes from notes where id = 'a'");
  expect([row.body === body, row.bytes.equals(bytes)]).toEqual([true, true]);
});
