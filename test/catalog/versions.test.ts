import { rm, writeFile } from "node:fs/promises";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";

const service = useService();
const { send, get, run, define } = service;
const put = (name, spec, options) => send("PUT", `/v1/chains/${name}`, spec, options);
const says = (output) => gives({ output });
const outcome = ({ status, body }) => [status, body.version];

test("a change is a new, immutable version, and the same spec is none", async () => {
  const first = await put("greet", says("one"));
  expect(first.body).toMatchObject({
    name: "greet",
    spec: says("one"),
    max_model_calls: 0,
    warnings: [],
    digest: expect.stringMatching(/^sha256:/),
  });
  const replies = [
    first,
    await put("greet", { output: { output: "one" }, type: "transform" }),
    await put("greet", says("two")),
    await put("greet", says("one")),
  ];
  expect(replies.map(outcome)).toEqual([
    [201, 1],
    [200, 1],
    [201, 2],
    [201, 3],
  ]);
  expect([ok(await run("greet@2")).text, ok(await run("greet")).chain]).toEqual(["two", { name: "greet", version: 3 }]);
  problem(await run("greet@4"), "not_found");
});

test("a spec may be YAML", async () => {
  ok(
    await put("yaml", "# Greets\ntype: transform\noutput:\n  output: Hi {{who}}\n", {
      headers: { "content-type": "application/yaml" },
    }),
  );
  expect(ok(await run("yaml", { who: "Ada" })).text).toBe("Hi Ada");
});

test("concurrent stores each get a number of their own", async () => {
  const replies = await Promise.all([1, 2, 3, 4, 5].map((n) => put("raced", says(n))));
  expect(replies.map(({ body }) => body.version).sort()).toEqual([1, 2, 3, 4, 5]);
  for (const { body } of replies) expect((await get(`/v1/chains/raced@${body.version}`)).spec).toEqual(body.spec);
});

test("a ref is pinned when it is stored, and storing it again follows its target", async () => {
  await define(says("old"), "inner");
  const outer = { type: "pipeline", steps: [{ type: "ref", chain: "inner" }] };
  expect((await put("outer", outer)).body.spec.steps[0].chain).toBe("inner@1");
  expect(outcome(await put("outer", outer))).toEqual([200, 1]);
  await define(says("new"), "inner");
  expect(ok(await run("outer")).text).toBe("old");
  expect(outcome(await put("outer", outer))).toEqual([201, 2]);
  expect(ok(await run("outer")).text).toBe("new");
});

test("a deleted chain is gone, its numbers are never reused, and those who pinned it still run", async () => {
  await define(says("kept"), "doomed");
  const user = await define({ type: "ref", chain: "doomed" });
  ok(await send("DELETE", "/v1/chains/doomed"));
  await service.restart();
  for (const path of ["doomed", "doomed@1", "doomed/versions"])
    problem(await send("GET", `/v1/chains/${path}`), "not_found");
  problem(await send("DELETE", "/v1/chains/doomed"), "not_found");
  problem(await run({ type: "ref", chain: "doomed@1" }), "invalid_chain");
  expect(ok(await run(user)).text).toBe("kept");
  expect(outcome(await put("doomed", says("kept")))).toEqual([201, 2]);
});

test("lists are newest first, in pages, within one namespace", async () => {
  const inShop = { headers: { namespace: "shop" } };
  for (const [name, text] of [
    ["a", 1],
    ["b", 1],
    ["c", 1],
    ["a", 2],
  ])
    ok(await put(name, says(text), inShop));
  const page = async (path) => ok(await send("GET", path, undefined, inShop));
  const first = await page("/v1/chains?limit=2");
  const second = await page(`/v1/chains?limit=2&cursor=${first.next_cursor}`);
  expect([...first.data, ...second.data].map(({ name, version }) => `${name}@${version}`)).toEqual([
    "a@2",
    "c@1",
    "b@1",
  ]);
  expect(second.next_cursor).toBeUndefined();
  expect(await page("/v1/chains/a/versions?limit=1&cursor=2")).toMatchObject({ data: [{ version: 1 }] });
  problem(await run("a"), "not_found");
});

test("a version that the settings no longer allow still opens, and says why it cannot run", async () => {
  await define({ type: "llm", model: "retired" }, "stale");
  const file = `${service.world.folder}/chainyard.yaml`;
  await writeFile(file, "models: { scripted: {} }");
  await service.restart();
  expect((await get("/v1/chains/stale")).spec.model).toBe("retired");
  expect(problem(await run("stale", { input: "x" }), "invalid_chain").errors).toMatchObject([
    { code: "unknown_model" },
  ]);
  await rm(file);
});

test("/schema.json takes a nested spec, and refuses a wrong field deep inside one", async () => {
  const validate = new Ajv({ strict: false }).compile(await get("/schema.json"));
  const holding = (step) => ({ type: "choice", choices: { a: { type: "pipeline", steps: [step] } } });
  expect([validate(holding({ type: "llm", prompt: "x" })), validate(holding({ type: "llm", promt: "x" }))]).toEqual([
    true,
    false,
  ]);
});
