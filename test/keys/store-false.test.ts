import { join } from "node:path";
import Libsql from "libsql";
import { describe, expect, test } from "vitest";
import { calling, orchestrator } from "../orchestrator/plans.js";
import { allEvents, eventsOf, gives, ok, problem, textOf, until } from "../support/client.js";
import { administer } from "../support/database.js";
import { chunk, openStream } from "../support/model-server.js";
import { echo, useKeys } from "./use-keys.js";

const [short, long] = ["private", "private ".repeat(2000)];
const unstored = { store: false };

/** The tables in which any column of any row has the word. */
async function tablesWithContent({ world }) {
  const sqlite = world.env.DATABASE_URL ? undefined : new Libsql(join(world.folder, "chainyard.db"));
  const query = async (sql) => (sqlite ? sqlite.prepare(sql).all() : administer(world.env.DATABASE_URL, sql));
  const tables = await query(
    sqlite
      ? "select name from sqlite_master where type = 'table'"
      : "select tablename as name from pg_tables where schemaname = current_schema()",
  );
  const has = (value) =>
    (value instanceof Object && "byteLength" in value ? Buffer.from(value) : String(value)).includes(short);
  const found = [];
  for (const { name } of tables)
    if ((await query(`select * from "${name}"`)).some((row) => Object.values(row).some(has))) found.push(name);
  sqlite?.close();
  return found;
}

