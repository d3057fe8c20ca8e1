import { expect, test } from "vitest";
import { allEvents, gives, ok, problem, textOf, until } from "../support/client.js";
import { errorReply } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { advanceClock } from "./advance-clock.js";
import { held, llm, newKey, order, ordered, pipeline, withLimits } from "./specs.js";

const service = useService(withLimits({ run_journal_bytes: 50_000 }));

test("repeats get the first run, in any response mode, and wait for it", async () => {
  const answer = held();
  service.model.script(answer.reply);
  const key = newKey();
  const blocking = [1, 2, 3, 4].map(() => service.run(llm(), { input: "x" }, {}, key));
  await until(() => service.model.calls.length);
  const accepted = await service.run(llm(), { input: "x" }, { response_mode: "background" }, key);
  const stream = allEvents(await service.openStream(llm(), { input: "x" }, {}, key));
  answer.release("once");
  const runs = (await Promise.all(blocking)).map(ok);
  expect(runs.map(({ id, text }) => [id, text])).toEqual(Array(4).fill([accepted.body.id, "once"]));
  expect(textOf(await stream)).toBe("once");
});

test("another request under the key is a conflict, but the order of its fields does not count", async () => {
  const key = newKey();
  const spec = gives({ output: "{{a}}{{b}}" });
  const { id } = ok(await service.run(spec, { a: "1", b: "2" }, {}, key));
  expect(ok(await service.run(spec, { b: "2", a: "1" }, {}, key)).id).toBe(id);
  problem(await service.run(spec, { a: "1", b: "3" }, {}, key), "idempotency_conflict");
  problem(await service.run(spec, { a: "1", b: "2" }, { vars: { who: "eve" } }, key), "idempotency_conflict");
});

test("a key belongs to its namespace, lasts across a restart and a new version, and is free after 24 hours", async () => {
  const key = newKey();
  const name = await service.define(gives({ output: 1 }));
  const { id } = ok(await service.run(name, {}, {}, key));
  const elsewhere = { headers: { ...key.headers, namespace: "other" } };
  expect(ok(await service.run(gives({ output: 1 }), {}, {}, elsewhere)).id).not.toBe(id);
  await service.define(gives({ output: 2 }), name);
  await service.restart();
  expect(ok(await service.run(name, {}, {}, key))).toMatchObject({ id, text: "1" });

  advanceClock(24.1 * 60 * 60 * 1000);
  expect(ok(await service.run(name, {}, {}, key)).text).toBe("2");
});

test("a repeated chat message is one turn of one conversation", async () => {
  service.model.script("hello");
  const [name, key] = [await service.define(llm()), newKey()];
  const say = () => service.send("POST", `/v1/chains/${name}/chat`, { message: "hi" }, key);
  const [first, second] = (await Promise.all([say(), say()])).map(ok);
  expect(second).toEqual(first);
  expect((await service.get(`/v1/conversations?chain=${name}`)).data).toHaveLength(1);
  expect((await service.get(`/v1/conversations/${first.conversation_id}/messages`)).data).toHaveLength(2);
});

test("a run that failed with no unsafe call frees its key", async () => {
  service.model.script(errorReply(400), "fine");
  const key = newKey();
  const failed = await service.run(llm("x"), {}, {}, key);
  problem(failed, "model_failed");
  expect(failed.headers.get("x-should-retry")).toBeNull();
  expect(ok(await service.run(llm("x"), {}, {}, key)).text).toBe("fine");
});

test.each([
  ["a later step fails", { ok: true }, "chain_failed"],
  ["its reply is too large to keep", { padding: "x".repeat(60_000) }, "budget_exceeded"],
])("a run that made an unsafe call keeps its key when %s", async (_, reply, code) => {
  service.api.answer(() => reply);
  const [spec, key] = [pipeline(order(service.api, "pen"), { type: "fail" }), newKey()];
  const [first, second] = [await service.run(spec, {}, {}, key), await service.run(spec, {}, {}, key)];
  expect(problem(second, code).run_id).toBe(problem(first, code).run_id);
  expect(first.headers.get("x-should-retry")).toBe("false");
  expect(ordered(service.api)).toEqual(["pen"]);
});

test("a retry gets the recorded reply of an identical unsafe call, and may not make a different one", async () => {
  const spec = { ...pipeline(llm("choose"), order(service.api), llm("confirm")), max_attempts: 2 };
  service.model.script("pen", errorReply(400), "pen", "done");
  expect(ok(await service.run(spec)).text).toBe("done");
  service.model.script("ink", errorReply(400), "nib");
  problem(await service.run(spec), "request_not_allowed");
  expect(ordered(service.api)).toEqual(["pen", "ink"]);
});
