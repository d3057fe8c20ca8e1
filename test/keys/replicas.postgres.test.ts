import { afterAll, beforeAll, expect, test } from "vitest";
import { clientOf, ok, problem } from "../support/client.js";
import { administer } from "../support/database.js";
import { startInProcess } from "../support/service.js";
import { bearer, useKeys } from "./use-keys.js";

const service = useKeys(() => ({ file: { models: { scripted: { price: { input: 0, output: 200_000 } } } } }));
let other;
beforeAll(async () => {
  other = await startInProcess(service.world);
});
afterAll(() => other.stop());
const elsewhere = ({ key }) =>
  clientOf(
    () => other.url,
    () => bearer(key),
  );

test("a key works on another replica as soon as it is made, and on none once its revocation is answered", async () => {
  const app = await service.holder();
  await elsewhere(app).get("/v1/caller");
  ok(await service.send("DELETE", `/v1/keys/${app.id}`));
  problem(await elsewhere(app).send("GET", "/v1/caller"), "unauthorized");
});

test("a key that has been used is not read from the store again", async () => {
  const app = await service.holder();
  await elsewhere(app).get("/v1/caller");
  await administer(service.world.env.DATABASE_URL, `update api_keys set digest = 'moved' where id = '${app.id}'`);
  expect((await elsewhere(app).get("/v1/caller")).scopes).toEqual(["run"]);
});

test("the replicas spend from one limit", async () => {
  const name = await service.define({ type: "llm" });
  const app = await service.holder({ max_cost: { amount: 2, per: "month" } });
  service.model.script("One.", "Two.");
  for (const replica of [app, elsewhere(app)]) ok(await replica.run(name, { input: "hi" }));
  for (const replica of [app, elsewhere(app)]) problem(await replica.run(name, { input: "hi" }), "budget_exceeded");
});
