import { describe, expect, test } from "vitest";
import { allEvents, gives, ok, problem, textOf, until } from "../support/client.js";
import { openStream } from "../support/model-server.js";
import { echo, useKeys } from "./use-keys.js";

const service = useKeys(() => ({ file: { keys: [{ key: "storefront-key", name: "storefront", scopes: ["run"] }] } }));
const asking = { type: "pipeline", steps: [{ type: "ask", message: "Which order?" }, echo] };

describe("a key with only the scope run", () => {
  test("reads and follows the runs that it started, and no others", async () => {
    const name = await service.define(echo);
    const foreign = ok(await service.run(name, { input: "theirs" })).id;
    for (const app of [service.as("storefront-key"), await service.holder()]) {
      const id = await app.submit(name, { input: "ours" });
      expect((await app.settled(id)).text).toBe("ours");
      expect(textOf(await allEvents(app.open("GET", `/v1/runs/${id}/events`)))).toBe("ours");
      problem(await app.send("GET", `/v1/runs/${id}/steps`), "forbidden");
      problem(await app.send("GET", `/v1/runs/${foreign}`), "forbidden");
    }
  });

  test("made at run time, cancels and answers only its own", async () => {
    const [name, app] = [await service.define(asking), await service.holder()];
    const [own, foreign] = [ok(await app.run(name)).id, ok(await service.run(name)).id];
    problem(await app.send("POST", `/v1/runs/${foreign}/resume`, { outputs: { output: "A1" } }), "not_found");
    problem(await app.send("POST", `/v1/runs/${foreign}/cancel`), "not_found");
    const reader = await service.holder({ scopes: ["run", "read"] });
    problem(await reader.send("POST", `/v1/runs/${foreign}/cancel`), "forbidden");
    expect(ok(await app.send("POST", `/v1/runs/${own}/cancel`)).status).toBe("cancelled");
    ok(await service.as("storefront-key").send("POST", `/v1/runs/${foreign}/cancel`));
  });
});

test("a batch's runs are tied to the key that started it", async () => {
  const [chain, app] = [await service.define(echo), await service.holder({ scopes: ["run", "read"] })];
  const { id } = ok(await app.send("POST", "/v1/batches", { chain, cases: [{ input: "hi" }] }));
  await app.get(`/v1/batches/${id}?wait_ms=25000`);
  expect((await app.get(`/v1/runs?chain=${chain}`)).data).toMatchObject([{ batch_id: id, key_id: app.id }]);
});

test("a key that was made at run time cancels only its own batches and optimizations", async () => {
  const scopes = ["run", "read", "write"];
  const [app, other] = [await service.holder({ scopes }), await service.holder({ scopes })];
  const chain = await service.define({ type: "llm" });
  const cases = Array.from({ length: 30 }, (_, index) => ({ inputs: { input: `${index}` }, expected: "yes" }));
  ok(await app.send("POST", "/v1/datasets/held/cases", { cases }));
  service.model.always((_, response) => openStream(response));
  for (const path of ["/v1/batches", "/v1/optimizations"]) {
    const [request, before] = [
      { chain, dataset: "held", concurrency: 1, budget: { max_model_calls: 500 } },
      service.model.calls.length,
    ];
    const { id } = ok(await app.send("POST", path, request));
    await until(() => service.model.calls.length > before);
    problem(await other.send("POST", `${path}/${id}/cancel`), "forbidden");
    expect(ok(await app.send("POST", `${path}/${id}/cancel`)).status).toBe("cancelled");
  }
});

