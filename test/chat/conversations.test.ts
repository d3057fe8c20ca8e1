import { describe, expect, test } from "vitest";
import { allEvents, gives, ok, problem, textOf, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { conversationsOn } from "./talk-to.js";

const service = useService(() => ({ file: { limits: { conversation_wait_ms: 1500 } } }));
const { define, chat, send, get } = service;
const echo = gives({ output: "{{input}}" });
const contents = async (id) => (await get(`/v1/conversations/${id}/messages`)).data.map(({ content }) => content);

test("a message streams, and its run names the new conversation from the first event", async () => {
  service.model.script("Hello, Ada.");
  const events = await allEvents(
    service.open("POST", `/v1/chains/${await define({ type: "llm" })}/chat`, {
      message: "Hi",
      response_mode: "streaming",
    }),
  );
  const { id, conversation_id } = events[0].data.run;
  expect(textOf(events)).toBe("Hello, Ada.");
  expect((await get(`/v1/conversations/${conversation_id}/messages`)).data).toMatchObject([
    { role: "user", content: "Hi", run_id: id },
    { role: "assistant", content: "Hello, Ada.", run_id: id },
  ]);
});

describe("a message goes to the main input", () => {
  test("`input`, or else the only required one that the caller left out", async () => {
    const name = await define(gives({ output: "{{question}} in {{language}}" }));
    expect(ok(await chat(name, "Why?", { inputs: { language: "Dutch" } })).text).toBe("Why? in Dutch");
    expect(problem(await chat(name, "Why?"), "missing_input").detail).toMatch(/question, language/);
  });

  test("of any kind of chain, and the answer is its text", async () => {
    const name = await define({
      type: "parallel",
      branches: { length: gives({ output: "{{size(input)}}" }), same: echo },
    });
    expect(await contents(ok(await chat(name, "abc")).conversation_id)).toEqual(["abc", '{"length":3,"same":"abc"}']);
  });
});

test("messages come back exactly, oldest first, in pages", async () => {
  const name = await define(echo);
  const said = ["nul\u0000", "lone \ud83d", ""];
  for (const message of said) ok(await chat(name, message, { conversation_id: "my own/id" }));
  const path = `/v1/conversations/${encodeURIComponent("my own/id")}/messages?limit=4`;
  const first = await get(path);
  const second = await get(`${path}&cursor=${first.next_cursor}`);
  expect([...first.data, ...second.data].map(({ content }) => content)).toEqual(
    said.flatMap((message) => [message, message]),
  );
  expect(second.next_cursor).toBeUndefined();
});

test("a conversation belongs to its user and its chain, through all the chain's versions", async () => {
  const [name, other] = [await define(echo), await define(echo)];
  const { conversation_id } = ok(await chat(name, "x", { user: "ada" }));
  for (const [chain, user] of [
    [name, "eve"],
    [name, undefined],
    [other, "ada"],
  ])
    problem(await chat(chain, "x", { user, conversation_id }), "not_found");
  problem(await send("GET", `/v1/conversations/${conversation_id}/messages?user=eve`), "not_found");
  await define(gives({ output: "newer" }), name);
  expect(ok(await chat(name, "y", { user: "ada", conversation_id })).text).toBe("newer");
  expect((await get(`/v1/conversations?user=ada&chain=${name}`)).data).toMatchObject([
    { id: conversation_id, chain: name, user: "ada" },
  ]);
});

describe("taking turns", () => {
  test("overlapping messages each see all that came before", async () => {
    service.model.always(({ body }) => `saw ${body.messages.length}`);
    const name = await define({ type: "llm" });
    const runs = (await Promise.all([1, 2, 3, 4].map((n) => chat(name, `m${n}`, { conversation_id: "busy" })))).map(ok);
    expect(runs.map(({ text }) => text).sort()).toEqual(["saw 1", "saw 3", "saw 5", "saw 7"]);
  });

  test("a message that waits too long is refused, and a cancelled or failed turn leaves nothing", async () => {
    service.model.script(hang, errorReply(400), "fine");
    const name = await define({ type: "llm" });
    const { id, conversation_id } = ok(await chat(name, "stuck", { response_mode: "background" }));
    expect(problem(await chat(name, "next", { conversation_id }), "conversation_busy").detail).toContain(
      "limits.conversation_wait_ms",
    );
    ok(await send("POST", `/v1/runs/${id}/cancel`));
    problem(await chat(name, "fails", { conversation_id }), "model_failed");
    ok(await chat(name, "works", { conversation_id }));
    expect(await contents(conversation_id)).toEqual(["works", "fine"]);
  });

  test("a message is refused at once while a run waits for an approval", async () => {
    const name = await define({ type: "approval", message: "May I say {{input}}?" });
    const { id, conversation_id } = ok(await chat(name, "hello"));
    expect(problem(await chat(name, "again", { conversation_id }), "conversation_busy").detail).toContain("approval");
    ok(await send("POST", `/v1/runs/${id}/resume`, { approved: true }));
    await service.settled(id);
    expect(await contents(conversation_id)).toEqual(["hello", "hello"]);
  });
});

test("deleting a conversation deletes its runs, and its id starts afresh", async () => {
  const name = await define(echo);
  const { id, conversation_id } = ok(await chat(name, "before"));
  ok(await send("DELETE", `/v1/conversations/${conversation_id}`));
  for (const path of [`runs/${id}`, `conversations/${conversation_id}/messages`])
    problem(await send("GET", `/v1/${path}`), "not_found");
  ok(await chat(name, "after", { conversation_id, user: "someone-new" }));
  expect(await contents(conversation_id)).toEqual(["after", "after"]);
});

test("erasing a user takes their conversations and runs, one in flight too, and no one else's", async () => {
  service.model.script(hang);
  const name = await define(echo);
  const [erased, kept] = [ok(await chat(name, "x", { user: "gone" })), ok(await chat(name, "x", { user: "stays" }))];
  const inFlight = service.run({ type: "llm" }, { input: "x" }, { user: "gone" });
  await until(() => service.model.calls.length === 1);
  ok(await send("DELETE", "/v1/users/gone"));
  problem(await inFlight, "cancelled");
  expect([(await get("/v1/runs?user=gone")).data, (await get("/v1/conversations?user=gone")).data]).toEqual([[], []]);
  problem(await send("GET", `/v1/runs/${erased.id}/steps`), "not_found");
  expect(await contents(kept.conversation_id)).toEqual(["x", "x"]);
});

test("messages with no answer are listed in their places on request, and a run's request is read back", async () => {
  const chat = await conversationsOn(service)({ type: "llm" });
  service.model.script(errorReply(400), "One.", errorReply(400), "Two.", errorReply(400));
  const replies = [];
  for (const message of ["lost", "a", "lost too", "b", "last"])
    replies.push(await chat.send(message, { vars: { shop: "Acme" } }));
  expect(await chat.messages()).toEqual(["a", "One.", "b", "Two."]);
  const all = ["lost (failed)", "a", "One.", "lost too (failed)", "b", "Two.", "last (failed)"];
  expect(await chat.messages("?include=unanswered")).toEqual(all);
  const paged = [];
  for (const cursor of ["", "&cursor=1", "&cursor=2", "&cursor=3"])
    paged.push(...(await chat.messages(`?include=unanswered&limit=1${cursor}`)));
  expect(paged).toEqual(all);
  expect(ok(await service.send("GET", `/v1/conversations?chain=${chat.name}`)).data[0].first_message).toBe("lost");
  expect(ok(await service.send("GET", `/v1/runs/${replies[0].body.run_id}/request`))).toEqual({
    inputs: { input: "lost" },
    vars: { shop: "Acme" },
    message: "lost",
  });
});
