import { expect, it } from "vitest";
import { gives } from "../support/client.js";
import { useService } from "../support/service.js";
import { agree } from "./acts.js";
import { useConsole } from "./use-console.js";

const key = "a-key-that-is-long-enough";
const service = useService(() => ({ env: { CHAINYARD_API_KEY: key }, headers: { authorization: `Bearer ${key}` } }));
const tab = useConsole(service);

it("makes one key with its limits, shows its secret once, and revokes it", async () => {
  const chain = await service.define(gives({ output: "hello" }));
  await tab.open("/keys");
  await tab.field("Key").fill(key);
  await tab.page.keyboard.press("Enter");
  await tab.button("New key").click();
  await tab.field("Name").fill("shop");
  await tab.field("Chains").fill(chain);
  await tab.field("Most cost").fill("five");
  await tab.button("Make key").click();
  await tab.shows("dialog .problem", '"Most cost" must be a number');
  await tab.field("Most cost").fill("5");
  await tab.button("Make key").dblclick();

  const secret = await tab.field("Secret").inputValue();
  const run = () => service.run(chain, {}, {}, { headers: { authorization: `Bearer ${secret}` } });
  expect((await run()).status).toBe(200);
  expect((await service.get("/v1/keys")).data).toMatchObject([{ name: "shop", scopes: ["run"], chains: [chain] }]);
  await tab.page.reload();
  await tab.shows("tbody", "0 of 5 a month");
  expect((await tab.page.content()) + (await tab.page.evaluate(() => JSON.stringify(sessionStorage)))).not.toContain(
    secret,
  );

  agree(tab);
  await tab.button('Revoke the key "shop"').click();
  await tab.shows(".empty", "No key");
  expect((await run()).status).toBe(401);
});
