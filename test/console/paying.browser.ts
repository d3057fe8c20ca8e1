import { describe, expect, it } from "vitest";
import { gives, ok, until } from "../support/client.js";
import { startProcess } from "../support/process.js";
import { createWorld, useService } from "../support/service.js";
import { loseNextReply } from "./acts.js";
import { useConsole } from "./use-console.js";

const service = useService(({ api }) => ({ file: { credentials: { shop: { origin: api.url, bearer: "caller" } } } }));
const tab = useConsole(service);

const pay = ({ api } = service) => ({ type: "http", name: "pay", method: "POST", url: `${api.url}/pay`, body: {} });
const review = { type: "approval", name: "review", message: "Pay?", outputs: { amount: { type: "integer" } } };
const reviewed = () => ({ type: "pipeline", steps: [review, pay()] });
const never = () => undefined;

async function open(spec) {
  await tab.open(`/chains/${await service.define(spec)}`);
}

describe("Run", () => {
  it("pays once for a double click, however slow", async () => {
    await open(pay());
    await tab.button("Run").click();
    await tab.shows(".status", "succeeded");
    await tab.page.waitForTimeout(700);
    await tab.page.mouse.down({ clickCount: 2 });
    await tab.page.mouse.up({ clickCount: 2 });
    await tab.page.waitForTimeout(300);
    expect(service.api.requests).toHaveLength(1);
    await tab.button("Run").click();
    await until(() => service.api.requests.length === 2);
  });

  it("pays once when it is pressed again after a lost reply and a reload", async () => {
    await open(pay());
    await loseNextReply(tab, "**/runs");
    await tab.button("Run").click();
    await tab.shows(".problem", "cannot be reached");
    await tab.page.reload();
    await tab.button("Run").click();
    await tab.shows(".status", "succeeded");
    expect(service.api.requests).toHaveLength(1);
  });

  it("pays with the user's token, which it does not store, and not again with a fresh one", async () => {
    async function runWith(token) {
      await tab.page.getByText("More options").click();
      await tab.field("tokens").fill(JSON.stringify({ shop: token }));
      await tab.button("Run").click();
    }
    await open({ ...pay(), credential: "shop" });
    await loseNextReply(tab, "**/runs");
    await runWith("first-token");
    await tab.shows(".problem", "cannot be reached");
    expect(await tab.page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain("first-token");
    await tab.page.reload();
    await runWith("fresh-token");
    await tab.shows(".status", "succeeded");
    expect(service.api.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer first-token"]);
  });
});

describe("a payment with no answer", () => {
  it("is in plain sight when its run is cancelled, and is not started twice meanwhile", async () => {
    service.api.answer(never);
    await open(pay());
    await tab.button("Run").click();
    await until(() => service.api.requests.length === 1);
    await tab.button("Cancel run").waitFor();
    await tab.page.reload();
    await tab.button("Run").click();
    await tab.shows("#announcements", "still going");
    expect(await tab.page.locator(".effects").count()).toBe(0);
    await tab.button("Cancel run").click();
    await tab.shows(".effects", "may have been delivered");
    await tab.shows(".effects", `POST ${service.api.url}/pay`);
    await tab.shows(".status", "cancelled after an unsafe call");
  });

  it("is in plain sight after the service was killed, with no step called unreached", async () => {
    const world = await createWorld();
    let running = await startProcess(world);
    try {
      world.api.answer(never);
      const name = await running.define({ type: "pipeline", steps: [pay(world)] });
      const streaming = await running.openStream(name);
      await until(() => world.api.requests.length === 1);
      await running.stop();
      await streaming.text().catch(never);
      running = await startProcess(world);
      const [{ id }] = (await running.get("/v1/runs")).data;
      await tab.page.goto(`${running.url}/#/runs/${id}`);
      await tab.shows(".effects", "may have been delivered");
      await expect.poll(tab.cards).toEqual(["pay, http · POST: not recorded"]);
    } finally {
      await running.stop();
      await world.close();
    }
  });
});

describe("an approval", () => {
  it("is not given by Ctrl+Enter on Reject or by Enter in a field, and is rejected whatever its fields hold", async () => {
    const { id } = ok(await service.run(reviewed()));
    await tab.open(`/runs/${id}`);
    await tab.field("amount").fill("40");
    await tab.field("amount").press("Enter");
    await tab.button("Reject").press("Control+Enter");
    await tab.field("amount").fill("plenty");
    await tab.button("Reject").click();
    await tab.shows(".problem", "rejected at /review");
    expect(service.api.requests).toEqual([]);
  });

  it("stops waiting once its run has been ended from elsewhere", async () => {
    const { id } = ok(await service.run(reviewed()));
    await tab.open(`/runs/${id}`);
    await tab.shows(".waterfall", "waiting");
    ok(await service.send("POST", `/v1/runs/${id}/cancel`));
    await tab.shows(".status", "cancelled");
    expect(await tab.button("Approve").isVisible()).toBe(false);
  });
});

it("marks the differences of a replay that skips or changes a step", async () => {
  const last = gives({ output: "Done" }, { name: "thank" });
  const name = await service.define({ type: "pipeline", steps: [pay(), last] });
  const { id } = ok(await service.run(name));
  await service.define({ type: "pipeline", steps: [{ ...last, name: "greet" }, last] }, name);
  await tab.open(`/runs/${id}`);
  await tab.field("Version to replay on").selectOption("Version 2");
  await tab.field("Offline: make no call").check();
  await tab.button("Replay").click();
  await tab.shows('.status[data-state="differs"]', "succeeded with 3 differences");
  await tab.shows(".differences", "/pay\nThis step ran in the recorded run, and not in the replay.");
  await expect.poll(tab.cards).toEqual(["greet, transform: differs", "thank, transform: succeeded"]);
  await tab.shows('.diagram [data-state="skipped"]', "/pay");
});

it("marks the box of a step that a replay did not come to, wherever that has moved", async () => {
  const first = gives({ output: "Hello" }, { name: "greet" });
  const name = await service.define({ type: "pipeline", steps: [first, pay()] });
  const { id } = ok(await service.run(name));
  const steps = [first, { type: "fail", name: "stop", message: "No" }, gives({ output: "-" }), pay()];
  await service.define({ type: "pipeline", steps }, name);
  const { body } = await service.send("POST", `/v1/runs/${id}/replay`, { chain: name, offline: true });
  await tab.open(`/runs/${body.run_id}`);
  await expect
    .poll(async () => (await tab.cards()).slice(1))
    .toEqual(["stop, fail: failed", "transform: not reached", "pay, http · POST: skipped"]);
});
