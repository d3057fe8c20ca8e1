import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { faultyLink } from "./faulty-link.js";
import { addNote, freshSettings, noteIds, openScratch, patiently } from "./scratch-store.js";

const unavailable = { code: "storage_unavailable" };
const quick = { takeover_ms: 1000 };

function overhear({ cluster }) {
  const heard = [];
  cluster.listen({ signalled: (signal, id) => heard.push(`${signal} ${id}`), reconnected: () => heard.push("again") });
  return heard;
}

test("replicas that start together all come up", async () => {
  const settings = await freshSettings();
  const stores = await Promise.all([1, 2, 3, 4].map(() => openScratch(settings)));
  expect(await stores[0].database.get("select count(*) as n from replicas")).toEqual({ n: 4 });
});

test("commits that deadlock are tried again", async () => {
  const { database } = await openScratch(await freshSettings());
  await database.commit([addNote("a"), addNote("b")]);
  const append = (id) => ({ sql: "update notes set body = body || 'x' where id = ?", parameters: [id] });
  const pause = { sql: "select pg_sleep(0.2)", parameters: [] };
  await Promise.all([
    database.commit([append("a"), pause, append("b")]),
    database.commit([append("b"), pause, append("a")]),
  ]);
  expect(await database.all("select body from notes")).toEqual([{ body: "xx" }, { body: "xx" }]);
});

test("signals reach the other replicas in order, and are not echoed", async () => {
  const settings = await freshSettings();
  const [one, two] = [await openScratch(settings), await openScratch(settings)];
  const [heardByOne, heardByTwo] = [overhear(one), overhear(two)];
  const ids = Array.from({ length: 2000 }, (_, index) => `"é\0${index}`);
  for (const id of ids) one.cluster.signal("changed", id);
  await vi.waitFor(() => expect(heardByTwo).toHaveLength(ids.length), patiently);
  expect(heardByTwo).toEqual(ids.map((id) => `changed ${id}`));

  two.cluster.signal("report", "last");
  await two.close();
  await vi.waitFor(() => expect(heardByOne).toEqual(["report last"]), patiently);
});

test("a replica that closes has departed at once, and a silent one after the takeover time", async () => {
  const settings = await freshSettings();
  const link = await faultyLink(settings);
  const stores = await Promise.all([settings, settings, settings, link].map((place) => openScratch(place, quick)));
  const replicas = stores.map(({ cluster }) => cluster.replica);
  const departed = () => stores[0].cluster.departed(replicas);

  await stores[2].close();
  expect(await departed()).toEqual([replicas[2]]);
  link.silence();
  await vi.waitFor(async () => expect(await departed()).toEqual(replicas.slice(2)), patiently);
  link.mend();
  await vi.waitFor(async () => expect(await departed()).toEqual([replicas[2]]), patiently);
});

test("a replica that was out of touch itself gives the others the whole takeover time", async () => {
  const { database, cluster } = await openScratch(await freshSettings(), { takeover_ms: 60_000 });
  const change = (sql) => database.commit([{ sql, parameters: [] }]);
  const longAgo = "now() - interval '1 hour'";
  const isInTouch = "select from replicas where seen_at > now() - interval '1 minute'";

  await change(`insert into replicas values ('other', ${longAgo}, ${longAgo})`);
  await change(`update replicas set seen_at = ${longAgo}, in_touch_since = ${longAgo}`);
  expect(await cluster.departed(["other"])).toEqual([]);
  await vi.waitFor(async () => expect(await database.all(isInTouch)).toHaveLength(1), patiently);
  expect(await cluster.departed(["other"])).toEqual([]);
  await change("update replicas set in_touch_since = in_touch_since - interval '1 minute'");
  expect(await cluster.departed(["other"])).toEqual(["other"]);
});

test("in an outage everything is storage_unavailable, and afterwards it all works again by itself", async () => {
  const settings = await freshSettings();
  const link = await faultyLink(settings);
  const [store, other] = [await openScratch(link, quick), await openScratch(settings, quick)];
  const { database, cluster } = store;
  const [heard, heardByOther] = [overhear(store), overhear(other)];
  const interrupted = database.commit([addNote("half"), { sql: "select pg_sleep(1)", parameters: [], orElse: "no" }]);
  await sleep(100);

  link.cut();
  const calls = [interrupted, database.probe(), noteIds(database), database.commit([addNote("a")])];
  for (const outcome of await Promise.allSettled(calls)) expect(outcome.reason).toMatchObject(unavailable);
  cluster.signal("changed", "lost");

  link.mend();
  await vi.waitFor(() => expect([heard, heardByOther]).toEqual([["again"], ["again"]]), patiently);
  await database.probe();
  expect(await noteIds(database)).toEqual([]);
  other.cluster.signal("changed", "found");
  await vi.waitFor(() => expect(heard).toContain("changed found"), patiently);
});

test("the probe does not wait for a server that has gone silent", async () => {
  const link = await faultyLink(await freshSettings());
  const { database } = await openScratch(link);
  link.silence();
  await expect(database.probe()).rejects.toThrow("PostgreSQL does not answer");
  link.mend();
  await database.probe();
});