describe("a key with chains", () => {
  test("runs every version of a name, and only the named one of an alias", async () => {
    const [open, pinned] = [await service.define(echo), await service.define(echo)];
    ok(await service.send("PUT", `/v1/chains/${pinned}/aliases/live`, { version: 1 }));
    const app = await service.holder({ chains: [open, `${pinned}@live`] });
    for (const ref of [open, `${open}@1`, `${pinned}@live`]) ok(await app.run(ref, { input: "hi" }));
    for (const ref of [pinned, `${pinned}@1`, "absent"]) problem(await app.run(ref, { input: "hi" }), "forbidden");
    expect((await app.get("/v1/models")).data.map(({ id }) => id)).toEqual([open, `${pinned}@live`]);
  });

  test("cannot reach another through an inline spec or a replay", async () => {
    const [mine, other] = [await service.define(echo), await service.define(echo)];
    const app = await service.holder({ chains: [mine], scopes: ["run", "read", "write"] });
    const { id } = ok(await app.run(mine, { input: "hi" }));
    problem(await app.run({ type: "ref", chain: other }, { input: "hi" }), "forbidden");
    problem(await app.send("POST", `/v1/runs/${id}/replay`, { chain: other }), "forbidden");
    ok(await app.send("POST", `/v1/runs/${id}/replay`, {}));
  });
});

describe("a key with vars", () => {
  test("sets them, and lets an application add others", async () => {
    const name = await service.define(gives({ output: "{{vars.tenant}} {{vars.customer}}" }));
    const app = await service.holder({ vars: { tenant: "t-1" } });
    expect(ok(await app.run(name, {}, { vars: { customer: "c-1" } })).text).toBe("t-1 c-1");
    problem(await app.run(name, {}, { vars: { tenant: "t-2", customer: "c-1" } }), "forbidden");
  });

  test("cannot answer the question of a run that has other vars", async () => {
    const name = await service.define(asking);
    const [first, second] = [
      await service.holder({ vars: { tenant: 1 } }),
      await service.holder({ vars: { tenant: 2 } }),
    ];
    const { conversation_id } = ok(await first.chat(name, "hi"));
    problem(await second.chat(name, "A17", { conversation_id }), "forbidden");
    expect(ok(await first.chat(name, "A17", { conversation_id })).text).toBe("A17");
  });
});

