import { describe, expect, onTestFinished, test } from "vitest";
import { eventsOf, ok, problem, until } from "../support/client.js";
import { hang } from "../support/model-server.js";
import { startProcess } from "../support/process.js";
import { createWorld, useService } from "../support/service.js";
import { held, llm, newKey, order, ordered, pipeline, withLimits } from "./specs.js";

describe("a shutdown", () => {
  const service = useService();

  test("takes no new run, says that it is not ready, and lets the runs that are going finish", async () => {
    const slow = held();
    service.model.script(slow.reply, "next time");
    const going = service.run(llm("x"));
    await until(() => service.model.calls.length);
    const stopping = service.running.stop();
    problem(await service.send("GET", "/readyz"), "overloaded");
    problem(await service.run(llm("x")), "overloaded");
    const queued = await service.submit(llm("x"));
    slow.release("in time");
    expect(ok(await going).text).toBe("in time");
    await stopping;
    expect(service.model.calls).toHaveLength(1);
    await service.restart();
    expect((await service.settled(queued)).text).toBe("next time");
  });
});

describe("a shutdown that runs out of time", () => {
  const service = useService(withLimits({ shutdown_ms: 50, takeover_ms: 1000 }));

  test("hands durable runs back, and fails the others as interrupted", async () => {
    service.model.always(hang);
    const [spec, key] = [pipeline(order(service.api, "pen"), llm("x")), newKey()];
    const [plain, keyed] = [service.run(llm("x")), service.run(spec, {}, {}, key)];
    await until(() => service.model.calls.length === 2);
    service.model.always("done");
    await service.restart();
    expect((await service.settled(problem(await plain, "interrupted").run_id)).status).toBe("failed");
    const { run_id } = problem(await keyed, "interrupted");
    expect(ok(await service.run(spec, {}, {}, key))).toMatchObject({ id: run_id, text: "done" });
    expect(ordered(service.api)).toEqual(["pen"]);
  });

  test("during an unsafe call leaves its outcome unknown, which a fallback may deal with", async () => {
    service.api.answer(() => undefined);
    service.model.always(({ text }) => text);
    const id = await service.submit(order(service.api, "pen", { fallback: llm("{{error.code}}") }));
    await until(() => service.api.requests.length);
    await service.restart();
    expect((await service.settled(id)).text).toBe("outcome_unknown");
    expect(ordered(service.api)).toEqual(["pen"]);
  });
});

test("after kill -9 durable runs go on, others are interrupted, and no order is sent again", async () => {
  const world = await createWorld(withLimits({ takeover_ms: 1000 }));
  const { model, api } = world;
  let service = await startProcess(world);
  onTestFinished(() => service.stop().then(world.close));
  model.always(hang);
  api.answer(({ body }) => (body.includes("ink") ? undefined : {}));
  const durable = await service.submit(pipeline(order(api, "pen"), llm("x")));
  const inFlight = await service.submit(order(api, "ink"));
  const name = await service.define(llm());
  const chat = { message: "hi", response_mode: "streaming" };
  const { value } = await eventsOf(await service.open("POST", `/v1/chains/${name}/chat`, chat)).next();
  const { id: streamed, conversation_id } = value.data.run;
  await until(() => model.calls.length === 2 && api.requests.length === 2);

  await service.stop("SIGKILL");
  model.always("done");
  service = await startProcess(world);
  expect((await service.settled(durable)).text).toBe("done");
  expect((await service.settled(inFlight)).error.code).toBe("outcome_unknown");
  expect((await service.settled(streamed)).error.code).toBe("interrupted");
  expect(ok(await service.chat(name, "again", { conversation_id })).text).toBe("done");
  expect(ordered(api).sort()).toEqual(["ink", "pen"]);
  expect(await service.stop("SIGTERM")).toBe(0);
}, 90_000);
