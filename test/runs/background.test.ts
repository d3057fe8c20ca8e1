import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { gives, ok, problem, until } from "../support/client.js";
import { errorReply, hang } from "../support/model-server.js";
import { useService } from "../support/service.js";
import { interceptCommits } from "./intercept-commits.js";
import { ask, held, llm, newKey, order, pipeline, withLimits } from "./specs.js";

const service = useService(withLimits({ background_runs: 2, live_runs: 3 }));
const cancel = (id) => service.send("POST", `/v1/runs/${id}/cancel`);
const statusOf = async (id) => (await service.get(`/v1/runs/${id}`)).status;
const listed = async (query) => (await service.get(`/v1/runs?${query}`)).data.map(({ id }) => id);

describe("a background run", () => {
  test("is accepted with 202, and wait_ms holds the answer until it ends or the time is up", async () => {
    const answer = held();
    service.model.script(answer.reply);
    const accepted = await service.run(llm(), { input: "x" }, { response_mode: "background" });
    const { id } = accepted.body;
    expect([accepted.status, accepted.headers.get("location")]).toEqual([202, `/v1/runs/${id}`]);
    await until(() => service.model.calls.length);
    expect((await service.get(`/v1/runs/${id}?wait_ms=30`)).status).toBe("running");
    const waiting = service.settled(id);
    answer.release("done");
    expect(await waiting).toMatchObject({ status: "succeeded", text: "done", usage: { model_calls: 1 } });
  });

  test("is refused before it is accepted when its inputs are wrong", async () => {
    problem(await service.run(llm(), {}, { response_mode: "background" }), "missing_input");
  });

  test("keeps its failure, which reading it does not repeat as a status", async () => {
    const run = await service.settled(await service.submit(pipeline({ type: "fail", name: "no", message: "No." })));
    expect(run).toMatchObject({ status: "failed", error: { code: "chain_failed", message: "No.", path: "/no" } });
  });

  test("waits its turn past the limit, can be cancelled in the queue, and outlives its chain", async () => {
    const answer = held();
    service.model.always(answer.reply);
    const name = await service.define(llm());
    const ids = [];
    for (const input of "abcd") ids.push(await service.submit(name, { input }));
    await until(() => service.model.calls.length === 2);
    expect(await Promise.all(ids.map(statusOf))).toEqual(["running", "running", "queued", "queued"]);
    expect(ok(await cancel(ids[2])).status).toBe("cancelled");
    ok(await service.send("DELETE", `/v1/chains/${name}`));
    answer.release("done");
    const runs = await Promise.all(ids.map(service.settled));
    expect(runs.map(({ status }) => status)).toEqual(["succeeded", "succeeded", "cancelled", "succeeded"]);
    expect(service.model.calls.map(({ text }) => text).sort()).toEqual(["a", "b", "d"]);
  });
});

test("a plain blocking run writes once", async () => {
  service.model.always("fine");
  const name = await service.define(pipeline(llm(), llm("{{input}}", { timeout_ms: 20_000 }), llm()));
  const commits = [];
  await interceptCommits((statements, commit) => commits.push(statements) && commit());
  const { id } = ok(await service.run(name, { input: "x" }));
  expect(commits.filter((statements) => JSON.stringify(statements).includes(id))).toHaveLength(1);
  expect((await service.steps(id)).map(({ calls }) => calls.length)).toEqual([0, 1, 1, 1]);
});

test("past the limit on live runs a caller is told to come back, and the queue still takes work", async () => {
  const answer = held();
  service.model.always(answer.reply);
  const going = [1, 2, 3].map(() => service.run(llm(), { input: "x" }));
  await until(() => service.model.calls.length === 3);
  const refused = await service.run(llm(), { input: "x" });
  expect(problem(refused, "overloaded").detail).toContain("limits.live_runs");
  expect(refused.headers.get("retry-after")).toBe("1");
  const id = await service.submit(llm(), { input: "x" });
  answer.release("done");
  (await Promise.all(going)).forEach(ok);
  expect((await service.settled(id)).text).toBe("done");
});

describe("cancelling", () => {
  test("reaches a nested call, runs no fallback, and can be asked for twice", async () => {
    service.model.script(hang);
    const spec = { type: "parallel", branches: { a: llm("x", { fallback: llm("y") }) }, max_attempts: 2 };
    const id = await service.submit(spec);
    await until(() => service.model.calls.length);
    expect(ok(await cancel(id))).toMatchObject({ status: "cancelled", error: { code: "cancelled" } });
    await until(() => service.model.calls[0].hungUp);
    expect(ok(await cancel(id)).status).toBe("cancelled");
  });

  test("during an unsafe call cancels the run, and the trace says that the call's outcome is unknown", async () => {
    service.api.answer(() => undefined);
    const id = await service.submit(order(service.api, "pen"));
    await until(() => service.api.requests.length);
    expect(ok(await cancel(id))).toMatchObject({ status: "cancelled", had_effects: true });
    expect((await service.steps(id))[0].calls[0].error.code).toBe("outcome_unknown");
  });

  test("right after submitting always ends the run for good", async () => {
    service.model.always(hang);
    for (let round = 0; round < 12; round += 1) {
      const id = await service.submit(llm("x"));
      await sleep(round);
      expect(ok(await cancel(id)).status).toBe("cancelled");
      expect(await statusOf(id)).toBe("cancelled");
    }
    await until(() => service.model.calls.every(({ hungUp }) => hungUp));
  });

  test("a run that has ended is a conflict", async () => {
    problem(await cancel(ok(await service.run(gives({ output: 1 }))).id), "conflict");
  });
});

