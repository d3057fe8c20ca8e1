import { expect, onTestFinished, test } from "vitest";
import { sendJson } from "../support/api-server.js";
import { ok, problem, until } from "../support/client.js";
import { startProcess } from "../support/process.js";
import { createWorld, useService } from "../support/service.js";
import { act, echo, keysIn, lastPlan, lookup, orchestrator, order, pathsOf, plan } from "./plans.js";

const service = useService();
const run = async (tools, inputs = {}) => ok(await service.run(orchestrator(tools), { input: "Buy", ...inputs }));
const buy = (id, item = "pen") => act(id, "order", { item });
const bodies = () => service.api.requests.map(({ body }) => JSON.parse(body).item);
const approved = (tool) => ({ type: "pipeline", steps: [{ type: "approval", message: "Buy {{item}}?" }, tool] });

test("an unsafe action that repeats an earlier one is answered from the first, and a different one is made", async () => {
  const [item, reordered] = [
    { a: 1, b: 2 },
    { b: 2, a: 1 },
  ];
  service.model.script(plan(buy("a", item), buy("b", reordered)), lastPlan(buy("c", item), buy("d", "ink")), "Done.");
  const { outputs } = await run({ order: order(service.api) });
  expect(bodies()).toEqual([item, "ink"]);
  expect(outputs.actions.map(({ repeats }) => repeats)).toEqual([undefined, "a", "a", undefined]);
});

test("so is one whose inputs turn out to be the same only while both run", async () => {
  service.model.script(lastPlan(act("a", "echo", { input: "pen" }), buy("b", "$a"), buy("c")), "Done.");
  expect((await run({ echo, order: order(service.api) })).outputs.stop_reason).toBe("done");
  expect(bodies()).toEqual(["pen"]);
});

test("so is one that repeats a previous action", async () => {
  service.model.script(lastPlan(buy("b")), "Done already.");
  await run({ order: order(service.api) }, { previous_actions: [{ ...buy("a"), outputs: { output: "ok" } }] });
  expect(bodies()).toEqual([]);
});

test.each([
  ["was lost", (_, response) => void response.destroy(), "outcome_unknown"],
  ["was a 503", (_, response) => sendJson(response, 503, {}), "tool_failed"],
])("an unsafe call whose answer %s is not made again by a retry or by the planner", async (_, handler, code) => {
  service.api.answer(handler);
  service.model.script(plan(buy("a")), plan(buy("b")), plan(), "Unsure.");
  expect((await run({ order: order(service.api) })).outputs.actions.map(({ error }) => error.code)).toEqual([
    code,
    code,
  ]);
  expect(bodies()).toEqual(["pen"]);
});

test("a retry of a tool may not make a changed unsafe call", async () => {
  const { api, model } = service;
  api.answer(({ method }, response) => (method === "POST" ? {} : sendJson(response, 503, {})));
  const steps = [{ type: "llm" }, order(api, { with: { item: "{{input}}" } }), lookup(api, { with: { city: "x" } })];
  model.script(plan(act("a", "shop", { input: "?" })), "pen", "pencil", plan(), "Unsure.");
  expect((await run({ shop: { type: "pipeline", steps } })).outputs.actions[0].error.code).toBe("request_not_allowed");
  expect(pathsOf(api)).toEqual(["/orders", "/cities/x"]);
});

test("a safe action that is repeated runs again", async () => {
  service.model.script(plan(buy("a")), lastPlan(buy("b")), "Done.");
  await run({ order: order(service.api, { idempotent: true }) });
  expect(bodies()).toEqual(["pen", "pen"]);
});

test("an approval in a tool lets the other actions finish, and the run resumes with no call made twice", async () => {
  const { api, model } = service;
  model.script(plan(buy("a"), act("b", "echo", { input: "$a" }), act("c", "lookup", { city: "x" })));
  const waiting = await run({ order: approved(order(api)), echo, lookup: lookup(api) });
  expect([waiting.waiting_for.map(({ message }) => message), pathsOf(api)]).toEqual([["Buy pen?"], ["/cities/x"]]);

  model.script(lastPlan(buy("again")), "Bought.");
  ok(await service.send("POST", `/v1/runs/${waiting.id}/resume`, { approved: true }));
  const { text, outputs } = await service.settled(waiting.id);
  expect([text, outputs.actions[1].outputs, pathsOf(api)]).toEqual([
    "Bought.",
    { output: { ok: true } },
    ["/cities/x", "/orders"],
  ]);
});

test("a rejection ends the run, so the planner cannot go round it", async () => {
  service.model.script(plan(buy("a")));
  const { id } = await run({ order: approved(order(service.api)) });
  await service.send("POST", `/v1/runs/${id}/resume`, { approved: false });
  expect((await service.settled(id)).error.code).toBe("rejected");
});

test("a background run goes on after kill -9, with the same keys and no second order", async () => {
  const world = await createWorld();
  const { api, model } = world;
  let server = await startProcess(world);
  onTestFinished(() => server.stop().then(world.close));
  api.answer(() => (api.requests.length === 2 ? undefined : "Oslo"));
  model.script(plan(buy("a")), (call) => lastPlan(act("b", "lookup", { city: keysIn(call)[0] })), "Done.");
  const spec = orchestrator({ order: order(api), lookup: lookup(api) }, { datapipe: ["order"] });
  const id = await server.submit(spec, { input: "Buy" });
  await until(() => api.requests.length === 2);
  await server.stop("SIGKILL");
  server = await startProcess(world);
  expect((await server.settled(id)).text).toBe("Done.");
  expect(pathsOf(api)).toEqual(["/orders", "/cities/Oslo", "/cities/Oslo"]);
  model.verify();
}, 90_000);

test("an offline replay gives the same outputs, with its failures, keys and summaries", async () => {
  const { api, model } = service;
  api.answer(({ path }, response) => (path.endsWith("down") ? sendJson(response, 503, {}) : "z".repeat(20_000)));
  const looks = ["down", "up"].map((city) => act(city, "lookup", { city }));
  model.script(plan(...looks, buy("a")), (call) => lastPlan(act("b", "echo", { input: keysIn(call)[0] })));
  model.always("Some text.");
  const first = await run({ lookup: lookup(api), order: order(api), echo });
  const made = [model.calls.length, api.requests.length];
  expect(ok(await service.send("POST", `/v1/runs/${first.id}/replay`, { offline: true })).outputs).toEqual(
    first.outputs,
  );
  expect([model.calls.length, api.requests.length]).toEqual(made);
});

test("the run's own deadline ends a tool that hangs", async () => {
  service.api.answer(() => undefined);
  service.model.script(plan(act("a", "lookup", { city: "x" })));
  problem(
    await service.run(orchestrator({ lookup: lookup(service.api) }), { input: "?" }, { budget: { timeout_ms: 1000 } }),
    "timeout",
  );
});