describe("a run with store: false", () => {
  const service = useKeys(() => ({ file: { keys: [{ key: "clinic-key", store: false }] } }));
  const expectNothingLeft = async () => expect(await tablesWithContent(service)).toEqual([]);

  test.each([short, long].map((input) => [input.length, input]))(
    "leaves its id, status and usage (%i characters)",
    async (_, input) => {
      const name = await service.define({ type: "llm" });
      service.model.always(input);
      const run = ok(await service.run(name, { input }, { ...unstored, vars: { who: short } }));
      expect(run.text).toBe(input);
      expect(textOf(await service.stream(name, { input }, unstored))).toBe(input);
      expect(ok(await service.run(name, { input }, unstored, { headers: { "idempotency-key": name } })).text).toBe(
        input,
      );
      await expectNothingLeft();
      expect(await service.get(`/v1/runs/${run.id}`)).toMatchObject({
        status: "succeeded",
        usage: run.usage,
        warnings: [{ code: "not_stored" }],
      });
      expect(await service.steps(run.id)).toEqual([]);
      problem(await service.send("POST", `/v1/runs/${run.id}/replay`, {}), "conflict");
      problem(await service.send("POST", "/v1/datasets/cases/cases", { run_id: run.id }), "conflict");
    },
  );

  test("leaves no file that came with it", async () => {
    const name = await service.define({ type: "llm" });
    const files = [{ name: `${short}.txt`, data: Buffer.from(long).toString("base64") }];
    service.model.always("Read.");
    ok(await service.chat(name, "Read this.", { ...unstored, files }));
    const reading = gives({ output: "{{doc.bytes}}" }, { inputs: { doc: { type: "file" } } });
    const { id } = ok(
      await service.send("POST", "/v1/files?name=notes.txt", long, { headers: { "content-type": "text/plain" } }),
    );
    for (const doc of [files[0], { file_id: id }]) ok(await service.run(reading, { doc }, unstored));
    await expectNothingLeft();
  });

  test("leaves no call of its caller's tools", async () => {
    const model = await service.define(orchestrator({}, { planner: "native", client_tools: true }));
    service.model.script(calling(["note", { text: short }]));
    const tools = [{ type: "function", function: { name: "note" } }];
    const request = { model, tools, messages: [{ role: "user", content: "Note it" }] };
    expect((await service.as("clinic-key").send("POST", "/v1/chat/completions", request)).text).toContain(short);
    await expectNothingLeft();
  });

  test("can be asked for in a UI message", async () => {
    const message = { id: "first", role: "user", parts: [{ type: "text", text: short }] };
    const path = `/v1/chains/${await service.define(echo)}/ui-messages`;
    expect((await service.send("POST", path, { id: "chat", message, ...unstored })).text).toContain(short);
    await expectNothingLeft();
  });

  test("is an error, and not an empty answer, to a repeat in a protocol that has no warnings", async () => {
    const request = { model: await service.define(echo), messages: [{ role: "user", content: short }] };
    const headers = { "idempotency-key": request.model };
    const send = (more = {}) =>
      service.as("clinic-key").send("POST", "/v1/chat/completions", { ...request, ...more }, { headers });
    expect(ok(await send()).choices[0].message.content).toBe(short);
    expect(await send()).toMatchObject({ status: 409, text: expect.stringContaining("store: false") });
    expect((await send({ stream: true })).text).toContain("store: false");
  });

  test("leaves no error that quotes it", async () => {
    const failed = await service.run({ type: "fail", message: "No {{input}}" }, { input: short }, unstored);
    expect(problem(failed, "chain_failed").detail).toContain(short);
    await expectNothingLeft();
  });

  test("in the background is kept until the key that started it has fetched it", async () => {
    const [name, app] = [await service.define(echo), await service.holder(unstored)];
    const id = await app.submit(name, { input: long });
    expect((await service.settled(id)).text).toBe(long);
    expect(await tablesWithContent(service)).not.toEqual([]);
    await service.restart();
    expect((await app.settled(id)).text).toBe(long);
    await expectNothingLeft();

    const followed = await app.submit(name, { input: short });
    expect(textOf(await allEvents(app.open("GET", `/v1/runs/${followed}/events`)))).toBe(short);
    await expectNothingLeft();
  });

  test("is dropped once its webhook has been taken", async () => {
    await service.submit(echo, { input: short }, { ...unstored, webhook: { url: `${service.api.url}/hook` } });
    await until(() => service.api.requests.length === 1);
    expect(JSON.stringify(service.api.requests[0].body)).toContain(short);
    await until(async () => (await tablesWithContent(service)).length === 0);
  });

  test("is dropped when its caller hangs up", async () => {
    service.model.script((_, response) => openStream(response, chunk(short)));
    for await (const { event } of eventsOf(await service.openStream({ type: "llm" }, { input: short }, unstored)))
      if (event === "delta") break;
    await until(async () => (await tablesWithContent(service)).length === 0);
  });

  test("asks and is answered in a conversation, and adds nothing to it", async () => {
    const steps = [
      { type: "ask", message: "Which {{input}}?" },
      gives({ output: "{{input}}" }, { remember: { last: "{{input}}" } }),
    ];
    const name = await service.define({ type: "pipeline", steps });
    const { conversation_id } = ok(await service.chat(name, long, unstored));
    expect(ok(await service.chat(name, `${short} reply`, { conversation_id })).text).toBe(`${short} reply`);
    expect((await service.get(`/v1/conversations/${conversation_id}/messages?include=unanswered`)).data).toEqual([]);
    await expectNothingLeft();
  });

  test("is what a key with store: false starts in every protocol, and cannot be talked out of", async () => {
    const [name, app] = [await service.define(echo), service.as("clinic-key")];
    ok(await app.send("POST", "/v1/chat/completions", { model: name, messages: [{ role: "user", content: short }] }));
    ok(await app.send("POST", "/chat", { app_name: name, query: short, response_mode: "streaming" }));
    problem(await app.run(name, { input: short }, { store: true }), "forbidden");
    await expectNothingLeft();
  });
});

describe("a run with store: false that nobody fetches", () => {
  const service = useKeys(() => ({ file: { limits: { keep_undelivered_ms: 100 } } }));

  test("is dropped after limits.keep_undelivered_ms", async () => {
    await service.submit(echo, { input: short }, unstored);
    await until(async () => (await tablesWithContent(service)).length === 0);
    expect((await service.get("/v1/runs")).data).toMatchObject([{ status: "succeeded" }]);
  });
});
