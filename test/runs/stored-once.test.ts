import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Connection } from "../../src/service/store/sqlite/connection.js";
import { gives, ok, problem } from "../support/client.js";
import { administer } from "../support/database.js";
import { useService } from "../support/service.js";
import { interceptCommits } from "./intercept-commits.js";
import { approve, ask, llm, pipeline, withLimits } from "./specs.js";

const service = useService(withLimits({ run_journal_bytes: 600_000 }));
const range = (length) => Array.from({ length }, (_, index) => index);

/** Text that shares nothing with that of another seed, and has characters that JSON escapes. */
const textOf = (seed, length) =>
  range(length / 50)
    .map((line) => `"${createHash("sha1").update(`${seed} ${line}`).digest("hex")}" é😀\\ \0\n`)
    .join("");

async function blobs() {
  const { env, folder } = service.world;
  if (env.DATABASE_URL) return (await administer(env.DATABASE_URL, "select 1 from blobs")).length;
  const database = new Connection(join(folder, "chainyard.db"));
  onTestFinished(() => database.close());
  return database.all("select 1 from blobs").length;
}

/** The bytes that the work sends to the store. */
async function bytesWritten(work) {
  let bytes = 0;
  const restore = await interceptCommits((statements, commit) => {
    for (const { parameters } of statements) for (const parameter of parameters) bytes += parameter?.length ?? 0;
    return commit();
  });
  await work();
  restore();
  return bytes;
}

describe("a long value", () => {
  const questions = range(30).map((number) => `Question ${number}?`);
  const asking = (prompt) => ({ type: "map", over: "{{questions}}", chain: llm(prompt) });

  test.each([
    ["a text", "blocking", textOf("text", 100_000), 1],
    ["a text", "background", textOf("queued", 100_000), 1],
    ["a text that repeats itself", "blocking", "ab ".repeat(35_000), 1],
    ["a list, which a prompt holds as escaped JSON,", "blocking", textOf("list", 100_000).split("\n"), 2],
  ])("as %s in 30 %s prompts is written and counted once, and read back whole", async (_, mode, document, copies) => {
    service.model.always("yes");
    let id;
    const bytes = await bytesWritten(async () => {
      const inputs = { document, questions };
      ({ id } = ok(await service.run(asking("Read {{document}} {{input}}"), inputs, { response_mode: mode })));
      expect((await service.settled(id)).status).toBe("succeeded");
    });
    expect(bytes).toBeLessThan(copies * 1.2 * JSON.stringify(document).length + 60_000);
    const [, first] = await service.steps(id);
    expect(first.inputs.document).toEqual(document);
    const sent = service.model.calls.find(({ text }) => text.endsWith(questions[0]));
    expect(first.calls[0].request.messages).toEqual(sent.body.messages);
    expect(ok(await service.send("POST", `/v1/runs/${id}/replay`, { offline: true })).differences).toEqual([]);
  });

  test("is still there after a wait and a restart", async () => {
    const [input, reply] = [textOf("input", 50_000), textOf("reply", 5000)];
    service.model.script(reply, "done");
    const { id } = ok(await service.run(pipeline(llm(), ask(), llm("{{inputs.input}}{{input}}")), { input }));
    await service.restart();
    expect((await approve(service, id)).text).toBe("done");
    expect(service.model.calls[1].text).toBe(input + reply);
  });

  test("counts against the limit for each that differs", async () => {
    service.model.always(({ text }) => textOf(text, 50_000));
    const run = await service.run({ ...asking("{{input}}"), concurrency: 1 }, { questions });
    expect(problem(run, "budget_exceeded").detail).toContain("run_journal_bytes");
  });

  test("is shared by runs and conversations, and goes with the last of them", async () => {
    const input = textOf("shared", 5000);
    const name = await service.define(gives({ output: "{{size(input)}}" }));
    const before = await blobs();
    const { id } = ok(await service.run(name, { input }));
    ok(await service.run(name, { input }, { user: "ada" }));
    const turn = ok(await service.chat(name, input));
    expect(await blobs()).toBe(before + 1);

    ok(await service.send("DELETE", "/v1/users/ada"));
    expect((await service.steps(id))[0].inputs).toEqual({ input });
    for (const run of [id, turn.id]) ok(await service.send("DELETE", `/v1/runs/${run}`));
    expect((await service.get(`/v1/conversations/${turn.conversation_id}/messages`)).data[0].content).toBe(input);
    ok(await service.send("DELETE", `/v1/conversations/${turn.conversation_id}`));
    expect(await blobs()).toBe(before);
  });

  test("is not lost when one holder comes as another goes", async () => {
    const name = await service.define(gives({ output: "{{size(input)}}" }));
    const input = textOf("contested", 2000);
    const before = await blobs();
    const comeAndGo = async () => {
      for (const _ of range(10)) {
        const { id } = ok(await service.run(name, { input }));
        expect((await service.steps(id))[0].inputs).toEqual({ input });
        ok(await service.send("DELETE", `/v1/runs/${id}`));
      }
    };
    await Promise.all(range(3).map(comeAndGo));
    expect(await blobs()).toBe(before);
  });
});

test.each([
  ["as messages", llm()],
  ["as quoted text", { type: "choice", choices: { one: llm(), two: llm() } }],
])("a turn does not store the history that its prompts hold %s", async (_, chain) => {
  service.model.always({ choice: "one" });
  const name = await service.define({ ...chain, memory: { window: 100 } });
  const conversation_id = name;
  for (const turn of range(30)) ok(await service.chat(name, textOf(turn, 500), { conversation_id }));
  let id;
  const bytes = await bytesWritten(async () => {
    ({ id } = ok(await service.chat(name, "And now?", { conversation_id })));
  });
  const sent = service.model.calls.at(-1).body.messages;
  expect(bytes).toBeLessThan(5000);
  ok(await service.chat(name, "Later.", { conversation_id }));
  expect((await service.steps(id)).at(-1).calls[0].request.messages).toEqual(sent);
});

test("an answer to one of many approvals writes little of the others, which stay as they were", async () => {
  const items = range(200).map((item) => textOf(item, 500));
  const waiting = ok(
    await service.run({ type: "map", over: "{{items}}", max_items: 200, chain: ask("{{input}}") }, { items }),
  );
  const [first, ...others] = waiting.waiting_for;
  const untouched = async () => new Map((await service.steps(waiting.id)).slice(2).map((step) => [step.path, step]));
  const before = await untouched();
  const bytes = await bytesWritten(async () => {
    expect((await approve(service, waiting.id, { id: first.id })).waiting_for).toEqual(others);
  });
  expect(bytes).toBeLessThan(15_000);
  expect(await untouched()).toEqual(before);
  expect((await service.get("/v1/runs?status=waiting")).data[0].waiting_for).toEqual(others);
  ok(await service.send("POST", `/v1/runs/${waiting.id}/cancel`));
  expect((await service.steps(waiting.id)).map(({ status }) => status)).not.toContain("waiting");
});
