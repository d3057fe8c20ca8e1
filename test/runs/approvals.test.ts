import { describe, expect, test } from "vitest";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { advanceClock } from "./advance-clock.js";
import { approve, ask, held, llm, order, ordered, pipeline, resume } from "./specs.js";

const keys = [
  { name: "clerk", key: "clerk-key", scopes: ["run", "read", "write", "approve"] },
  { name: "app", key: "app-key", scopes: ["run", "read"] },
];
const service = useService(() => ({
  file: { keys, limits: { background_runs: 1 } },
  headers: { authorization: "Bearer clerk-key" },
}));
const messagesOf = (run) => run.waiting_for.map(({ message }) => message);
const review = ask("Order {{input}}?", { name: "review", outputs: { item: { type: "string" } } });

test("a blocking caller gets 202, the run waits across a restart, and the person's edit is what runs", async () => {
  service.model.script("pen");
  const spec = pipeline(llm("x"), { ...review, with: { item: "{{input}}" } }, order(service.api, "{{item}}"));
  const reply = await service.run(spec);
  const { id, waiting_for } = reply.body;
  expect(reply.status).toBe(202);
  expect(waiting_for).toEqual([
    {
      id: expect.any(String),
      type: "approval",
      path: "/review",
      message: "Order pen?",
      outputs: { item: { type: "string", default: "pen" } },
    },
  ]);
  await service.restart();
  const run = await approve(service, id, { outputs: { item: "pencil" } });
  expect(run).toMatchObject({ status: "succeeded", usage: { model_calls: 1 } });
  expect(run.waiting_for).toBeUndefined();
  expect(ordered(service.api)).toEqual(["pencil"]);
  const step = (await service.steps(id)).find(({ path }) => path === "/review");
  expect(step.calls[0].reply).toEqual({ approved: true, outputs: { item: "pencil" }, by: "clerk" });
});

test("an answer that does not fit, or comes from a key without the scope, leaves the run waiting", async () => {
  const { id } = ok(await service.run(review, { input: "pen" }));
  for (const outputs of [{}, { item: "" }, { item: 3 }, { item: "pen", itme: "x" }])
    problem(await resume(service, id, { outputs }), "invalid_input");
  problem(await resume(service, id, { id: "unknown" }), "not_found");
  const asApp = { headers: { authorization: "Bearer app-key" } };
  problem(await service.send("POST", `/v1/runs/${id}/resume`, { approved: true }, asApp), "forbidden");
  expect((await approve(service, id, { outputs: { item: "pen" } })).status).toBe("succeeded");
});

test("the first of several answers wins", async () => {
  const { id } = ok(await service.run(pipeline(review, order(service.api, "{{item}}")), { input: "x" }));
  const items = ["a", "b", "c", "d"];
  const replies = await Promise.all(items.map((item) => resume(service, id, { outputs: { item } })));
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
  await service.settled(id);
  expect(ordered(service.api)).toEqual([items[replies.findIndex(({ status }) => status === 200)]]);
});

test("a rejection ends the run whatever retries it has, unless the spec goes on", async () => {
  const strict = { ...pipeline(ask(), order(service.api, "pen")), max_attempts: 3, fallback: gives({ output: "x" }) };
  const rejected = await approve(service, ok(await service.run(strict)).id, { approved: false });
  expect(rejected).toMatchObject({ status: "failed", error: { code: "rejected" } });
  expect(ordered(service.api)).toEqual([]);
  const lenient = ok(await service.run(ask("Go?", { on_reject: "continue" })));
  expect((await approve(service, lenient.id, { approved: false })).outputs.approved).toBe(false);
});

test("a waiting run holds no worker, blocks its conversation at once, and can be cancelled", async () => {
  const name = await service.define(ask("Say {{input}}?"));
  const { id, conversation_id } = ok(await service.chat(name, "hi", { response_mode: "background" }));
  expect((await service.settled(id)).status).toBe("waiting");
  expect((await service.settled(await service.submit(gives({ output: 1 })))).status).toBe("succeeded");
  problem(await service.chat(name, "again", { conversation_id }), "conversation_busy");
  expect(ok(await service.send("POST", `/v1/runs/${id}/cancel`)).status).toBe("cancelled");
  problem(await resume(service, id), "conflict");
  await approve(service, ok(await service.chat(name, "again", { conversation_id })).id);
  const { data } = await service.get(`/v1/conversations/${conversation_id}/messages`);
  expect(data.map(({ content }) => content)).toEqual(["again", "again"]);
});

