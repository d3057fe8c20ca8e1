import { expect, it } from "vitest";
import { bracketed, imitate, optimizationsOf } from "../evaluation/optimizing.js";
import { ok } from "../support/client.js";
import { useService } from "../support/service.js";
import { loseNextReply } from "./acts.js";
import { useConsole } from "./use-console.js";

const service = useService();
const tab = useConsole(service);
const optimizations = optimizationsOf(service);

it("starts once with a budget, shows the gain and the proposed change, and stores that when asked", async () => {
  service.model.always(imitate);
  const chain = await service.define({ type: "llm" });
  ok(await service.send("PUT", "/v1/datasets/words", bracketed(18)));
  await tab.open("/datasets/words");
  await tab.link("Optimize a chain").click();
  await tab.field("Chain").fill(chain);
  await tab.button("Start optimization").click();
  await tab.shows(".problem", "Give it a budget");
  await tab.field("Most model calls").fill("300");
  await loseNextReply(tab, "**/v1/optimizations");
  await tab.button("Start optimization").dblclick();
  await tab.shows(".problem", "cannot be reached");
  await tab.button("Start optimization").click();

  await tab.shows(".score", "A gain: 6 better, 0 worse");
  await tab.shows(".difference ins", "examples:");
  expect((await service.get("/v1/optimizations")).data).toHaveLength(1);
  await tab.link("The cases side by side").click();
  await tab.shows(".filters", "6 better");
  await tab.page.goBack();
  expect((await service.get(`/v1/chains/${chain}`)).version).toBe(1);
  await tab.button("Store as a new version").click();
  await tab.shows("h1", "version 2");
  expect(ok(await service.run(chain, { input: "new" })).text).toBe("<<new>>");
});

it("warns before its proposal undoes a version that was stored meanwhile", async () => {
  service.model.always(imitate);
  const chain = await service.define({ type: "llm" });
  const { id } = await optimizations.run({ chain, cases: bracketed(18) });
  await service.define({ type: "llm", description: "Someone else's" }, chain);
  await tab.open(`/optimizations/${id}`);
  await tab.button("Store as a new version").click();
  await tab.shows(".overtaken del", "Someone else's");
  expect((await service.get(`/v1/chains/${chain}`)).version).toBe(2);
  await tab.button("Store it anyway").click();
  await tab.shows("h1", "version 3");
});

it("offers nothing to store where it found nothing better", async () => {
  service.model.always("I do not know");
  const { id } = await optimizations.run({ chain: await service.define({ type: "llm" }), cases: bracketed(9) });
  await tab.open(`/optimizations/${id}`);
  await tab.shows("main", "nothing better than the original");
  expect(await tab.button("Store as a new version").count()).toBe(0);
});
