import { describe, expect, test } from "vitest";
import { approve, ordered } from "../runs/specs.js";
import { gives, ok, problem, textOf } from "../support/client.js";
import { exampleOf } from "../support/examples.js";
import { chunk, done, errorReply, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { broken, calling, echo, keysIn, lookup, orchestrator, order, pathsOf } from "./plans.js";

const service = useService();
const native = (tools, more = {}) => orchestrator(tools, { planner: "native", ...more });
const run = async (spec, more = {}) => ok(await service.run(spec, { input: "Help" }, more));
const sent = (index) => service.model.calls.at(index).body;
const resultsIn = (index) =>
  sent(index)
    .messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);
const toolsIn = (index) => sent(index).tools.map((tool) => tool.function.name);

test("a greeting costs one call, with the question as it was asked and the tools as tools", async () => {
  service.model.script("Hello.");
  const typed = { ...echo, inputs: { input: { type: "string", description: "What to say" } } };
  const { outputs } = await run(native({ "say it!": typed, say_it_: echo }));
  expect(outputs).toEqual({ output: "Hello.", actions: [], stop_reason: "done" });
  expect(sent(0).messages.at(-1)).toEqual({ role: "user", content: "Help" });
  expect(toolsIn(0)).toEqual(["say_it_", "say_it__2"]);
  expect(sent(0).tools[0].function).toMatchObject({
    description: "Gives its input back",
    parameters: { properties: { input: { type: "string", description: "What to say" } }, required: ["input"] },
  });
});

test("calls run side by side, their results go back in their order, and all the text streams as one answer", async () => {
  const waiting = [];
  service.api.answer(
    ({ path }) => new Promise((resolve) => waiting.unshift(() => resolve(path)) === 2 && waiting.map((go) => go())),
  );
  service.model.script(calling("Let me look.", ["city", { city: "Oslo" }], ["city", { city: "Lima" }]), "Both exist.");
  const events = await service.stream(native({ city: lookup(service.api) }), { input: "Help" });
  const { text, outputs } = events.at(-1).data.run;
  expect([text, textOf(events)]).toEqual(["Let me look.\n\nBoth exist.", text]);
  expect(events.map(({ event }) => event)).not.toContain("text.reset");
  expect(outputs.actions.map(({ inputs }) => inputs.city)).toEqual(["Oslo", "Lima"]);
  const [asked, ...results] = sent(1).messages.slice(-3);
  expect(results.map(({ tool_call_id }) => tool_call_id)).toEqual(asked.tool_calls.map(({ id }) => id));
  expect(resultsIn(1)).toEqual([expect.stringContaining("Oslo"), expect.stringContaining("Lima")]);
});

