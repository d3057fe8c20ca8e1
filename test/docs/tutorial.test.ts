import { execFile } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { load } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { ok } from "../support/client.js";
import { examplesFolder } from "../support/examples.js";
import { startProcess } from "../support/process.js";
import { createWorld, useService } from "../support/service.js";

const service = useService();
const main = createRequire(import.meta.url).resolve("#built/cli/main.js");

function blocksOf(page, language) {
  const text = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
  return Array.from(
    text.matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "gm")),
    ([, source]) => source,
  );
}

test("the tutorial's commands lead to a desk that has refunded an order, and is rolled out", async () => {
  const world = await createWorld();
  onTestFinished(world.close);
  // A router that is right only now and then leaves the optimiser something to gain.
  world.model.always(({ body }) => (body.response_format ? { choice: "faulty" } : "A colleague will answer today."));
  symlinkSync(fileURLToPath(examplesFolder), join(world.folder, "examples"));
  const server = await startProcess(world, { args: ["serve", "--load", "examples"] });
  onTestFinished(() => server.stop());

  const standIns = `npx() { node ${JSON.stringify(main)} "\${@:2}"; }\ncurl() { command curl -sS --fail-with-body "$@"; }`;
  const commands = blocksOf("tutorial", "sh").join("\n").replaceAll("localhost:8081", `127.0.0.1:${server.port}`);
  const { stdout } = await promisify(execFile)(
    "bash",
    ["--norc", "-euo", "pipefail", "-c", `${standIns}\n${commands}`],
    {
      cwd: world.folder,
      env: world.env,
    },
  );

  expect(stdout).toContain('"text":"Order A17 has been refunded."');
  expect((await server.get("/v1/conversations/first")).state).toEqual({ order: "A17" });
  expect(await server.get("/v1/chains/desk@prod")).toMatchObject({
    version: 2,
    spec: { picker: { chain: "ticket-router@2" } },
  });
}, 240_000);

test("the recipe for paging gathers every page", async () => {
  service.api.answer(({ query: { page } }, response) => {
    response.writeHead(200, { "content-type": "application/json", ...(page < 3 && { link: '</orders>; rel="next"' }) });
    response.end(JSON.stringify([`${page}a`, `${page}b`]));
  });
  const spec = load(blocksOf("recipes", "yaml")[0].replace("https://api.example.com", service.api.url));
  expect(ok(await service.run(spec, {})).outputs).toMatchObject({
    items: ["1a", "1b", "2a", "2b", "3a", "3b"],
    converged: true,
  });
});

test("the library's example of a unit test passes", async () => {
  const args = ["--input-type=module", "--eval", blocksOf("library", "js")[0]];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: new URL("../..", import.meta.url) });
  expect(stdout).toMatch(/pass 1\b/);
});