test.each([
  ["cancels its run", {}, false, "cancelled"],
  ["leaves it going with on_disconnect", { on_disconnect: "continue" }, false, "succeeded"],
  ["leaves a keyed run going", {}, true, "succeeded"],
  ["cancels a keyed run if told to", { on_disconnect: "cancel" }, true, "cancelled"],
])("a caller who hangs up %s", async (_, more, isKeyed, status) => {
  const answer = held();
  service.model.script(answer.reply);
  const caller = new AbortController();
  const tag = randomUUID();
  const options = { signal: caller.signal, ...(isKeyed && newKey()) };
  const request = service.run(llm("x"), {}, { ...more, metadata: { tag } }, options).catch(() => {});
  await until(() => service.model.calls.length);
  caller.abort();
  await request;
  await (status === "cancelled" ? until(() => service.model.calls[0].hungUp) : sleep(100));
  answer.release("done");
  const id = await until(async () => (await listed(`metadata.tag=${tag}`))[0]);
  expect((await service.settled(id)).status).toBe(status);
});

describe("listing runs", () => {
  test("filters by status, chain, user, time and metadata, newest first and in pages", async () => {
    const name = await service.define(llm("x"));
    service.model.script("one", errorReply(400), "three");
    const first = ok(await service.run(name, {}, { user: "ada", metadata: { team: "a:b", size: "s" } })).id;
    const second = problem(await service.run(name, {}, { metadata: { team: "a:b" } }), "model_failed").run_id;
    await service.define(llm("y"), name);
    const third = ok(await service.run(name, {}, { user: "ada" }));
    const matching = (query) => listed(`chain=${name}&${query}`);

    expect(await matching("")).toEqual([third.id, second, first]);
    expect(await listed(`chain=${name}@1`)).toEqual([second, first]);
    expect(await matching("status=failed")).toEqual([second]);
    expect(await matching("user=ada")).toEqual([third.id, first]);
    expect(await matching(`since=${third.created_at}`)).toEqual([third.id]);
    expect(await matching(`until=${third.created_at}`)).toEqual([second, first]);
    expect(await matching("metadata=team:a:b")).toEqual([second, first]);
    expect(await matching("metadata.team=a:b&metadata[size]=s")).toEqual([first]);
    const page = await service.get(`/v1/runs?chain=${name}&limit=2`);
    expect(await matching(`cursor=${page.next_cursor}`)).toEqual([first]);
    problem(await service.send("GET", "/v1/runs?status=done"), "invalid_request");
  });

  test("finds the longest metadata that a run may have", async () => {
    const wide = (length) =>
      String.fromCodePoint(...Array.from({ length }, (_, at) => 0x20000 + ((at * 7919) % 40_000)));
    const [name, value] = [wide(128), wide(256)];
    const run = ok(await service.run(gives({ output: 1 }), {}, { metadata: { [name]: value, nul: "\0\ud800" } }));
    expect(await listed(`metadata=${encodeURIComponent(`${name}:${value}`)}`)).toEqual([run.id]);
    expect((await service.get(`/v1/runs/${run.id}`)).metadata).toEqual(run.metadata);
  });
});

test("deleting a run cancels it, and takes its trace along", async () => {
  service.model.script(hang);
  const ids = [await service.submit(llm("x")), ok(await service.run(ask())).id];
  await until(() => service.model.calls.length);
  for (const id of ids) {
    expect((await service.send("DELETE", `/v1/runs/${id}`)).status).toBe(204);
    for (const part of ["", "/steps", "/events"])
      problem(await service.send("GET", `/v1/runs/${id}${part}`), "not_found");
  }
  await until(() => service.model.calls[0].hungUp);
});

test("another namespace can neither see a run nor act on it", async () => {
  const { id } = ok(await service.run(ask()));
  const elsewhere = { headers: { namespace: "other" } };
  for (const [method, part, body] of [
    ["GET", ""],
    ["GET", "/steps"],
    ["GET", "/events"],
    ["DELETE", ""],
    ["POST", "/cancel"],
    ["POST", "/resume", { approved: true }],
    ["POST", "/replay", {}],
  ])
    problem(await service.send(method, `/v1/runs/${id}${part}`, body, elsewhere), "not_found");
  expect(await statusOf(id)).toBe("waiting");
});
