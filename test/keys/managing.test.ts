import { expect, onTestFinished, test, vi } from "vitest";
import { ok, problem } from "../support/client.js";
import { echo, useKeys } from "./use-keys.js";

const service = useKeys();
const inAnHour = (hours = 1) => new Date(Date.now() + hours * 3_600_000).toISOString();

test("a key's secret is shown once, and the key works after a restart until it is revoked", async () => {
  const name = await service.define(echo);
  const app = await service.holder({ name: "app" });
  await service.restart();
  expect(ok(await app.run(name, { input: "hi" }))).toMatchObject({ text: "hi", key_id: app.id });
  const listed = await service.send("GET", "/v1/keys");
  expect(listed.body.data[0]).toMatchObject({ id: app.id, name: "app", scopes: ["run"], made_by: "admin" });
  expect(listed.text).not.toContain(app.key);

  ok(await service.send("DELETE", `/v1/keys/${app.id}`));
  expect(problem(await app.run(name, { input: "hi" }), "unauthorized").detail).not.toContain(app.key);
  problem(await service.send("DELETE", `/v1/keys/${app.id}`), "not_found");
});

test("an expired key is told when it expired", async () => {
  const expires_at = inAnHour();
  const app = await service.holder({ expires_at });
  await app.get("/v1/models");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(expires_at) });
  onTestFinished(() => vi.useRealTimers());
  const { detail } = problem(await app.send("GET", "/v1/caller"), "unauthorized");
  expect(detail).toBe(`The bearer key expired at ${expires_at}.`);
});

test("each key has a rate of its own", async () => {
  const [slow, other] = [
    await service.holder({ requests_per_minute: 1 }),
    await service.holder({ requests_per_minute: 1 }),
  ];
  await slow.get("/v1/caller");
  problem(await slow.send("GET", "/v1/caller"), "rate_limited");
  await other.get("/v1/caller");
});

test.each([
  [{ expires_at: "2001-01-01T00:00:00Z" }, /expires_at is in the past/],
  [{ expires_at: "tomorrow" }, /expires_at.*such as/],
  [{ chains: [] }, /chains/],
  [{ scopes: ["admin"] }, /scopes/],
  [{ max_cost: { amount: 1, per: "week" } }, /max_cost\/per/],
  [{ chain: ["desk"] }, /chains/],
])("%j is refused with its place", async (fields, complaint) => {
  expect(problem(await service.send("POST", "/v1/keys", fields), "invalid_request").detail).toMatch(complaint);
});

const restrictions = {
  chains: ["desk@live", "faq"],
  user: "ada",
  vars: { plan: "free" },
  requests_per_minute: 100,
  expires_at: inAnHour(),
  max_cost: { amount: 5, per: "day" },
  store: false,
};

test("a key takes on its maker's restrictions, and may narrow them", async () => {
  const maker = await service.holder({ ...restrictions, scopes: ["run", "keys"] });
  expect(await service.holder({}, maker)).toMatchObject({ ...restrictions, scopes: ["run"], made_by: maker.id });
  expect((await service.holder({ chains: ["faq@2"] }, maker)).chains).toEqual(["faq@2"]);
});

test.each([
  { scopes: ["read"] },
  { chains: ["desk"] },
  { user: "bob" },
  { vars: { plan: "gold" } },
  { vars: { admin: true } },
  { requests_per_minute: 101 },
  { expires_at: inAnHour(2) },
  { max_cost: { amount: 6, per: "day" } },
  { store: true },
])("a key cannot make one with more than itself: %j", async (more) => {
  const maker = await service.holder({ ...restrictions, scopes: ["run", "keys"] });
  problem(await maker.send("POST", "/v1/keys", more), "forbidden");
});

test("a restricted key manages only the keys that it made, and they go with it", async () => {
  const other = await service.holder();
  const maker = await service.holder({ scopes: ["run", "keys"], vars: { tenant: "t-1" } });
  const child = await service.holder({}, maker);
  expect((await maker.get("/v1/keys")).data.map(({ id }) => id)).toEqual([child.id]);
  problem(await maker.send("DELETE", `/v1/keys/${other.id}`), "not_found");

  await child.get("/v1/caller");
  ok(await service.send("DELETE", `/v1/keys/${maker.id}`));
  problem(await child.send("GET", "/v1/caller"), "unauthorized");
});

test("a key is bound to the namespace that it was made in", async () => {
  const { key } = ok(await service.send("POST", "/v1/keys", {}, { headers: { namespace: "shop" } }));
  expect((await service.as(key).get("/v1/caller")).namespace).toBe("shop");
  problem(
    await service.as(key).send("GET", "/v1/caller", undefined, { headers: { namespace: "default" } }),
    "forbidden",
  );
});

test("a user's keys are erased with the user", async () => {
  const page = await service.holder({ user: "leaver" });
  await page.get("/v1/caller");
  ok(await service.send("DELETE", "/v1/users/leaver"));
  problem(await page.send("GET", "/v1/caller"), "unauthorized");
  expect((await service.get("/v1/keys?user=leaver")).data).toEqual([]);
});
