import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gives, ok, problem } from "../support/client.js";
import { useService } from "../support/service.js";
import { chainyard, folderWith, ref, writeFiles } from "./command-line.js";

const key = "a-key-for-the-command-line";
const service = useService(() => ({
  env: { CHAINYARD_API_KEY: key },
  headers: { authorization: `Bearer ${key}` },
  file: { limits: { document_bytes: 100_000 } },
}));
const remote = (cwd, ...args) =>
  chainyard(args, { cwd, env: { CHAINYARD_URL: service.running.url, CHAINYARD_API_KEY: key } });
const statuses = ({ json }) => json.chains.map(({ name, status, version }) => [name, status, version].join(" ").trim());

describe("apply", () => {
  test("stores in dependency order, and a dry run foresees just that", async () => {
    const cwd = folderWith({ "app.json": ref("part"), "other.json": gives({ a: 1 }), "part.json": gives({ a: 1 }) });
    const apply = (...args) => remote(cwd, "apply", ".", "--json", ...args);
    expect(statuses(await apply("--dry-run"))).toEqual(["part created", "app created", "other created"]);
    problem(await service.send("GET", "/v1/chains/part"), "not_found");
    expect(statuses(await apply("--alias", "prod"))).toEqual(["part created 1", "app created 1", "other created 1"]);

    writeFiles(cwd, { "part.json": gives({ a: 1, b: 2 }) });
    expect(statuses(await apply("--dry-run"))).toEqual(["part updated", "app updated", "other unchanged 1"]);
    expect(statuses(await apply())).toEqual(["part updated 2", "app updated 2", "other unchanged 1"]);
    expect(statuses(await apply("--dry-run"))).toEqual(["part unchanged 2", "app unchanged 2", "other unchanged 1"]);
    expect(await service.get("/v1/chains/app")).toMatchObject({ spec: ref("part@2"), aliases: { prod: 1 } });
  });

  test("stores nothing if a file does not fit another that is not stored yet", async () => {
    const cwd = folderWith({
      "inner.json": gives({ output: "{{topic}}" }),
      "outer.yaml": "type: pipeline\ninputs: { subject: {} }\nsteps:\n  - type: ref\n    chain: inner",
    });
    const { code, stderr } = await remote(cwd, "apply", ".");
    expect(stderr).toMatch(/^outer.yaml:5:5: error: \/steps\/0\/chain reads "topic".*\nNothing was stored.\n$/);
    expect(code).toBe(1);
    problem(await service.send("GET", "/v1/chains/inner"), "not_found");
  });

  test("stores nothing if the alias's callers would break, unless forced", async () => {
    await service.define(gives({ total: 1 }), "priced");
    ok(await service.send("PUT", "/v1/chains/priced/aliases/prod", { version: 1 }));
    const cwd = folderWith({ "priced.json": gives({ sum: 1 }) });
    const refused = await remote(cwd, "apply", ".", "--alias", "prod");
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('"total" is no longer given') });
    expect((await service.get("/v1/chains/priced")).version).toBe(1);
    expect((await remote(cwd, "apply", ".", "--alias", "prod", "--force")).code).toBe(0);
    expect((await service.get("/v1/chains/priced@prod")).version).toBe(2);
  });

  test("with --canary, sends a share of the alias's runs to each chain that has changed", async () => {
    await service.define(gives({ total: 1 }), "tried");
    ok(await service.send("PUT", "/v1/chains/tried/aliases/prod", { version: 1 }));
    const cwd = folderWith({ "tried.json": gives({ total: 1, tax: 0 }), "fresh.json": gives({ a: 1 }) });
    const { stdout } = await remote(cwd, "apply", ".", "--alias", "prod", "--canary", "10");
    expect(stdout).toContain("tried@prod stays at version 1, and sends 10% to version 2.");
    const canaries = { prod: { version: 2, percent: 10 } };
    expect(await service.get("/v1/chains/tried")).toMatchObject({ aliases: { prod: 1 }, canaries });
    expect((await service.get("/v1/chains/fresh@prod")).canaries).toBeUndefined();
  });

  test("takes the namespace from .env, and tells a wrong key or address from a wrong spec", async () => {
    const cwd = folderWith({ "kept.json": gives({ a: 1 }), ".env": "CHAINYARD_NAMESPACE=shop" });
    const [stored, wrongKey, wrongAddress] = await Promise.all([
      remote(cwd, "apply", "."),
      remote(cwd, "apply", ".", "--key", "wrong", "--json"),
      remote(cwd, "apply", ".", "--url", service.model.url),
    ]);
    expect(stored).toMatchObject({ code: 0, stdout: "created   kept@1\n" });
    ok(await service.send("GET", "/v1/chains/kept", undefined, { headers: { namespace: "shop" } }));
    expect(wrongKey).toMatchObject({ code: 3, json: { error: { code: "unauthorized" } } });
    expect(wrongAddress).toMatchObject({ code: 3, stderr: expect.stringContaining("not as Chainyard does") });
  });
});

