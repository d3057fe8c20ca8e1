import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, ok, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { startInProcess, useService } from "../support/service.js";
import { batchesOf, numbered, rightAnswer } from "./batching.js";

const one = useService(() => ({ file: { limits: { background_runs: 2 } } }));
const request = { chain: { type: "llm" }, cases: numbered(30), concurrency: 4 };

async function startAnother() {
  const running = await startInProcess(one.world);
  onTestFinished(() => running.stop());
  return { running, batches: batchesOf(clientOf(() => running.url)) };
}

test("a batch goes on at another replica when its own stops", async () => {
  one.model.always((call) => sleep(30, rightAnswer(call)));
  const other = await startAnother();
  const id = await other.batches.start(request);
  await until(() => one.model.calls.length > 4);
  await other.running.stop();
  expect(await batchesOf(one).settled(id)).toMatchObject({ counts: { succeeded: 30 }, usage: { model_calls: 30 } });
  expect(one.model.calls).toHaveLength(30);
});

test("its cases spread over the replicas, and either can cancel it", async () => {
  one.model.always(hang);
  const other = await startAnother();
  const id = await other.batches.start(request);
  await until(() => one.model.calls.length === 4);
  expect(ok(await one.send("POST", `/v1/batches/${id}/cancel`)).status).toBe("cancelled");
  await until(() => one.model.calls.every(({ hungUp }) => hungUp));
});
