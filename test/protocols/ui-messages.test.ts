import { AbstractChat, DefaultChatTransport } from "ai";
import { describe, expect, it } from "vitest";
import { broken, calling, orchestrator, order } from "../orchestrator/plans.js";
import { ordered } from "../runs/specs.js";
import { gives, ok, until } from "../support/client.js";
import { chunk, errorReply, hang, streamReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const seen = () => service.model.calls.at(-1).body.messages.map(({ content }) => content);
const textOf = ({ parts }) => parts.map(({ text }) => text).join("");
const shown = (chat) => chat.messages.map(textOf);
const stored = async (chat) =>
  (await service.get(`/v1/conversations/${chat.id}/messages`)).data.map(({ content }) => content);

/** What `useChat` wraps, with its state in plain arrays. */
class Chat extends AbstractChat {}

async function chatWith(spec, options = {}) {
  const state = {
    status: "ready",
    messages: [],
    pushMessage: (message) => state.messages.push(structuredClone(message)),
    popMessage: () => state.messages.pop(),
    replaceMessage: (index, message) => state.messages.splice(index, 1, structuredClone(message)),
    snapshot: (value) => structuredClone(value),
  };
  const api = `${service.running.url}/v1/chains/${await service.define(spec)}/ui-messages`;
  const resend = (more = {}) =>
    service.send("POST", new URL(api).pathname, {
      id: chat.id,
      messages: chat.messages.slice(0, -1),
      ...options.body,
      ...more,
    });
  const chat = Object.assign(new Chat({ state, transport: new DefaultChatTransport({ api, ...options }) }), { resend });
  return chat;
}

it("a chat is a conversation, with its user and vars", async () => {
  const chat = await chatWith(
    { type: "llm", system: "For {{vars.name}}" },
    { body: { user: "ann", vars: { name: "Ann" } } },
  );
  service.model.script("Hello.", "Bye.");
  await chat.sendMessage({ text: "Hi" });
  await chat.sendMessage({ text: "Go" });
  expect([shown(chat), await stored(chat)]).toEqual(Array(2).fill(["Hi", "Hello.", "Go", "Bye."]));
  expect(seen()).toEqual(["For Ann", "Hi", "Hello.", "Go"]);
  expect((await service.get(`/v1/runs/${chat.lastMessage.metadata.run_id}`)).user).toBe("ann");
  expect((await chat.resend({ user: "eve" })).status).toBe(404);
});

it("tool calls stand among the text, without pinned inputs or stored results", async () => {
  const greet = gives({ output: "Hello {{name}} of {{team}}" }, { with: { team: "red" } });
  const tools = { greet, broken, load: gives({ output: "SECRET" }) };
  const chat = await chatWith(orchestrator(tools, { planner: "native", datapipe: ["load"] }));
  service.model.script(calling("Wait.", ["greet", { name: "Ada" }], ["broken"], ["load"]), "Done.");
  await chat.sendMessage({ text: "Hi" });
  expect(chat.lastMessage.parts.slice(1)).toMatchObject([
    { type: "text", text: "Wait.", state: "done" },
    { type: "tool-greet", state: "output-available", output: "Hello Ada of red", providerExecuted: true },
    { type: "tool-broken", state: "output-error", errorText: broken.message },
    { type: "tool-load", state: "output-available", output: null },
    { type: "text", text: "\n\nDone.", state: "done" },
  ]);
  expect(chat.lastMessage.parts[2].input).toEqual({ name: "Ada" });
});

it("references are sources", async () => {
  const reference = { knowledge: "handbook", document: "rules.pdf", page: 2, content: "Be kind.", score: 0.5 };
  const chat = await chatWith(gives({ output: "Kindly.", references: [reference] }));
  await chat.sendMessage({ text: "How?" });
  expect(chat.lastMessage.parts.at(-1)).toMatchObject({
    type: "source-document",
    title: "rules.pdf, page 2",
    providerMetadata: { chainyard: reference },
  });
});

it("a file goes with its message, and an address is refused", async () => {
  const chat = await chatWith({ type: "llm" });
  const file = {
    type: "file",
    mediaType: "text/plain",
    filename: "a.txt",
    url: `data:text/plain;base64,${btoa("INSIDE")}`,
  };
  service.model.script("Read.");
  await chat.sendMessage({ text: "Read", files: [file] });
  expect(JSON.stringify(seen())).toContain("INSIDE");
  await chat.sendMessage({ files: [{ ...file, url: "https://example.com/a.txt" }] });
  expect(chat.error.message).toContain("/messages/2/parts/0 gives a file's address");
});

it("a question is an ordinary turn, whose reply is taken once, and earlier calls are not shown again", async () => {
  const tools = { first: gives({ output: "one" }), ask: { type: "ask", message: "Which city?" } };
  const chat = await chatWith(orchestrator(tools, { planner: "native" }));
  service.model.script(calling(["first"]), calling(["ask"]), "Oslo it is.");
  await chat.sendMessage({ text: "Book" });
  await chat.sendMessage({ text: "Oslo" });
  expect([chat.status, shown(chat)]).toEqual(["ready", ["Book", "Which city?", "Oslo", "Oslo it is."]]);
  expect(chat.lastMessage.parts.map(({ type }) => type)).toEqual(["step-start", "text"]);
  await chat.regenerate();
  expect([shown(chat), await stored(chat)]).toEqual(Array(2).fill(["Book", "Which city?", "Oslo", "Oslo it is."]));
});

describe("a message that comes again", () => {
  it("gets the same answer for nothing, even at once", async () => {
    const chat = await chatWith({ type: "llm" });
    service.model.script("Hi");
    const messages = [{ id: "m1", role: "user", parts: [{ type: "text", text: "Hello" }] }];
    const replies = await Promise.all([chat.resend({ messages }), chat.resend({ messages })]);
    for (const { text } of [...replies, await chat.resend({ message: messages[0] })])
      expect(text).toContain('"delta":"Hi"');
    expect(await stored(chat)).toEqual(["Hello", "Hi"]);
  });

  it("is tried again after a failure, and after the stop button", async () => {
    const chat = await chatWith({ type: "llm" });
    service.model.script(streamReply(chunk("Half")), hang, "Whole.");
    await chat.sendMessage({ text: "Hi" });
    expect([chat.status, shown(chat), chat.error.message]).toEqual([
      "error",
      ["Hi", "Half"],
      expect.stringContaining("run "),
    ]);
    const stopped = chat.regenerate();
    await until(() => service.model.calls.length === 2);
    await Promise.all([chat.stop(), stopped]);
    await chat.regenerate();
    expect([shown(chat), await stored(chat)]).toEqual(Array(2).fill(["Hi", "Whole."]));
  });

  it("to be regenerated or edited replaces its turn and those after it, with what they remembered", async () => {
    const chat = await chatWith({
      type: "llm",
      system: "After {{has(run.state.last) ? run.state.last : 'none'}}",
      remember: { last: "{{output}}" },
    });
    const long = (text) => text.padEnd(3000, text);
    service.model.script("a1", long("a2"), "a3", "again", "edited");
    for (const text of ["q1", "q2", "q3"]) await chat.sendMessage({ text });
    const replaced = chat.lastMessage.metadata.run_id;
    await chat.regenerate();
    expect(seen().slice(1)).toEqual(["q1", "a1", "q2", long("a2"), "q3"]);
    await chat.sendMessage({ text: "q2 anew", messageId: chat.messages[2].id });
    expect(seen()).toEqual(["After a1", "q1", "a1", "q2 anew"]);
    expect([shown(chat), await stored(chat)]).toEqual(Array(2).fill(["q1", "a1", "q2 anew", "edited"]));
    expect(ok(await service.send("POST", `/v1/runs/${replaced}/replay`, { offline: true })).text).toBe("a3");
  });

  it("replaces nothing where its new run is refused", async () => {
    const chat = await chatWith({ type: "llm", inputs: { input: { type: "string", maxLength: 5 } } });
    service.model.script("a1", "a2");
    for (const text of ["q1", "q2"]) await chat.sendMessage({ text });
    await chat.sendMessage({ text: "far too long", messageId: chat.messages[0].id });
    expect([chat.status, await stored(chat)]).toEqual(["error", ["q1", "a1", "q2", "a2"]]);
  });

  it("never pays twice, whether its run succeeded or failed", async () => {
    const chat = await chatWith({
      type: "pipeline",
      steps: [order(service.api, { body: { item: "{{input}}" } }), { type: "llm", prompt: "Thank" }],
    });
    service.model.script("Thanks.", errorReply(400));
    await chat.sendMessage({ text: "pen" });
    await chat.regenerate();
    expect(shown(chat)).toEqual(["pen", "Thanks."]);
    await chat.sendMessage({ text: "ink" });
    await chat.regenerate();
    expect(chat.status).toBe("error");
    await chat.sendMessage({ text: "pencil", messageId: chat.messages[0].id });
    expect([chat.error.message, ordered(service.api)]).toEqual([
      expect.stringContaining("cannot be taken back"),
      ["pen", "ink"],
    ]);
  });
});
