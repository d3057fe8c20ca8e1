import { expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const { define, run, chat, send, get } = service;

const says = (word, more = {}) => gives({ output: word, ...more });
const point = (name, body) => send("PUT", `/v1/chains/${name}/aliases/prod`, body);
const share = async (name, percent) => ok(await point(name, { version: 1, canary: { version: 2, percent } }));
const users = Array.from({ length: 60 }, (_, n) => `user-${n}`);

async function twoVersions(second = says("new")) {
  return define(second, await define(says("old")));
}

async function usersOnCanary(name) {
  const runs = await Promise.all(users.map(async (user) => ok(await run(`${name}@prod`, {}, { user }))));
  return runs.filter(({ chain }) => chain.version === 2).map(({ user }) => user);
}

test("a canary gets its share of the users, who stay with it as the share grows and after a restart", async () => {
  const name = await define(says("new"), await define(says("old"), "support"));
  const alias = { name, alias: "prod", version: 1, canary: { version: 2, percent: 20 } };
  expect(await share(name, 20)).toEqual(alias);
  expect(await get(`/v1/chains/${name}@prod`)).toMatchObject({ version: 1, canaries: { prod: alias.canary } });
  const few = await usersOnCanary(name);
  expect(Math.abs(few.length - 12)).toBeLessThan(7);

  await service.restart();
  expect(await usersOnCanary(name)).toEqual(few);
  await share(name, 60);
  const more = await usersOnCanary(name);
  expect(more).toEqual(expect.arrayContaining(few));
  expect(Math.abs(more.length - 36)).toBeLessThan(9);
  await share(name, 0);
  expect(await usersOnCanary(name)).toEqual([]);
});

test("a conversation with no user keeps the version of its first turn", async () => {
  const name = await twoVersions();
  await share(name, 50);
  const turns = (ids) =>
    Promise.all(ids.map(async (conversation_id) => ok(await chat(`${name}@prod`, "Hello", { conversation_id }))));
  const first = await turns(Array(30).fill(undefined));
  const second = await turns(first.map(({ conversation_id }) => conversation_id));
  expect(second.map(({ text }) => text)).toEqual(first.map(({ text }) => text));
  expect(new Set(first.map(({ text }) => text)).size).toBe(2);
});

test("runs with neither a user nor a conversation are shared out one by one", async () => {
  const name = await twoVersions();
  await share(name, 50);
  const texts = await Promise.all(users.slice(30).map(async () => ok(await run(`${name}@prod`)).text));
  expect(new Set(texts).size).toBe(2);
});

test("every protocol reaches the canary, while refs and batches stay on the main version", async () => {
  const name = await twoVersions();
  await share(name, 100);
  const ref = `${name}@prod`;
  const messages = [{ role: "user", content: "Hello" }];
  expect(ok(await send("POST", "/v1/chat/completions", { model: ref, messages })).choices[0].message.content).toBe(
    "new",
  );
  expect((await service.settled(await service.submit(ref))).text).toBe("new");
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: ref, arguments: {} } };
  const headers = { accept: "application/json, text/event-stream" };
  expect((await send("POST", "/mcp", call, { headers })).text).toContain('"output":"new"');

  expect(ok(await run({ type: "ref", chain: ref })).text).toBe("old");
  const { id } = ok(await send("POST", "/v1/batches", { chain: ref, cases: [{ inputs: {} }] }));
  await get(`/v1/batches/${id}?wait_ms=25000`);
  expect((await get(`/v1/batches/${id}/results`)).data[0].text).toBe("old");
});

test("a canary that would break the alias's callers needs force, once", async () => {
  const name = await twoVersions(gives({ other: "new" }));
  const canary = { version: 2, percent: 10 };
  expect(problem(await point(name, { version: 1, canary }), "breaking_change").errors[0].path).toBe("/outputs/output");
  problem(await run(`${name}@prod`), "not_found");
  ok(await point(name, { version: 1, canary, force: true }));
  await share(name, 50);
  problem(await point(name, { version: 2 }), "breaking_change");
});

test("a canary can always be taken away, even one that gave more outputs", async () => {
  const name = await twoVersions(says("new", { extra: 1 }));
  await share(name, 100);
  ok(await point(name, { version: 1 }));
  expect(await usersOnCanary(name)).toEqual([]);
  expect((await get(`/v1/chains/${name}`)).canaries).toBeUndefined();
});

test.each([
  [{ version: 3, percent: 10 }, "not_found"],
  [{ version: 1, percent: 10 }, "invalid_request"],
  [{ version: 2, percent: 101 }, "invalid_request"],
  [{ version: 2 }, "invalid_request"],
])("the canary %j is refused as %s, even with force", async (canary, code) => {
  problem(await point(await twoVersions(), { version: 1, canary, force: true }), code);
});
