import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { calling, echo, lookup, orchestrator, order } from "../orchestrator/plans.js";
import { approve, ordered } from "../runs/specs.js";
import { gives, ok } from "../support/client.js";
import { chunk, done, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const connection = () => ({ baseURL: `${service.running.url}/v1`, apiKey: "none", maxRetries: 0 });
const sdk = () => new OpenAI(connection());
const assistant = (tools = {}, more = {}) => orchestrator(tools, { planner: "native", client_tools: true, ...more });
const parameters = { type: "object", properties: { url: { type: "string" } } };
const tools = [{ type: "function", function: { name: "open_tab", description: "Opens a page", parameters } }];
const openTab = (url = "/shop") => ["open_tab", { url }];
const sent = (index) => service.model.calls.at(index).body;
const toolsIn = (index) => sent(index).tools?.map((each) => each.function.name);
const resultsIn = (index) => sent(index).messages.flatMap(({ role, content }) => (role === "tool" ? content : []));

/** A caller's side of one conversation. */
async function talkTo(spec, standing = {}) {
  const model = await service.define(spec);
  const messages = [];
  const send = async (added, more = {}) => {
    const request = { model, messages: [...messages, ...added], tools, ...standing, ...more };
    const { id, choices, usage } = await sdk().chat.completions.create(request);
    messages.push(...added, choices[0].message);
    return { ...choices[0].message, finish: choices[0].finish_reason, run: id.replace("chatcmpl-", ""), usage };
  };
  const results = (...texts) =>
    texts.map((content, index) => ({ role: "tool", tool_call_id: messages.at(-1).tool_calls[index].id, content }));
  return {
    model,
    messages,
    send,
    results,
    say: (content, more = {}) => send([{ role: "user", content }], more),
    answer: (text, more = {}) => send(results(text), more),
  };
}

describe("a real client's tool loop", () => {
  it.each([false, true])("runs in the openai SDK (stream: %s)", async (stream) => {
    const model = await service.define(assistant());
    service.model.script(calling("Opening.", openTab("/a"), openTab("/b")), calling(openTab("/c")), "All open.");
    const runnable = { ...tools[0].function, parse: JSON.parse, function: ({ url }) => `opened ${url}` };
    const messages = [{ role: "user", content: "Open them" }];
    const runner = sdk().chat.completions.runTools({
      model,
      messages,
      stream,
      tools: [{ type: "function", function: runnable }],
    });
    expect(await runner.finalContent()).toBe("All open.");
    expect(runner.messages.flatMap(({ role, content }) => (role === "assistant" ? content || "" : []))).toEqual([
      "Opening.",
      "",
      "All open.",
    ]);
    expect(resultsIn(2)).toEqual(["opened /a", "opened /b", "opened /c"]);
  });

  it("runs on responses, with the output sent back as input", async () => {
    const request = { model: await service.define(assistant()), tools: [{ type: "function", ...tools[0].function }] };
    service.model.script(calling("Opening.", openTab()), "It is open.");
    const input = [{ role: "user", content: "Open the shop" }];
    const { output } = await sdk()
      .responses.stream({ ...request, input })
      .finalResponse();
    expect(output).toMatchObject([{ type: "message" }, { type: "function_call", arguments: '{"url":"/shop"}' }]);
    input.push(...output, { type: "function_call_output", call_id: output[1].call_id, output: "TAB-9" });
    expect((await sdk().responses.create({ ...request, input })).output_text).toBe("It is open.");
    expect(resultsIn(1)).toEqual(["TAB-9"]);
  });

  it.each([
    ["generateText", generateText],
    ["streamText", streamText],
  ])("runs in the AI SDK's %s", async (_, write) => {
    const model = createOpenAI(connection())(await service.define(assistant({ order: order(service.api) })));
    service.model.script(calling("Ordering.", ["order", { item: "pen" }], openTab()), "Done.");
    const open_tab = tool({ inputSchema: z.object({ url: z.string() }), execute: ({ url }) => ({ opened: url }) });
    const result = await write({ model, prompt: "Buy a pen", tools: { open_tab }, stopWhen: stepCountIs(3) });
    expect([await result.text, ordered(service.api), resultsIn(1)[1]]).toEqual([
      "Done.",
      ["pen"],
      '{"opened":"/shop"}',
    ]);
  });
});

describe("the next request", () => {
  it("goes on from all that the run had done, after a restart, and pays for none of it again", async () => {
    const steps = [
      order(service.api, { body: { item: "fee" }, name: "fee" }),
      assistant({ order: order(service.api) }, { with: { input: "{{inputs.input}}" } }),
    ];
    const talk = await talkTo({ type: "pipeline", steps });
    service.api.answer(({ body }) => ({ receipt: `R-${JSON.parse(body).item}` }));
    const buy = ["order", { item: "pen" }];
    service.model.script(calling(buy), calling(openTab()), calling(buy, openTab("/receipt")), "Bought.");
    expect(await talk.say("Buy a pen")).toMatchObject({ content: null, finish: "tool_calls" });
    await service.restart();
    await talk.answer("TAB-1");
    const { content, usage, run } = await talk.answer("TAB-2");
    expect([content, usage.total_tokens, ordered(service.api)]).toEqual(["Bought.", 15, ["fee", "pen"]]);
    expect(resultsIn(3)).toEqual([
      expect.stringContaining("R-pen"),
      "TAB-1",
      expect.stringContaining("Not done again"),
      "TAB-2",
    ]);
    const replay = ok(await service.send("POST", `/v1/runs/${run}/replay`, { offline: true }));
    expect([replay.text, replay.differences]).toEqual(["Bought.", []]);
  });

  it("gives the provider its own call id and reasoning back", async () => {
    const call = {
      index: 0,
      id: "its_own",
      function: { name: "open_tab", arguments: "{}" },
      extra_content: { google: { thought_signature: "SIGNED" } },
    };
    service.model.script(streamReply(chunk({ tool_calls: [call] }), chunk({}, "tool_calls"), done), "Open.");
    const talk = await talkTo(assistant());
    await talk.say("Open");
    await talk.answer("TAB");
    expect(JSON.stringify(sent(1).messages)).toMatch(/SIGNED.*"tool_call_id":"its_own"/);
  });

  it("finds a tool's failure as it was, and may bring other tools, system text and words of the user", async () => {
    const talk = await talkTo(assistant({ city: lookup(service.api) }));
    service.api.answer((_, response) => void response.writeHead(404).end());
    service.model.script(calling(["city", { city: "Oz" }], openTab()), "Stopped.");
    await talk.say("Go");
    const added = [
      ...talk.results("TAB"),
      { role: "user", content: "Stop now" },
      { role: "system", content: "Be brief." },
    ];
    expect((await talk.send(added, { tools: [] })).content).toBe("Stopped.");
    expect([service.api.requests.length, toolsIn(1), sent(1).messages.at(-1).content]).toEqual([
      1,
      ["city"],
      "Stop now",
    ]);
    expect(sent(1).messages[0].content).toContain("Be brief.");
  });

  it("runs the steps that follow the orchestrator, which may wait for an approval", async () => {
    const talk = await talkTo({
      type: "pipeline",
      steps: [assistant(), { type: "approval", message: "Send?" }, gives({ output: "Sent." })],
    });
    service.model.script(calling(openTab()), "Open.");
    expect((await talk.say("Go")).finish).toBe("tool_calls");
    const error = await talk.answer("TAB").catch((thrown) => thrown);
    expect((await approve(service, error.headers.get("x-run-id"))).text).toBe("Sent.");
  });

  it("counts against the same max_steps", async () => {
    const talk = await talkTo(assistant({}, { max_steps: 1 }));
    service.model.script(calling(openTab()), calling(openTab()), "Enough.");
    await talk.say("Go");
    expect((await talk.answer("TAB-9")).content).toBe("Enough.");
    expect([sent(1).tool_choice, service.model.calls[2].text]).toEqual(["none", expect.stringContaining("TAB-9")]);
  });

  it("must answer every call", async () => {
    const talk = await talkTo(assistant());
    service.model.script(calling(openTab("/a"), openTab("/b")));
    const { tool_calls } = await talk.say("Go");
    await expect(talk.answer("one")).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(tool_calls[1].id),
    });
  });

  it("of another user, chain or vars sees nothing of the run, and starts afresh only if nothing was paid", async () => {
    const tools = { secret: gives({ output: "SECRET" }), order: order(service.api) };
    for (const other of [{ user: "eve" }, { vars: { id: 2 } }, { model: await service.define(assistant(tools)) }]) {
      const [free, paid] = [
        await talkTo(assistant(tools), { user: "ada" }),
        await talkTo(assistant(tools), { user: "ada" }),
      ];
      service.model.script(calling(["secret"], openTab()), "Open.", calling(["order", { item: "pen" }], openTab()));
      await free.say("Go");
      await free.answer("TAB", other);
      expect(resultsIn(-1)).toEqual(["TAB"]);
      await paid.say("Go");
      await expect(paid.answer("TAB", other)).rejects.toMatchObject({ status: 409, code: "conflict" });
    }
  });

  it("may bring another model's calls, which the model sees as calls, in this turn and in earlier ones", async () => {
    const round = (id) => [
      { role: "user", content: "Go" },
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id, type: "function", function: { name: "open_tab", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: id, content: `TAB-${id}` },
    ];
    service.model.script("Again.");
    await (await talkTo(assistant())).send([...round("a"), { role: "assistant", content: "Open." }, ...round("b")]);
    expect(
      sent(0)
        .messages.map(({ role }) => role)
        .join(" "),
    ).toBe("system user assistant tool assistant user assistant tool");
  });
});

