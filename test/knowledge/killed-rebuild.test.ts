import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { ok, until } from "../support/client.js";
import { startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";
import { fruitBase } from "./policies.js";

it("finishes a rebuild whose process was killed, while every upload and search succeeds", async () => {
  const world = await createWorld(() => ({ file: { limits: { takeover_ms: 2000 } } }));
  const started = [];
  onTestFinished(() => Promise.all(started.map((one) => one.stop())).then(world.close));
  const start = async () => started[started.push(await startProcess(world)) - 1];
  const textOf = (number, version) => `Item${number} in version${version}.`;
  const versions = Array.from({ length: 24 }, () => 0);

  const first = await start();
  const documents = Object.fromEntries(versions.map((_, number) => [number, textOf(number, 0)]));
  const { path } = await fruitBase(first, documents, {}, "items");
  const killed = new Promise((resolve) => {
    world.model.embed((text) => {
      if (text.startsWith("Item9 ")) resolve(first.stop());
      return text.endsWith(".") ? [1, 0] : [0, 1];
    });
  });
  ok(await first.send("POST", `${path}/rebuild`, { embedding_model: "embedder" }));
  await killed;

  const second = await start();
  const { put, search } = await fruitBase(second, {}, {}, "items");
  let isDone = false;
  async function keepReplacing(number) {
    while (!isDone) {
      ok(await put(number, textOf(number, ++versions[number])));
      expect((await search(`item${number}`))[0].content).toBe(textOf(number, versions[number]));
      await sleep(50);
    }
  }
  const rebuilt = until(async () => (await second.get(path)).dimensions === 2, 40_000).finally(() => {
    isDone = true;
  });
  await Promise.all([rebuilt, ...[0, 23].map(keepReplacing)]);
  const found = (await search("item", { top_k: 100 })).map(({ content }) => content);
  expect(found.sort()).toEqual(versions.map((version, number) => textOf(number, version)).sort());
}, 90_000);