describe("an approval can stand", () => {
  test("in parallel branches: the run waits once the others have finished, for several at once", async () => {
    const slow = held();
    service.model.script(slow.reply);
    const branch = (item) => pipeline(ask(item), order(service.api, item));
    const id = await service.submit({ type: "parallel", branches: { a: branch("a"), b: branch("b"), c: llm("x") } });
    await until(() => service.model.calls.length);
    expect((await service.get(`/v1/runs/${id}`)).status).toBe("running");
    slow.release("c");
    const [a, b] = (await service.settled(id)).waiting_for;
    expect(problem(await resume(service, id), "invalid_request").detail).toContain(b.id);
    expect((await approve(service, id, { id: b.id })).waiting_for).toEqual([a]);
    expect(ordered(service.api)).toEqual(["b"]);
    problem(await resume(service, id, { id: b.id }), "conflict");
    expect((await approve(service, id)).outputs.c).toBe("c");
    expect(ordered(service.api)).toEqual(["b", "a"]);
  });

  test("under a map, where one is answered while the run is busy with another", async () => {
    const slow = held();
    service.model.script(slow.reply, "second");
    const spec = { type: "map", over: ["a", "b"], concurrency: 1, chain: pipeline(ask("{{input}}"), llm()) };
    const { id, waiting_for } = ok(await service.run(spec));
    ok(await resume(service, id, { id: waiting_for[1].id }));
    await until(() => service.model.calls.length);
    ok(await resume(service, id, { id: waiting_for[0].id }));
    slow.release("first");
    expect((await service.settled(id)).outputs.output).toEqual(["second", "first"]);
  });

  test("in a loop, which asks in each round", async () => {
    const round = ask("Enough?", { outputs: { enough: { type: "boolean" } } });
    const first = ok(await service.run({ type: "loop", chain: round, until: "{{enough}}" }));
    const second = await approve(service, first.id, { outputs: { enough: false } });
    expect(second.waiting_for[0].id).not.toBe(first.waiting_for[0].id);
    expect((await approve(service, first.id, { outputs: { enough: true } })).outputs.rounds).toBe(2);
  });

  test("under a retry, which asks again and does not order again", async () => {
    service.model.script(errorReply(400), "done");
    const { id } = ok(await service.run({ ...pipeline(ask(), order(service.api, "pen"), llm("x")), max_attempts: 2 }));
    expect((await approve(service, id)).status).toBe("waiting");
    expect((await approve(service, id)).text).toBe("done");
    expect(ordered(service.api)).toEqual(["pen"]);
  });

  test("beside a branch that fails, which withdraws its question", async () => {
    service.model.script(errorReply(400));
    const spec = { type: "parallel", branches: { a: ask("First?"), b: llm("x") }, fallback: ask("Instead?") };
    const waiting = ok(await service.run(spec));
    expect(messagesOf(waiting)).toEqual(["Instead?"]);
    expect((await approve(service, waiting.id)).status).toBe("succeeded");
  });

  test("in a planner's tool", async () => {
    const buy = { ...pipeline(ask("Buy {{input}}?"), order(service.api)), description: "Buys an item" };
    const actions = ["pen", "ink"].map((input) => ({ id: input, tool: "buy", inputs: { input } }));
    service.model.script({ thought: "Both.", actions }, "Bought both.");
    const spec = { type: "orchestrator", planner: "plan", tools: { buy } };
    const waiting = ok(await service.run(spec, { input: "Buy a pen and ink" }));
    expect(messagesOf(waiting)).toEqual(["Buy pen?", "Buy ink?"]);
    await approve(service, waiting.id, { id: waiting.waiting_for[1].id });
    expect((await approve(service, waiting.id)).text).toBe("Bought both.");
    expect(ordered(service.api)).toEqual(["ink", "pen"]);
  });
});

describe("deadlines", () => {
  const timeout_ms = 60_000;
  /** One run under a step's deadline, and one under its own. */
  const limited = (spec) =>
    Promise.all([service.run({ ...spec, timeout_ms }), service.run(spec, {}, { budget: { timeout_ms } })]);

  test("stand still while the run waits", async () => {
    service.model.always("late");
    const waiting = (await limited(pipeline(ask(), llm("x")))).map(ok);
    advanceClock(2 * timeout_ms);
    for (const { id } of waiting) expect((await approve(service, id)).text).toBe("late");
  });

  test("do not start again afterwards", async () => {
    const slow = held();
    service.model.always(({ text }) => (text === "before" ? slow.reply() : undefined));
    const starting = limited(pipeline(llm("before"), ask(), llm("after")));
    await until(() => service.model.calls.length === 2);
    advanceClock(timeout_ms - 100);
    slow.release("fine");
    const runs = await Promise.all((await starting).map((reply) => approve(service, ok(reply).id)));
    expect(runs.map(({ error }) => error?.code)).toEqual(["timeout", "timeout"]);
  });

  test("that have fired stay fired, so the slow call is not made again", async () => {
    service.model.always(hang);
    const { id } = ok(
      await service.run(pipeline(llm("x", { timeout_ms: 50, fallback: gives({ output: "b" }) }), ask())),
    );
    service.model.always("too late");
    expect((await approve(service, id)).text).toBe("b");
  });
});