describe("the caller's tools", () => {
  it("keep their names where the chain's own have the same, and can be demanded", async () => {
    const talk = await talkTo(assistant({ open_tab: echo }));
    service.model.script(calling(["open_tab_2", "{"]), calling(["open_tab_2", {}], ["open_tab_2", { url: "/b" }]));
    const more = { tool_choice: { type: "function", function: { name: "open_tab" } }, parallel_tool_calls: false };
    const { tool_calls } = await talk.say("Go", more);
    expect(tool_calls.map((call) => call.function)).toEqual([{ name: "open_tab", arguments: "{}" }]);
    expect([sent(0).tool_choice.function.name, resultsIn(1)]).toEqual([
      "open_tab_2",
      [expect.stringContaining("cannot be read")],
    ]);
  });

  it("are not offered under tool_choice none, nor by a chain without client_tools, which ignores their form", async () => {
    service.model.script("One.", "Two.");
    await (await talkTo(assistant({ echo }))).say("Hi", { tool_choice: "none" });
    await (await talkTo(assistant({ echo }, { client_tools: false }))).say("Hi", { tools: [7], tool_choice: "auto" });
    expect([toolsIn(0), toolsIn(1)]).toEqual([["echo"], ["echo"]]);
  });

  it.each([
    ["tool_choice", { type: "llm" }, { tool_choice: "required" }],
    ["tool_choice", { type: "llm" }, { tool_choice: tools[0] }],
    ["tool_choice", assistant(), { tool_choice: { type: "function", function: { name: "other" } } }],
    ["tools[0].type", assistant(), { tools: [{ type: "web_search" }] }],
  ])("are refused at %s", async (param, spec, more) => {
    await expect((await talkTo(spec)).say("Hi", more)).rejects.toMatchObject({ status: 400, param });
  });

  it("need the native planner", async () => {
    const { errors } = ok(await service.send("POST", "/v1/check", assistant({}, { planner: "react" })));
    expect(errors).toMatchObject([{ path: "/client_tools" }]);
  });
});
