import { expect, test } from "vitest";
import { gives, ok } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";

const service = useService();
const { define, chat, get } = service;
const llm = (more) => ({ type: "llm", ...more });
const pipeline = (steps, more) => ({ type: "pipeline", steps, ...more });

/** Holds a conversation with a model that answers `re: PROMPT`, and gives what each call of the last turn was sent. */
async function lastTurnOf(spec, ...messages) {
  service.model.always(({ body }) => `re: ${body.messages.at(-1).content}`);
  const name = await define(spec);
  let [id, first] = [undefined, 0];
  for (const message of messages) {
    first = service.model.calls.length;
    id = ok(await chat(name, message, { conversation_id: id })).conversation_id;
  }
  const stored = async (step) =>
    (await get(`/v1/conversations/${id}/messages${step ? `?step=${step}` : ""}`)).data.map(({ content }) => content);
  return {
    sent: service.model.calls.slice(first).map(({ body }) => body.messages.map(({ content }) => content)),
    stored,
  };
}

test("by default a chain sees the last ten exchanges", async () => {
  const { sent } = await lastTurnOf(llm(), ...Array.from({ length: 12 }, (_, turn) => `q${turn}`));
  expect([sent[0].length, sent[0][0], sent[0].at(-2)]).toEqual([21, "q1", "re: q10"]);
});

test("window counts whole exchanges, and none sees none", async () => {
  expect((await lastTurnOf(llm({ memory: { window: 1 } }), "a", "b", "c")).sent).toEqual([["b", "re: b", "c"]]);
  expect((await lastTurnOf(llm({ memory: { window: 0 } }), "a", "b")).sent).toEqual([["b"]]);
  expect((await lastTurnOf(llm({ memory: { scope: "none" } }), "a", "b")).sent).toEqual([["b"]]);
});

test("max_tokens drops the oldest whole exchanges, and all before one that does not fit", async () => {
  const long = "many words ".repeat(100);
  expect((await lastTurnOf(llm({ memory: { max_tokens: 50 } }), "a", long, "b", "c")).sent).toEqual([
    ["b", "re: b", "c"],
  ]);
});

test("a pipeline's plain steps forget, unless the pipeline or the step declares memory", async () => {
  const steps = [llm(), llm({ memory: { window: 1 } })];
  expect((await lastTurnOf(pipeline(steps), "a", "b")).sent).toEqual([["b"], ["a", "re: re: a", "re: b"]]);
  expect((await lastTurnOf(pipeline([llm(), pipeline([llm()])], { memory: {} }), "a", "b")).sent).toEqual([
    ["a", "re: re: a", "b"],
    ["re: b"],
  ]);
});

test("a step with its own memory remembers its own exchanges, however deep it is", async () => {
  const spec = pipeline([
    llm(),
    pipeline([llm({ name: "deep", memory: { scope: "own" } }), gives({ output: "[{{input}}]" })]),
  ]);
  const { sent, stored } = await lastTurnOf(spec, "a", "b");
  expect(sent).toEqual([["b"], ["re: a", "re: re: a", "re: b"]]);
  expect(await stored()).toEqual(["a", "[re: re: a]", "b", "[re: re: b]"]);
  expect(await stored("deep")).toEqual(["re: a", "re: re: a", "re: b", "re: re: b"]);
});

test("inside a chain with its own memory, `conversation` means that chain's", async () => {
  const inner = pipeline([llm({ prompt: "say {{input}}" }), llm({ memory: { window: 5 } })], {
    name: "inner",
    memory: { scope: "own", window: 1 },
  });
  const { sent } = await lastTurnOf(pipeline([gives({ output: "<{{input}}>" }), inner]), "a", "b", "c");
  expect(sent).toEqual([
    ["<b>", "re: re: say <b>", "say <c>"],
    ["<a>", "re: re: say <a>", "<b>", "re: re: say <b>", "re: say <c>"],
  ]);
});

test("branches and refs inherit the history, and tools never do", async () => {
  const stored = await define(llm({ memory: { window: 12 } }));
  const picker = gives({ choice: "x", action_input: "{{input}}" });
  const through = async (spec, ...turns) => (await lastTurnOf(spec, ...turns)).sent[0];
  expect(await through({ type: "choice", picker, choices: { x: llm() } }, "a", "b")).toEqual(["a", "re: a", "b"]);
  expect(await through({ type: "choice", picker, tools: { x: llm() } }, "a", "b")).toEqual(["b"]);
  expect(await through({ type: "ref", chain: stored }, ..."abcdefghijklmn")).toHaveLength(25);
});

test("an own memory holds only the last try, and changes only when the run succeeds", async () => {
  const name = await define(pipeline([llm({ name: "first", memory: { scope: "own" } }), llm()], { max_attempts: 2 }));
  service.model.script("try 1", errorReply(400), "try 2", "done", "lost", errorReply(400), "lost", errorReply(400));
  const { conversation_id } = ok(await chat(name, "a"));
  expect((await chat(name, "b", { conversation_id })).status).toBe(502);
  const { data } = await get(`/v1/conversations/${conversation_id}/messages?step=first`);
  expect(data.map(({ content }) => content)).toEqual(["a", "try 2"]);
});

test("a turn reads only its window, however long the conversation is", async () => {
  const name = await define(gives({ output: "ok" }, { memory: { window: 2 } }));
  const { conversation_id } = ok(await chat(name, "first"));
  for (let turn = 0; turn < 30; turn += 1) ok(await chat(name, `turn ${turn}`, { conversation_id }));
  const { conversations } = service.running.services.conversations.deps;
  const [read, counts] = [conversations.lastMessages, []];
  conversations.lastMessages = async (...query) => {
    const rows = await read(...query);
    counts.push(rows.length);
    return rows;
  };
  ok(await chat(name, "last", { conversation_id }));
  conversations.lastMessages = read;
  expect(counts).toEqual([4]);
});
