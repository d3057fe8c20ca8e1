import { expect, test } from "vitest";
import { gives, ok, problem, textOf } from "../support/client.js";
import { useService } from "../support/service.js";
import { act, echo, keysIn, lastPlan, lookup, orchestrator, plan } from "./plans.js";

const service = useService();
const count = gives({ output: "{{ size(data) }}" });
const looks = act("a", "lookup", { city: "x" });
const specOf = (more) => orchestrator({ lookup: lookup(service.api), count, echo }, more);
const run = async (more, inputs = {}) => ok(await service.run(specOf(more), { input: "Why?", ...inputs })).outputs;
const seenBy = (marker) => service.model.calls.map(({ text }) => text.includes(marker));

test.each([
  ["its key", (call) => keysIn(call)[0]],
  ["its id", () => "$a"],
])("a stored result that a tool takes by %s passes no model", async (_, reference) => {
  service.api.answer(() => ["RAW", "RAW"]);
  service.model.script(plan(looks), (call) => plan(act("b", "count", { data: reference(call) })), plan(), "Two.");
  expect((await run({ datapipe: ["lookup"] })).actions[1].outputs).toEqual({ output: 2 });
  expect(seenBy("RAW")).toEqual([false, false, false, false]);
  expect(keysIn(service.model.calls[3])).toEqual([]);
});

test("a stored result that no tool took is opened for the responder alone", async () => {
  service.api.answer(() => "RAW");
  service.model.script(plan(looks), plan(), "Raw.");
  await run({ datapipe: ["lookup"] });
  expect(seenBy("RAW")).toEqual([false, false, true]);
});

test.each([
  [4000, true],
  [4001, false],
])("a result of %i characters is shown to the planner: %s", async (length, isShown) => {
  service.api.answer(() => "z".repeat(length));
  service.model.script(plan(looks), plan(), "Long.");
  await run({});
  expect(seenBy("zzz")).toEqual([false, isShown, true]);
  expect(keysIn(service.model.calls[1])).toHaveLength(isShown ? 0 : 1);
});

test.each([
  [1000, 0, false],
  [1001, 2, false],
  [8000, 8, false],
  [8001, 8, true],
])("with parts of 1000, a result of %i characters takes %i summaries", async (length, summaries, isCut) => {
  const { api, model } = service;
  api.answer(() => `${"z".repeat(length - 3)}END`);
  model.script(lastPlan(looks), ...Array(summaries).fill("The gist."), "Long.");
  const events = await service.stream(specOf({ datapipe: ["lookup"], max_part_chars: 1000 }), { input: "Why?" });
  expect(textOf(events)).toBe("Long.");
  expect(seenBy("END").includes(true)).toBe(!isCut);
  expect(model.calls.at(-1).text.split("The gist.")).toHaveLength(summaries + 1);
  expect(seenBy("Only the first 8000 of its 8001").at(-1)).toBe(isCut);
});

test("meta is shown by name and key, and reaches a tool by that key", async () => {
  const meta = [{ name: "nights", description: "Hours slept", value: ["RAW", 7, 8] }, "RAW text"];
  const counting = (call) => lastPlan(...keysIn(call).map((data, id) => act(id, "count", { data })));
  service.model.script(counting, "Counted.");
  expect((await run({}, { meta })).actions.map(({ outputs }) => outputs.output)).toEqual([3, 8]);
  expect([seenBy("Hours slept")[0], seenBy("RAW")]).toEqual([true, [false, false]]);
});

test("a run goes on from an earlier run's actions", async () => {
  service.api.answer(() => ["RAW"]);
  service.model.script(plan(looks, act("q", "echo", { input: "Which day?" })));
  const roles = { datapipe: ["lookup"], return_direct: ["echo"] };
  const previous_actions = (await run(roles)).actions;
  service.model.script((call) => lastPlan(act("b", "count", { data: keysIn(call)[0] })), "One.");
  expect((await run(roles, { previous_actions })).actions).toMatchObject([{ id: "b", outputs: { output: 1 } }]);
  expect([seenBy("Which day?")[1], seenBy("RAW")[1]]).toEqual([true, false]);
});

test("wrong optional inputs are refused before any model call", async () => {
  const reply = await service.run(specOf({}), { input: "?", previous_actions: [{ id: "a" }], meta: [7] });
  expect(problem(reply, "invalid_input").errors).toHaveLength(2);
});

test("the response shows no key, even while it streams, and the tools show as steps", async () => {
  service.model.script(lastPlan(looks), " See datapipe:lookup-1 for data");
  const events = await service.stream(specOf({}), { input: "Why?" });
  expect([textOf(events), events.at(-1).data.run.text]).toEqual(["See … for data", "See … for data"]);
  expect(events.map(({ event }) => event)).not.toContain("text.reset");
  expect(events.filter(({ event }) => event === "step.started").map(({ data }) => data.path)).toEqual(["/", "/lookup"]);
});
