import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allEvents, clientOf, eventsOf, gives, ok, problem, textOf, until } from "../support/client.js";
import { chunk, done, hang, openStream } from "../support/model-server.js";
import { startInProcess, useService } from "../support/service.js";
import { approve, ask, held, llm, newKey, order, ordered, pipeline, resume, withLimits } from "./specs.js";

describe("of two replicas", () => {
  const one = useService(withLimits({ background_runs: 2, shutdown_ms: 1 }));
  let second;
  const other = clientOf(() => second.url);
  beforeAll(async () => {
    second = await startInProcess(one.world);
  });
  afterAll(() => second.stop());

  /** Starts a run that is certain to execute on the first replica, and gives its id. */
  async function startOnOne(spec, more = {}) {
    const events = eventsOf(await one.openStream(spec, {}, { on_disconnect: "continue", ...more }));
    const { value } = await events.next();
    await events.return();
    return value.data.run.id;
  }

  test("each sees the other's new version, alias and deletion at once", async () => {
    const name = await one.define(gives({ output: 0 }));
    for (let version = 1; version <= 3; version += 1) {
      await one.define(gives({ output: version }), name);
      ok(await one.send("PUT", `/v1/chains/${name}/aliases/prod`, { version }));
      expect(ok(await other.run(name)).text).toBe(String(version));
      expect(ok(await other.run(`${name}@prod`)).chain.version).toBe(version);
    }
    ok(await one.send("DELETE", `/v1/chains/${name}`));
    problem(await other.run(name), "not_found");
  });

  test("both take background runs, and each run is executed once", async () => {
    const slow = held();
    one.model.always(slow.reply);
    const items = [..."abcdefgh"];
    const ids = await Promise.all(items.map((item) => one.submit(pipeline(llm("x"), order(one.api, item)))));
    await until(() => one.model.calls.length === 4);
    slow.release("fine");
    await Promise.all(ids.map(other.settled));
    expect([one.model.calls.length, ordered(one.api).sort()]).toEqual([8, items]);
  });

  test("either streams and traces a run that the other executes", async () => {
    const answering = new Promise((resolve) => one.model.script("draft", (_, response) => void resolve(response)));
    const id = await startOnOne(pipeline(llm("a"), llm("b")));
    const response = await answering;
    openStream(response, chunk("One, "));
    expect((await other.steps(id)).map(({ status }) => status)).toEqual(["running", "succeeded", "running"]);
    const events = [];
    for await (const event of eventsOf(await other.open("GET", `/v1/runs/${id}/events`))) {
      events.push(event);
      if (event.data.text === "One, ") response.end(chunk("two.", "stop") + done);
    }
    expect([textOf(events), events.at(-1).data.run.status]).toEqual(["One, two.", "succeeded"]);
    const headers = { "last-event-id": events.find(({ event }) => event === "delta").id };
    expect(textOf(await allEvents(one.open("GET", `/v1/runs/${id}/events`, undefined, { headers })))).toBe("two.");
  });

  test.each([
    ["cancels", "POST", (id) => `/v1/runs/${id}/cancel`],
    ["deletes", "DELETE", (id) => `/v1/runs/${id}`],
    ["erases the user of", "DELETE", () => "/v1/users/ada"],
  ])("either %s a run that the other executes, down to its model call", async (_, method, pathOf) => {
    one.model.script(hang);
    const id = await startOnOne(pipeline(llm("x"), order(one.api)), { user: "ada" });
    await until(() => one.model.calls.length);
    ok(await other.send(method, pathOf(id)));
    await until(() => one.model.calls[0].hungUp);
    await until(async () => {
      const { body } = await one.send("GET", `/v1/runs/${id}`);
      return method === "POST" ? body.status === "cancelled" : body.code === "not_found";
    });
    expect(ordered(one.api)).toEqual([]);
  });

  test("either answers an approval, and only one answer counts", async () => {
    const { id } = ok(await one.run(pipeline(ask("a"), order(one.api, "pen"), gives({ output: 1 }))));
    const replies = await Promise.all([one, other, one, other].map((replica) => resume(replica, id)));
    expect(replies.filter(({ status }) => status === 200)).toHaveLength(1);
    expect((await other.settled(id)).status).toBe("succeeded");
    expect((await approve(other, ok(await one.run(ask())).id)).status).toBe("succeeded");
    expect(ordered(one.api)).toEqual(["pen"]);
  });

  test("one idempotency key on both is one run, whose webhook is sent once", async () => {
    const [spec, key, more] = [order(one.api, "pen"), newKey(), { webhook: { url: `${one.api.url}/hook` } }];
    const replies = await Promise.all([one, other, one, other].map((replica) => replica.run(spec, {}, more, key)));
    expect(new Set(replies.map((reply) => ok(reply).id)).size).toBe(1);
    await until(() => one.api.requests.length === 2);
    expect(one.api.requests.map(({ path }) => path)).toEqual(["/orders", "/hook"]);
    expect(await other.get("/v1/webhook-secret")).toEqual(await one.get("/v1/webhook-secret"));
  });

  test("one conversation on both takes its turns one at a time", async () => {
    one.model.always(({ body }) => sleep(20, `saw ${body.messages.length}`));
    const name = await one.define(llm());
    const say = (replica) => replica.chat(name, "hi", { conversation_id: "shared" });
    const runs = (await Promise.all([one, other, one, other].map(say))).map(ok);
    expect(runs.map(({ text }) => text).sort()).toEqual(["saw 1", "saw 3", "saw 5", "saw 7"]);
  });

  test("one that shuts down hands its durable run to the other", async () => {
    one.model.script(hang, "done");
    const [spec, key] = [pipeline(order(one.api, "pen"), llm("x")), newKey()];
    const first = one.run(spec, {}, {}, key);
    await until(() => one.model.calls.length);
    await one.running.stop();
    await first;
    expect(ok(await other.run(spec, {}, {}, key)).text).toBe("done");
    expect(ordered(one.api)).toEqual(["pen"]);
    await one.restart();
  });
});
