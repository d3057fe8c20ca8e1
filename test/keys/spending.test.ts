import { expect, onTestFinished, test, vi } from "vitest";
import { eventsOf, ok, problem, until } from "../support/client.js";
import { chunk, openStream } from "../support/model-server.js";
import { useKeys } from "./use-keys.js";

// A scripted answer has five output tokens, and so costs 1.
const price = { input: 0, output: 200_000 };
const service = useKeys(() => ({
  file: { models: { scripted: { price }, free: {}, risky: { price, fallbacks: ["free"] } } },
}));
const aDay = (amount) => ({ max_cost: { amount, per: "day" } });
const spentBy = async ({ id }) => (await service.get(`/v1/keys/${id}`)).spent;
const ask = (key, name, more = {}) => key.run(name, { input: "hi" }, more);

test("past its limit a key's runs are 429 in every mode, until the next day", async () => {
  const [name, app] = [await service.define({ type: "llm" }), await service.holder(aDay(2))];
  service.model.always("Hello.");
  for (const _ of [1, 2]) ok(await ask(app, name));
  await service.restart();
  for (const response_mode of ["blocking", "streaming", "background"]) {
    const refused = await ask(app, name, { response_mode });
    expect(problem(refused, "budget_exceeded")).toMatchObject({ status: 429, detail: /max_cost of 2 a day/ });
    expect(Number(refused.headers.get("retry-after"))).toBeLessThanOrEqual(86_400);
  }
  expect([await spentBy(app), service.model.calls.length]).toEqual([2, 2]);

  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_400_000 });
  onTestFinished(() => vi.useRealTimers());
  expect(await spentBy(app)).toBe(0);
  ok(await ask(app, name));
});

test("a burst of runs does not overdraw it", async () => {
  const [name, app] = [await service.define({ type: "llm" }), await service.holder(aDay(3))];
  service.model.always("Hello.");
  const replies = await Promise.all(Array.from({ length: 20 }, () => ask(app, name)));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(3).fill(200), ...Array(17).fill(429)]);
  expect(service.model.calls).toHaveLength(3);
});

test("far from its limit, a key's calls are made at once", async () => {
  const [name, app] = [await service.define({ type: "llm", max_tokens: 5 }), await service.holder(aDay(100))];
  service.model.always(() => until(() => service.model.calls.length === 5).then(() => "Hello."));
  for (const reply of await Promise.all(Array.from({ length: 5 }, () => ask(app, name)))) ok(reply);
});

test("a run that reaches the limit stops at its next call, in the background too", async () => {
  const name = await service.define({ type: "pipeline", steps: [{ type: "llm" }, { type: "llm" }] });
  const app = await service.holder(aDay(1));
  service.model.script("First.");
  const { error } = await app.settled(await app.submit(name, { input: "hi" }));
  expect(error).toMatchObject({ code: "budget_exceeded", retry_at: expect.any(String) });
});

test("the keys that a key makes spend from its limit too", async () => {
  const name = await service.define({ type: "llm" });
  const maker = await service.holder({ scopes: ["run", "keys"], ...aDay(2) });
  service.model.always("Hello.");
  for (const fields of [{}, aDay(2)]) ok(await ask(await service.holder(fields, maker), name));
  problem(await ask(await service.holder(aDay(2), maker), name), "budget_exceeded");
});

test.each(["free", "risky"])("it cannot call the model %s, which may answer with no price", async (model) => {
  const reply = await ask(await service.holder(aDay(1)), await service.define({ type: "llm", model }));
  expect(problem(reply, "forbidden").detail).toContain('"free", which has no `price`');
});

test("hanging up before the usage arrives does not make an answer free", async () => {
  const [name, app] = [await service.define({ type: "llm" }), await service.holder(aDay(100))];
  service.model.script((_, response) => openStream(response, chunk("Twenty characters...")));
  for await (const { event } of eventsOf(await app.openStream(name, { input: "hi" }))) if (event === "delta") break;
  expect(await until(() => spentBy(app))).toBe(1);
});
