import { describe, expect, test } from "vitest";
import { run } from "../../src/index.js";
import { act, calling, lastPlan, orchestrator } from "../orchestrator/plans.js";
import { ask as approval, approve, held, llm, newKey, order, ordered, pipeline } from "../runs/specs.js";
import { gives, ok, problem, textOf, until } from "../support/client.js";
import { useService } from "../support/service.js";
import { conversationsOn } from "./talk-to.js";

const service = useService(() => ({ file: { models: { scripted: { max_concurrency: 1 } } } }));
const talkTo = conversationsOn(service);
const ask = (message = "Which order?", more = {}) => ({ type: "ask", message, ...more });

describe("a reply", () => {
  test("may bring a webhook, which takes the place of the run's", async () => {
    const chat = await talkTo(pipeline(ask(), gives({ output: "{{input}}" })), {
      inputs: { unused: "x".repeat(5000) },
    });
    const hook = (path) => ({ webhook: { url: service.api.url + path } });
    const { id } = await chat.say("Cancel it", hook("/asked"));
    await until(() => service.api.requests.length === 1);
    await chat.say("A17", { ...hook("/answered"), response_mode: "background" });
    await until(() => service.api.requests.length === 2);
    expect(service.api.requests[1]).toMatchObject({ path: "/answered", body: expect.stringContaining("A17") });
    expect((await service.get(`/v1/runs/${id}/request`)).inputs.unused).toHaveLength(5000);
  });

  test("with on_disconnect: cancel has a hang-up cancel the run", async () => {
    const chat = await talkTo(pipeline(ask(), llm()));
    const [{ id }, caller] = [await chat.say("Cancel it"), new AbortController()];
    service.model.script(() => caller.abort());
    await expect(chat.send("A17", { on_disconnect: "cancel" }, { signal: caller.signal })).rejects.toThrow();
    expect((await service.settled(id)).status).toBe("cancelled");
  });
});

