import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { held, llm, order, ordered, pipeline, withLimits } from "../runs/specs.js";
import { gives, ok, problem, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { useService } from "../support/service.js";

const items = Array.from({ length: 60 }, (_, index) => `item ${index}`);

describe("a shutdown", () => {
  const service = useService(withLimits({ shutdown_ms: 5000, run_concurrency: 4 }));
  const orderEach = (more) => ({
    type: "map",
    over: "{{items}}",
    concurrency: 8,
    chain: order(service.api, "{{input}}", more),
  });

  test("starts no more of a durable run's unsafe calls, and hands it back once those in flight are answered", async () => {
    const slow = held();
    service.api.answer(slow.reply);
    const id = await service.submit(
      orderEach({ timeout_ms: 20_000, max_attempts: 2, fallback: gives({ output: "lost" }) }),
      { items },
    );
    await until(() => service.api.requests.length === 4);
    const stopping = service.running.stop();
    slow.release({});
    await stopping;
    expect(service.api.requests).toHaveLength(4);
    await service.restart();
    const { status, text } = await service.settled(id);
    expect([status, text.includes("lost")]).toEqual(["succeeded", false]);
    expect(ordered(service.api).sort()).toEqual(items.toSorted());
  });

  test("leaves no outcome unknown in a run that cannot be handed back", async () => {
    service.api.answer(() => sleep(400, {}));
    const going = service.run(orderEach({}), { items });
    await until(() => service.api.requests.length > 0);
    await service.restart();
    const calls = (await service.steps(problem(await going, "interrupted").run_id)).flatMap((step) => step.calls);
    expect(calls.map(({ error }) => error)).toEqual(service.api.requests.map(() => undefined));
  });
});

describe("erasing a user", () => {
  const service = useService(withLimits({ background_runs: 2 }));

  test("starts none of their runs, sends no webhook, leaves nothing, and lets others go on", async () => {
    const { api, model } = service;
    const theirs = { user: "ann", webhook: { url: `${api.url}/hook` } };
    const chat = await service.define(gives({ output: "{{input}}" }));
    for (const _ of [1, 2, 3]) ok(await service.chat(chat, "hi", { user: "ann" }));
    model.always(hang);
    const ids = await Promise.all(
      items.slice(0, 8).map((item) => service.submit(pipeline(order(api, item), llm("x")), {}, theirs)),
    );
    const blocking = service.run(llm("x"), {}, theirs);
    const other = await service.submit(gives({ output: "mine" }), {}, { user: "bob" });
    await until(() => model.calls.length === 3);

    ok(await service.send("DELETE", "/v1/users/ann"));
    problem(await blocking, "cancelled");
    expect((await service.settled(other)).text).toBe("mine");
    expect([api.requests.length, model.calls.length]).toEqual([2, 3]);
    for (const id of ids) problem(await service.send("GET", `/v1/runs/${id}/steps`), "not_found");
    for (const list of ["runs", "conversations"]) expect((await service.get(`/v1/${list}?user=ann`)).data).toEqual([]);
  });
});