describe("a key that is bound to a user", () => {
  test.each([
    { user: "bob" },
    { vars: { plan: "gold" } },
    { vars: { admin: true } },
    { webhook: { url: "https://example.com" } },
  ])("is refused a request with %j", async (more) => {
    const page = await service.holder({ user: "ada", vars: { plan: "free" } });
    problem(await page.run(await service.define(echo), { input: "hi" }, more), "forbidden");
  });

  test("answers a question and reads the conversation, even when it is a new key of that user", async () => {
    const name = await service.define(asking);
    const [earlier, later] = [await service.holder({ user: "ada" }), await service.holder({ user: "ada" })];
    const { id, conversation_id } = ok(await earlier.chat(name, "Where is it?"));
    expect(ok(await later.chat(name, "A17", { conversation_id }))).toMatchObject({ id, text: "A17", user: "ada" });
    expect((await later.get(`/v1/conversations/${conversation_id}/messages`)).data).toHaveLength(4);
    expect((await later.get(`/v1/conversations?chain=${name}`)).data).toHaveLength(1);
    problem(await later.send("GET", `/v1/conversations/${conversation_id}/messages?step=own`), "forbidden");
    problem(await later.send("GET", "/v1/conversations?user=bob"), "forbidden");
  });

  test("uploads and uses its own files, and gives feedback on its own runs", async () => {
    const name = await service.define({ type: "llm" });
    const [ada, bob] = [await service.holder({ user: "ada" }), await service.holder({ user: "bob" })];
    const text = { headers: { "content-type": "text/plain" } };
    const file = ok(await ada.send("POST", "/v1/files?name=receipt.txt", "A receipt", text));
    service.model.script("Thanks.");
    const { id } = ok(await ada.chat(name, "Here it is.", { files: [{ file_id: file.id }] }));
    ok(await ada.send("POST", `/v1/runs/${id}/feedback`, { score: true }));
    expect((await ada.send("GET", `/v1/files/${file.id}/content`)).text).toBe("A receipt");

    problem(await bob.send("GET", `/v1/files/${file.id}`), "not_found");
    problem(await bob.chat(name, "Read it.", { files: [{ file_id: file.id }] }), "not_found");
    problem(await bob.send("POST", `/v1/runs/${id}/feedback`, { score: false }), "not_found");
  });

  test("does not see that user's runs and conversations of other chains", async () => {
    const [desk, scoring] = [await service.define(echo), await service.define(echo)];
    const { id, conversation_id } = ok(await service.chat(scoring, "a likely fraud", { user: "eve" }));
    const page = await service.holder({ user: "eve", chains: [desk] });
    for (const path of [`runs/${id}`, `conversations/${conversation_id}`])
      problem(await page.send("GET", `/v1/${path}`), "not_found");
    for (const path of ["runs", "conversations"]) expect((await page.get(`/v1/${path}`)).data).toEqual([]);
  });

  test("shares idempotency keys with that user's other keys, and with nobody else", async () => {
    const name = await service.define(echo);
    const idOf = async (client) =>
      ok(await client.run(name, { input: "hi" }, {}, { headers: { "idempotency-key": "order-1" } })).id;
    const ids = [await idOf(service)];
    for (const user of ["ada", "bob", undefined, undefined]) ids.push(await idOf(await service.holder({ user })));
    expect(new Set(ids).size).toBe(5);
    expect(await idOf(await service.holder({ user: "ada" }))).toBe(ids[1]);
  });

  test("is shown no step and no cause of a failure, however it asks", async () => {
    service.api.answer((_, response) => void response.writeHead(500).end("secret reply"));
    const steps = [{ type: "http", name: "secret_step", url: `${service.api.url}/secret` }];
    const [name, page] = [await service.define({ type: "pipeline", steps }), await service.holder({ user: "ada" })];
    const failed = await page.run(name);
    const { run_id } = problem(failed, "tool_failed");
    const messages = [{ role: "user", content: "hi" }];
    const shown = [
      failed.text,
      await page.stream(name),
      await page.get(`/v1/runs/${run_id}`),
      await page.get("/v1/runs"),
      await allEvents(page.open("GET", `/v1/runs/${run_id}/events`)),
      (await page.send("POST", "/v1/chat/completions", { model: name, messages, stream: true })).text,
      (await page.send("POST", "/chat", { app_name: name, query: "hi", response_mode: "blocking" })).text,
    ];
    expect(JSON.stringify(shown)).not.toMatch(/secret|step\./);
    expect(JSON.stringify(await service.get(`/v1/runs/${run_id}`))).toContain("secret");
  });

  test("is told what fail says, and of an approval only that there is one", async () => {
    const page = await service.holder({ user: "ada" });
    const refusing = await service.define({ type: "fail", message: "We are closed." });
    expect(problem(await page.run(refusing), "chain_failed").detail).toContain("We are closed.");
    const waiting = await page.run(await service.define({ type: "approval", message: "A secret for the clerk" }));
    expect(waiting.body.waiting_for).toMatchObject([{ type: "approval" }]);
    expect(waiting.text).not.toContain("secret");
    problem(await page.send("POST", `/v1/runs/${waiting.body.id}/resume`, { approved: true }), "forbidden");
  });

  test("is not shown an orchestrator's actions, but is shown a spec's own output of that name", async () => {
    const page = await service.holder({ user: "ada" });
    const desk = await service.define({ type: "orchestrator", tools: { look: { ...echo, description: "Looks" } } });
    const action = { id: "a", tool: "look", inputs: { input: "secret" } };
    service.model.script({ thought: "t", actions: [action] }, { thought: "t", actions: [] }, "Done.");
    expect(ok(await page.run(desk, { input: "hi" })).outputs).toEqual({
      output: "Done.",
      stop_reason: expect.any(String),
    });
    const menu = await service.define(gives({ actions: ["Track", "Return"] }));
    expect(ok(await page.run(menu)).outputs).toEqual({ actions: ["Track", "Return"] });
  });
});
