import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { docx, paragraph, pdf } from "../documents/files.js";
import { ok } from "../support/client.js";
import { startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";

const checkout = fileURLToPath(new URL("../..", import.meta.url));
const mostMegabytes = 175;

// `npm run` passes the checkout's own settings down, which a user's shell would not have.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name)));
const run = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd, env })).stdout;

/** Each makes what `npm install` is given. */
const sources = {
  async "npm pack"(scratch) {
    await run(checkout, "npm", "pack", "--pack-destination", scratch);
    return join(scratch, readdirSync(scratch)[0]);
  },
  /** A repository of the working tree, so that what is not committed yet is tested too. */
  async "a git URL"(scratch) {
    const repository = join(scratch, "repository");
    const names = await run(checkout, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
    for (const name of names.split("\0").filter((name) => name && existsSync(join(checkout, name))))
      cpSync(join(checkout, name), join(repository, name));
    await run(repository, "git", "init");
    await run(repository, "git", "add", ".");
    await run(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Test");
    return `git+file://${repository}`;
  },
};

describe.each(Object.entries(sources))("installed from %s", (name, sourceIn) => {
  let scratch, project, command, world, service;

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "chainyard-package-"));
    const source = await sourceIn(scratch);
    project = join(scratch, "project");
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    await run(project, "npm", "install", source, "--engine-strict", "--prefer-offline", "--no-audit", "--no-fund");

    command = join(project, "node_modules/.bin/chainyard");
    world = await createWorld();
    const args = ["serve", "--load", join(project, "node_modules/chainyard/examples")];
    service = await startProcess(world, { command, args });
  });

  afterAll(async () => {
    await service?.stop();
    await world?.close();
    rmSync(scratch, { recursive: true });
  });

  test("it holds only what it needs", () => {
    const [own, all] = ["node_modules/chainyard", "node_modules"].map((folder) => filesIn(join(project, folder)));
    const needed =
      /^(dist\/.*\.(js|d\.ts)|dist\/cmaps\/.*|console\/static\/.*|examples\/.*|LICENSE|README\.md|(package|schema)\.json|openapi\.yaml)$/;
    expect(own.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
    const megabytes = (files) => files.reduce((sum, { size }) => sum + size, 0) / 1e6;
    console.log(`From ${name}: ${megabytes(own).toFixed(1)} MB, ${megabytes(all).toFixed(0)} MB with its dependencies`);
    expect(megabytes(all)).toBeLessThan(mostMegabytes);
  });

  test("its bundle starts no object as a copy of another, which is slow on Node 20", () => {
    const bundle = join(project, "node_modules/chainyard/dist/cli/bundled");
    const code = readdirSync(bundle).map((file) => readFileSync(join(bundle, file), "utf8"));
    expect(
      code
        .join("\n")
        .match(/(?<=return \{\s*\.\.\.)\w+/g)
        ?.filter((first) => first !== "null"),
    ).toEqual([]);
  });

  test("it runs an example, a model's chain and sandboxed code", async () => {
    ok(await service.run("log-triage", { logs: "ERROR: Permission denied" }));
    world.model.script("Hello, Ada");
    expect(ok(await service.run({ type: "llm", prompt: "Greet {{input}}" }, { input: "Ada" })).text).toBe("Hello, Ada");
    const double = { type: "code", inputs: { n: { type: "number" } }, source: "inputs.n * 2" };
    expect(ok(await service.run(double, { n: 21 })).outputs).toEqual({ output: 42 });
  });

  test.each([
    ["keywords", {}],
    ["vectors", { embedding_model: "scripted" }],
  ])("it reads PDF and DOCX, and searches by %s", async (base, settings) => {
    world.model.embed((text) => (/refund/i.test(text) ? [1, 0] : [0, 1]));
    ok(await service.send("PUT", `/v1/knowledge/${base}`, settings));
    const upload = async (id, bytes, type) =>
      ok(
        await service.send("PUT", `/v1/knowledge/${base}/documents/${id}`, bytes, {
          headers: { "content-type": type },
        }),
      );
    await upload("refunds", pdf([["Refunds take five days."]]), "application/pdf");
    const word = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
    await upload("holidays", docx(paragraph("Holidays are booked in March.")), word);

    const best = async (query) => ok(await service.send("POST", `/v1/knowledge/${base}/search`, { query })).data[0];
    expect((await best("refund")).content).toContain("five days");
    expect((await best("booking a holiday")).content).toContain("in March");
  });

  test.each(["/", "/docs"])("it serves %s, and every file that the page loads", async (page) => {
    const urls = new Set([new URL(page, service.url).href]);
    for (const url of urls) {
      const response = await fetch(url);
      expect(response.status, url).toBe(200);
      const loads = url.endsWith(page) ? /(?:src|href)="([\w/.-]+)"/g : /^import .*?"(\.[\w/.-]+)";$/gm;
      for (const [, path] of (await response.text()).matchAll(loads)) urls.add(new URL(path, url).href);
    }
    expect(urls.size).toBeGreaterThan(3);
  });

  test("it gives the library, with types that catch a mistake in a nested chain", async () => {
    const program = `
      import { run, type Spec } from "chainyard";
      const spec: Spec = { type: "pipeline", steps: [{ type: "llm", prompt: "Greet {{input}}" }] };
      // @ts-expect-error: an llm has no such field
      export const wrong: Spec = { type: "choice", choices: { a: { type: "pipeline", steps: [{ type: "llm", promt: "" }] } } };
      const { text } = await run(spec, { input: "Ada" }, { model: async ({ messages }) => String(messages.length) });
      console.log(text);`;
    writeFileSync(join(project, "program.mts"), program);
    const types = ["--typeRoots", join(checkout, "node_modules/@types"), "--types", "node"];
    const options = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2023", ...types];
    await run(project, join(checkout, "node_modules/.bin/tsc"), ...options, "program.mts");
    expect((await run(project, process.execPath, "program.mjs")).trim()).toBe("1");
  });

  test("it describes itself, and its other commands work", async () => {
    expect((await service.get("/openapi.json")).info.version).toBe((await run(project, command, "--version")).trim());
    expect(await run(project, command, "check", "node_modules/chainyard/examples")).toContain("0 errors");
  });
});

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((path) => {
    const stats = statSync(join(folder, path));
    return stats.isFile() ? [{ path, size: stats.size }] : [];
  });
}
