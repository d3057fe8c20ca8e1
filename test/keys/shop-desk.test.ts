import { expect, onTestFinished, test } from "vitest";
import { clientOf, ok, problem, until } from "../support/client.js";
import { exampleOf } from "../support/examples.js";
import { startProcess } from "../support/process.js";
import { bugsIn, createWorld } from "../support/service.js";
import { customerToken, deskModel, deskSettings, shopApi } from "./desk-world.js";
import { bearer } from "./use-keys.js";

test("the shop's desk asks, remembers and refunds once, though it is killed at each turn", async () => {
  const world = await createWorld(({ api }) => deskSettings(api));
  const { model, api } = world;
  let service = await startProcess(world);
  onTestFinished(async () => {
    await service.stop();
    await world.close();
  });
  const kill = async () => {
    expect(bugsIn(service.logged)).toEqual([]);
    await service.stop();
    service = await startProcess(world);
  };
  const as = (key) =>
    clientOf(
      () => service.url,
      () => bearer(key),
    );
  model.always(deskModel);
  api.answer(shopApi);
  await service.define(exampleOf("shop-desk/shop-desk").spec, "shop-desk");
  const { key } = ok(await as("storefront-key").send("POST", "/v1/keys", { chains: ["shop-desk"], user: "ada" }));
  const [page, clerk] = [as(key), as("clerk-key")];
  const say = (message, shop = customerToken) =>
    page.chat("shop-desk", message, { conversation_id: "talk", tokens: { shop } });

  const lacking = await page.chat("shop-desk", "Where is my order A9?");
  expect(problem(lacking, "missing_input").detail).toContain("as tokens.shop");
  const refused = await say("Where is my order A9?", "EXPIRED-TOKEN");
  expect(problem(refused, "tool_failed").detail).toMatch(/status 401.*send a fresh one\.$/);

  const asked = ok(await say("Where is my order?"));
  expect(asked).toMatchObject({ status: "waiting", text: "Which order do you mean?" });
  await kill();
  expect(ok(await say("It is A17, I think."))).toMatchObject({ id: asked.id, text: "It has shipped." });
  await kill();
  const { id } = ok(await say("I want my money back."));
  await kill();
  problem(await say("Yes, approved."), "conversation_busy");
  problem(await page.send("POST", `/v1/runs/${id}/resume`, { approved: true }), "forbidden");
  expect((await clerk.get(`/v1/runs/${id}`)).waiting_for[0].message).toContain("Refund order A17?");

  const refunds = () => api.requests.filter(({ method }) => method === "POST");
  api.answer(() => new Promise(() => {}));
  ok(await clerk.send("POST", `/v1/runs/${id}/resume`, { approved: true }));
  await until(() => refunds().length === 1);
  api.answer(shopApi);
  await kill();
  expect((await page.settled(id)).text).toBe("Order A17 has been refunded.");

  expect(api.requests.map(({ method, path }) => `${method} ${path}`)).toEqual([
    "GET /orders/A9",
    "GET /orders/A17",
    "GET /orders/A17",
    "POST /orders/A17/refunds",
    "POST /orders/A17/refunds",
  ]);
  const [first, again] = refunds().map(({ headers }) => headers["idempotency-key"]);
  expect([first, again]).toEqual([expect.any(String), first]);
  expect(model.calls).toHaveLength(6);
  expect((await page.get("/v1/conversations/talk/messages")).data.map(({ content }) => content)).toEqual([
    "Where is my order?",
    "Which order do you mean?",
    "It is A17, I think.",
    "It has shipped.",
    "I want my money back.",
    "Order A17 has been refunded.",
  ]);
  expect(JSON.stringify([model.calls, await service.steps(id)])).not.toContain(customerToken);
}, 120_000);