test("a call that cannot be used gets its fault as its result, and the others run", async () => {
  const count = gives({ output: "{{n + 1}}" }, { inputs: { n: { type: "integer" } } });
  const calls = [
    ["cuont", { n: 1 }],
    ["count", '{"n": '],
    ["count", { n: "many" }],
    ["count", {}],
    ["count", { n: "41" }],
    ["count", { n: 1 }],
  ];
  service.model.script(calling(...calls), "42.");
  await run(native({ count }, { max_actions: 5 }));
  expect(resultsIn(1)).toEqual(
    [/Did you mean .+count/, /never closed/, /integer/, /is missing/, /^\{"result":42\}$/, /At most 5/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test("a dollar sign is only text, and a pinned input is neither shown nor set", async () => {
  const tool = gives({ output: "{{input}} for {{customer}}" }, { with: { customer: "{{vars.customer}}" } });
  service.model.script(calling(["tool", { input: "$HOME", customer: "mallory" }]), "Done.");
  await run(native({ tool }), { vars: { customer: "ada" } });
  expect(Object.keys(sent(0).tools[0].function.parameters.properties)).toEqual(["input"]);
  expect(resultsIn(1)).toEqual(["$HOME for ada"]);
});

test("a tool waits for those that it depends on, and is refused without them", async () => {
  const tools = { first: lookup(service.api), second: lookup(service.api), third: echo };
  const [first, second, third] = [
    ["first", { city: "1" }],
    ["second", { city: "2" }],
    ["third", { input: "3" }],
  ];
  service.model.script(calling(third, second), calling(second, first), "Done.");
  await run(native(tools, { dependencies: { second: ["first"], third: ["second"] } }));
  expect(resultsIn(1)).toEqual([expect.stringContaining("second"), expect.stringContaining("first")]);
  expect(pathsOf(service.api)).toEqual(["/cities/1", "/cities/2"]);
});

test("a return_direct tool's result is the answer, after any text beside its call", async () => {
  const spec = native({ echo, count: gives({ output: 3 }) }, { return_direct: ["echo", "count"] });
  service.model.script(calling(["count"]), calling("Here:", ["echo", { input: "pen" }]));
  expect((await run(spec)).outputs).toMatchObject({ output: 3, stop_reason: "return_direct" });
  expect(textOf(await service.stream(spec, { input: "Help" }))).toBe("Here:\n\npen");
});

describe("the datapipe", () => {
  const spec = native({ load: gives({ output: "SECRET" }), echo }, { datapipe: ["load"] });
  const storedKey = (call) => keysIn({ text: JSON.stringify(call.body.messages) })[0];

  test("carries a result from tool to tool by its key, which no reader sees", async () => {
    const passOn = (call) => calling(["echo", { input: storedKey(call) }]);
    service.model.script(calling(["load"]), passOn, (call) => `See ${storedKey(call)}`);
    expect((await run(spec)).text).toBe("See …");
    expect([JSON.stringify(sent(1)).includes("SECRET"), resultsIn(2)[1]]).toEqual([false, "SECRET"]);
  });

  test("is opened for the response when the model asks, and no tool can be used after that", async () => {
    service.model.script(calling(["load"]), calling(["read_stored_results"]), "It is SECRET.");
    expect((await run(spec)).outputs).toMatchObject({ stop_reason: "done", actions: [{ tool: "load" }] });
    expect([toolsIn(0), toolsIn(1)]).toEqual([
      ["load", "echo"],
      ["load", "echo", "read_stored_results"],
    ]);
    expect([resultsIn(2)[0], sent(2).tool_choice]).toEqual(["SECRET", "none"]);
  });
});

test.each([
  ["max_steps", { max_steps: 2 }, "echo"],
  ["max_retries", { max_retries: 1 }, "broken"],
])("at %s, one last call with no tool answers from what is known", async (reason, limit, tool) => {
  service.model.script(calling([tool, { input: "a" }]), calling([tool, { input: "b" }]), "Unsure.");
  expect((await run(native({ echo, broken }, limit))).outputs).toMatchObject({
    output: "Unsure.",
    stop_reason: reason,
  });
  expect([sent(2).tool_choice, resultsIn(2).length]).toEqual(["none", 2]);
});

test("a server that calls a tool even then is asked again with none on offer", async () => {
  service.model.script(calling(["echo", { input: "A17" }]), calling(["echo", { input: "b" }]), "It is A17.");
  expect((await run(native({ echo }, { max_steps: 1 }))).text).toBe("It is A17.");
  expect([sent(2).tools, service.model.calls[2].text]).toEqual([undefined, expect.stringContaining('"result":"A17"')]);
});

test("a model that never stops calling stays within max_model_calls", async () => {
  const spec = native({ echo }, { max_steps: 3 });
  service.model.always(() => calling(["echo", { input: "again" }]));
  problem(await service.run(spec, { input: "Help" }), "invalid_model_output");
  expect(service.model.calls).toHaveLength(6);
  expect(ok(await service.send("POST", "/v1/check", spec)).max_model_calls).toBe(3 + 32 + 3);
});

test("the calls of a reply that was cut are not made", async () => {
  const call = { index: 0, id: "a", function: { name: "order", arguments: '{"item": "pen"}' } };
  service.model.script(streamReply(chunk({ tool_calls: [call] }), chunk({}, "length"), done), "Sorry.");
  await run(native({ order: order(service.api) }));
  expect([ordered(service.api), resultsIn(1)]).toEqual([[], [expect.stringContaining("was cut")]]);
});

test("an approval waits through a restart, the order is placed once, and the run replays offline", async () => {
  const buy = { type: "pipeline", steps: [{ type: "approval", message: "Buy {{item}}?" }, order(service.api)] };
  const call = ["buy", { item: "pen" }];
  service.model.script(calling("One moment.", call), calling(call), "Bought.");
  const { id, status } = await run(native({ buy }));
  await service.restart();
  const { text, outputs } = await approve(service, id);
  expect([status, text, ordered(service.api)]).toEqual(["waiting", "One moment.\n\nBought.", ["pen"]]);
  expect(ok(await service.send("POST", `/v1/runs/${id}/replay`, { offline: true })).outputs).toEqual(outputs);
});

test("the trip assistant looks up a fare, and books behind an approval", async () => {
  service.model.script(calling(["fare", { city: "prague" }], ["book", { city: "Prague" }]), "Booked, for 29 euros.");
  const { id, waiting_for } = await run(exampleOf("trip-assistant").spec);
  expect([waiting_for[0].message, (await approve(service, id)).text]).toEqual([
    "Book a ticket to Prague?",
    "Booked, for 29 euros.",
  ]);
  expect(resultsIn(1)).toEqual(['{"result":29}', "The ticket to Prague is booked."]);
});

test("a retry does not order again in other words", async () => {
  service.model.script(
    calling(["order", { item: "pen" }]),
    errorReply(400),
    calling(["order", { item: "a pen" }]),
    "Done.",
  );
  await run(native({ order: order(service.api) }, { max_attempts: 2 }));
  expect(ordered(service.api)).toEqual(["pen"]);
});

test("later turns see the calls and results of the turns in their window, and the conversation shows only its words", async () => {
  const name = await service.define(native({ echo }, { memory: { window: 1 } }));
  const chat = async (message, conversation_id = undefined) =>
    ok(await service.send("POST", `/v1/chains/${name}/chat`, { message, conversation_id }));
  service.model.script(calling("Looking.", ["echo", { input: "A17" }]), "Found.", "Welcome.", "Bye.");
  const { conversation_id } = await chat("Find it");
  await service.restart();
  await chat("Thanks", conversation_id);
  await chat("Bye", conversation_id);
  expect(sent(2).messages.map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "tool",
    "assistant",
    "user",
  ]);
  expect([resultsIn(2), resultsIn(3)]).toEqual([["A17"], []]);
  const { data } = ok(await service.send("GET", `/v1/conversations/${conversation_id}/messages`));
  expect(data.slice(0, 3).map(({ content }) => content)).toEqual(["Find it", "Looking.\n\nFound.", "Thanks"]);
});
