import { expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const key = "a-key-that-may-do-everything";
const service = useService(() => ({ env: { CHAINYARD_API_KEY: key }, headers: { authorization: `Bearer ${key}` } }));
const { define, run, chat, send, get } = service;

const echo = gives({ output: "{{input}}" });
const rate = (id, body, options = {}) => send("POST", `/v1/runs/${id}/feedback`, body, options);
const answer = async (name, more = {}) => ok(await run(name, { input: "Hello" }, more)).id;

test("feedback shows on its run, and later feedback takes its place", async () => {
  const id = await answer(await define(echo));
  const feedback = { score: 0.25, comment: "Too \u0000 short", expected: { output: "Hello!" } };
  expect(ok(await rate(id, feedback))).toEqual(feedback);
  expect((await get(`/v1/runs/${id}`)).feedback).toEqual(feedback);
  ok(await rate(id, { score: true }));
  expect((await get(`/v1/runs/${id}`)).feedback).toEqual({ score: 1 });
});

test("max_score lists the runs that were scored at most that, in pages", async () => {
  const name = await define(echo);
  const ids = [];
  for (const score of [0, 0.5, 0.75, undefined]) {
    ids.push(await answer(name));
    if (score !== undefined) ok(await rate(ids.at(-1), { score }));
  }
  const list = (query) => get(`/v1/runs?chain=${name}&${query}`);
  const first = await list("max_score=0.5&limit=1");
  const second = await list(`max_score=0.5&cursor=${first.next_cursor}`);
  expect([...first.data, ...second.data].map(({ id }) => id)).toEqual([ids[1], ids[0]]);
  expect((await list("max_score=0")).data).toMatchObject([{ id: ids[0], feedback: { score: 0 } }]);
  for (const bad of ["5", "low", ""]) problem(await send("GET", `/v1/runs?max_score=${bad}`), "invalid_request");
});

test("a run that waits keeps its feedback when it goes on", async () => {
  const name = await define({ type: "approval", message: "Sure?" });
  const { id } = ok(await run(name));
  ok(await rate(id, { score: 0 }));
  ok(await send("POST", `/v1/runs/${id}/resume`, { approved: true }));
  expect(await service.settled(id)).toMatchObject({ status: "succeeded", feedback: { score: 0 } });
  expect((await get(`/v1/usage?chain=${name}`)).data).toMatchObject([{ runs: 1, scored: 1, score: 0 }]);
});

test("bad feedback, and feedback on a run that is unknown or has not answered, is refused", async () => {
  const id = await answer(await define(echo));
  for (const body of [{}, { score: 5 }, { score: "good" }, { score: 1, commment: "" }])
    expect(problem(await rate(id, body), "invalid_request").detail).toMatch(/score|commment/);
  problem(await rate("unknown", { score: 1 }), "not_found");

  service.model.always(() => new Promise(() => {}));
  const going = await service.submit(await define({ type: "llm" }), { input: "Hello" });
  problem(await rate(going, { score: 1 }), "conflict");
  ok(await send("POST", `/v1/runs/${going}/cancel`));
});

test("a key that is bound to a user scores that user's runs alone, and sees no usage", async () => {
  const name = await define(echo);
  const made = ok(await send("POST", "/v1/keys", { user: "ada" }));
  const asAda = { headers: { authorization: `Bearer ${made.key}` } };
  ok(await rate(ok(await run(name, { input: "Hello" }, {}, asAda)).id, { score: 1 }, asAda));
  problem(await rate(await answer(name, { user: "bob" }), { score: 0 }, asAda), "not_found");
  problem(await send("GET", "/v1/usage", undefined, asAda), "forbidden");
  expect((await get(`/v1/usage?group_by=key,user&key=${made.id}`)).data).toMatchObject([
    { key: made.id, user: "ada", runs: 1, score: 1 },
  ]);
});

test("a user may change their own feedback, but not a reviewer's", async () => {
  const asEve = { headers: { authorization: `Bearer ${ok(await send("POST", "/v1/keys", { user: "eve" })).key}` } };
  const id = await answer(await define(echo), { user: "eve" });
  for (const score of [0, 1]) ok(await rate(id, { score }, asEve));
  expect((await get(`/v1/runs/${id}`)).feedback).toEqual({ score: 1, from_user: true });
  const review = { score: 0, expected: "Goodbye" };
  ok(await rate(id, review));
  problem(await rate(id, { score: 1 }, asEve), "conflict");
  expect((await get(`/v1/runs/${id}`)).feedback).toEqual(review);
});

test("a case made from a run has its inputs, vars, history and corrected answer, until its user is erased", async () => {
  service.model.always(() => "Hi");
  const name = await define({ type: "llm" });
  const asCarol = { user: "carol", vars: { plan: "free" }, conversation_id: "talk" };
  const first = ok(await chat(name, "Hello", asCarol));
  const second = ok(await chat(name, "Refund?", asCarol));
  for (const { id } of [first, second]) ok(await rate(id, { score: 0, expected: "Within 30 days" }));
  ok(await send("POST", "/v1/datasets/bad/cases", [{ run_id: first.id, expected: "Welcome" }, { run_id: second.id }]));

  const history = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ];
  expect((await get("/v1/datasets/bad/cases")).data).toEqual([
    { id: first.id, inputs: { input: "Hello" }, vars: asCarol.vars, expected: "Welcome" },
    { id: second.id, inputs: { input: "Refund?" }, vars: asCarol.vars, history, expected: "Within 30 days" },
  ]);
  ok(await send("DELETE", "/v1/users/carol"));
  expect((await get("/v1/datasets/bad/cases")).data).toEqual([]);
});