test("ingest sends nested files, reports those that cannot be read, and sends only changes again", async () => {
  const cwd = folderWith({
    "docs/hr/leave #1 100%.md": "# Leave\nThirty days.",
    "docs/menu.txt": Buffer.from("Café au lait", "latin1"),
    "docs/broken.pdf": "%PDF-1.7 cut short",
    "docs/huge.txt": "word ".repeat(2_000_000),
    "docs/.git/config": "hidden",
  });
  symlinkSync("nowhere", join(cwd, "docs/gone.txt"));
  symlinkSync("..", join(cwd, "docs/hr/up"));
  const first = await remote(cwd, "ingest", "handbook", "docs", "--metadata", '{"team":"hr"}');
  expect(first).toMatchObject({ code: 1, stdout: "handbook: 2 stored, 0 unchanged, 3 failed.\n" });
  expect(first.stderr.match(/^\S+(?=: error)/gm).sort()).toEqual(["docs/broken.pdf", "docs/gone.txt", "docs/huge.txt"]);
  expect(ok(await service.send("POST", "/v1/knowledge/handbook/search", { query: "thirty" })).data).toMatchObject([
    { document: "hr/leave #1 100%.md", metadata: { team: "hr" } },
  ]);

  writeFiles(cwd, { "docs/menu.txt": "Tea" });
  const { json } = await remote(cwd, "ingest", "handbook", "docs", "--metadata", '{"team":"hr"}', "--json");
  expect(json).toMatchObject({ stored: 1, unchanged: 1, failed: 3 });
});

test("import sends all the files at once, and shows a fault in the document that has it", async () => {
  const manifest = (name, spec) =>
    `apiVersion: chain.arcadia.kubeagi.k8s.com.cn/v1alpha1\nkind: LLMChain\nmetadata:\n  name: ${name}\nspec:\n  ${spec}\n`;
  const second = (spec) => ({ "b.yaml": `---\n---\n${manifest("two", "seed: 1")}---\n${manifest("three", spec)}` });
  const cwd = folderWith({ "a.yaml": manifest("one", "seed: 1"), ...second("temperature: hot") });
  const refused = await remote(cwd, "import", ".");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^b.yaml:15:3: error: .*temperature/) });
  problem(await service.send("GET", "/v1/chains/one"), "not_found");

  writeFiles(cwd, second("temperature: 1"));
  const { code, json } = await remote(cwd, "import", ".", "--json");
  expect({ code, names: json.chains.map(({ name }) => name) }).toEqual({ code: 0, names: ["one", "two", "three"] });
});

test.each([["apply"], ["ingest", "base"], ["import"]])("%s knows another JSON API from Chainyard", async (...args) => {
  expect(await remote(folderWith({ "a.json": gives({ a: 1 }) }), ...args, ".", "--url", service.api.url)).toMatchObject(
    {
      code: 3,
      stderr: expect.stringContaining("answered with status 200, and not as Chainyard does"),
    },
  );
});