describe("a question", () => {
  test("is a turn, and the next message has the same run go on after a restart", async () => {
    const chat = await talkTo(pipeline(llm(), ask(), order(service.api), ask("Anything else?"), llm()));
    service.model.script("noted", "Goodbye.");
    const asking = await chat.stream("Cancel it");
    const { run: asked } = asking.at(-1).data;
    expect([textOf(asking), asked.text, asked.waiting_for[0].type]).toEqual(["Which order?", "Which order?", "ask"]);
    expect(await chat.messages()).toEqual(["Cancel it", "Which order?"]);
    await service.restart();
    expect(await chat.say("A17")).toMatchObject({ id: asked.id, status: "waiting", text: "Anything else?" });
    const ending = await chat.stream("");
    expect(
      ending
        .filter(({ data }) => "text" in data)
        .map(({ data }) => data.text)
        .join(""),
    ).toBe("Goodbye.");
    expect(await chat.messages()).toEqual(["Cancel it", "Which order?", "A17", "Anything else?", "", "Goodbye."]);
    expect(ordered(service.api)).toEqual(["A17"]);
    const replay = ok(await service.send("POST", `/v1/runs/${asked.id}/replay`, { offline: true }));
    expect([replay.text, replay.differences]).toEqual(["Goodbye.", []]);
  });

  test("leaves the history that later steps see as the run found it", async () => {
    const chat = await talkTo({ ...pipeline(ask(), llm()), memory: {} });
    service.model.script("One.", "Two.");
    for (const message of ["a", "b", "c", "d"]) await chat.say(message);
    expect(service.model.calls.map(({ text }) => text)).toEqual(["b", "a\nWhich order?\nb\nOne.\nd"]);
  });

  test("takes a reply that lacks the vars which the run has, but not another user's", async () => {
    const chat = await talkTo(pipeline(ask(), gives({ output: "{{vars.shop}}: {{input}}" })), { user: "ada" });
    await chat.say("Hi", { vars: { shop: "Acme" } });
    problem(await chat.send("B1", { user: "mallory" }), "not_found");
    expect((await chat.say("A17")).text).toBe("Acme: A17");
  });

  test("is answered once by a reply that arrives twice", async () => {
    const chat = await talkTo(pipeline(ask(), order(service.api), ask("Sure?")));
    const { id } = await chat.say("Hi");
    const slow = held();
    service.api.answer(slow.reply);
    const replies = [chat.say("A17"), chat.say("A17"), chat.say("A17")];
    await until(() => service.api.requests.length === 1);
    const late = await chat.say("A17", { response_mode: "background" });
    slow.release({});
    expect([late, ...(await Promise.all(replies))].map((each) => each.id)).toEqual([id, id, id, id]);
    expect([ordered(service.api), await chat.messages()]).toEqual([["A17"], ["Hi", "Which order?", "A17", "Sure?"]]);
  });

  test("and by one that is sent again under its Idempotency-Key, however late", async () => {
    const chat = await talkTo(pipeline(ask(), ask("Sure?")));
    const key = newKey();
    await chat.say("Hi");
    expect([(await chat.say("yes", {}, key)).text, (await chat.say("yes", {}, key)).text]).toEqual(["Sure?", "Sure?"]);
    problem(await chat.send("no", {}, key), "idempotency_conflict");
  });

  test("is asked one at a time beside others, and a message never answers an approval", async () => {
    const chat = await talkTo({ type: "parallel", branches: { ok: approval(), a: ask("A?"), b: ask("B?") } });
    expect([(await chat.say("Hi")).text, (await chat.say("1")).text]).toEqual(["A?", "B?"]);
    const { id, text, waiting_for } = await chat.say("2");
    expect([text, waiting_for.map(({ type }) => type)]).toEqual([undefined, ["approval"]]);
    problem(await chat.send("yes"), "conversation_busy");
    problem(await service.send("POST", `/v1/runs/${id}/resume`, { outputs: {} }), "invalid_request");
    expect((await approve(service, id)).outputs).toMatchObject({ a: "1", b: "2" });
    expect((await chat.messages()).slice(0, 5)).toEqual(["Hi", "A?", "1", "B?", "2"]);
  });

  test("gets its reply even where an approval has since opened another", async () => {
    const chat = await talkTo({ type: "parallel", branches: { a: pipeline(approval(), ask("A?")), b: ask("B?") } });
    const { id, text, waiting_for } = await chat.say("Hi");
    expect([text, (await approve(service, id, { id: waiting_for[0].id })).text]).toEqual(["B?", "B?"]);
    expect((await chat.say("for b")).text).toBe("A?");
    expect((await chat.say("for a")).outputs).toMatchObject({ a: "for a", b: "for b" });
  });

  test("is followed by the run's answer where a failure beside it has withdrawn it", async () => {
    const branches = { a: pipeline(approval(), { type: "fail" }), b: ask() };
    const chat = await talkTo({ type: "parallel", branches, fallback: gives({ output: "Never mind." }) });
    const { id, waiting_for } = await chat.say("Hi");
    await approve(service, id, { id: waiting_for[0].id });
    expect(await chat.messages()).toEqual(["Hi", "Which order?", "", "Never mind."]);
  });

  test("has its waiting caller go before background work at a busy model", async () => {
    const chat = await talkTo(pipeline(ask(), llm()));
    const { id } = await chat.say("Hi");
    const slow = held();
    service.model.script(slow.reply, "Second.", "Third.");
    const atTheModel = (runId) =>
      until(async () => (await service.get(`/v1/runs/${runId}/steps`)).data.some(({ type }) => type === "llm"));
    const queued = [];
    for (const input of ["first", "background"]) {
      queued.push(ok(await service.run(llm(), { input }, { response_mode: "background" })).id);
      await atTheModel(queued.at(-1));
    }
    const replied = chat.say("reply");
    await atTheModel(id);
    slow.release("First.");
    await Promise.all([replied, ...queued.map((each) => service.settled(each))]);
    expect(service.model.calls.map(({ text }) => text)).toEqual(["first", "reply", "background"]);
  });

  test("is answered by /resume outside a conversation", async () => {
    const { id } = ok(await service.run(ask("{{input}}?"), { input: "Size" }));
    problem(await service.send("POST", `/v1/runs/${id}/resume`, { outputs: { output: 7 } }), "invalid_input");
    ok(await service.send("POST", `/v1/runs/${id}/resume`, { outputs: { output: "M" } }));
    expect((await service.settled(id)).text).toBe("M");
  });

  test("is a tool whose question the planner writes", async () => {
    const planned = await talkTo(orchestrator({ ask: { type: "ask" } }));
    service.model.script(lastPlan(act("a", "ask", { input: "Which city?" })), "Oslo it is.");
    expect([(await planned.say("Hi")).text, (await planned.say("Oslo")).text]).toEqual(["Which city?", "Oslo it is."]);
    const native = await talkTo(orchestrator({ ask: { type: "ask" } }, { planner: "native" }));
    service.model.script(calling("Gladly.", ["ask", { input: "Which city?" }]), "Lima it is.");
    expect([textOf(await native.stream("Hi")), textOf(await native.stream("Lima"))]).toEqual([
      "Gladly.\n\nWhich city?",
      "Lima it is.",
    ]);
  });

  test.each(["blocking", "streaming"])("is an ordinary turn of Arcadia's %s chat", async (response_mode) => {
    const app_name = await service.define(pipeline(ask(), gives({ output: "Found {{input}}." })));
    const send = (query, conversation_id = undefined) =>
      service.send("POST", "/chat", { app_name, query, conversation_id, response_mode });
    const asked = await send("Hi");
    const found = await send("A17", /"conversation_id":"([^"]+)"/.exec(asked.text)[1]);
    expect([asked.text, found.text]).toEqual([
      expect.stringContaining("Which order?"),
      expect.stringContaining("Found A17."),
    ]);
    expect(found.text).not.toMatch(/Which|error/);
  });

  test("goes to the library's `reply`", async () => {
    const spec = pipeline(ask(), gives({ output: "{{input}}" }, { remember: { order: "{{output}}" } }));
    expect(await run(spec, {}, { env: {}, reply: () => "A17", state: { name: "Ada" } })).toMatchObject({
      text: "A17",
      state: { name: "Ada", order: "A17" },
    });
  });
});

test("the library's signal cancels a run that waits for its `reply`", async () => {
  const controller = new AbortController();
  const reply = () => new Promise(() => controller.abort());
  const cancelled = await run(ask(), {}, { env: {}, reply, signal: controller.signal });
  expect(cancelled).toMatchObject({ status: "cancelled", steps: [{ type: "ask" }] });
});
