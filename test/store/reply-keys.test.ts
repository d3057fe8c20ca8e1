import { expect, onTestFinished, test } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { claimReplyKey } from "../../src/service/store/idempotency-keys.js";
import { openStore } from "../../src/service/store/open-store.js";
import { insertRun } from "../../src/service/store/run-writes.js";
import { freshSettings, log } from "./scratch-store.js";

test("a reply's key answers one question, until it has expired", async () => {
  const store = await openStore({ ...(await freshSettings()), limits: limitsSchema.parse({}) }, log);
  onTestFinished(() => store.close());
  const run = { id: "run", namespace: "default", status: "waiting", durable: true, epoch: 1, run: "{}", request: "{}" };
  await store.database.commit(insertRun(run));
  const claim = (since) => store.database.commit([claimReplyKey("default", { key: "k", digest: "d" }, "run", since)]);
  expect([await claim(0), await claim(0), await claim(Date.now() + 1000)]).toEqual([undefined, "taken", undefined]);
});
