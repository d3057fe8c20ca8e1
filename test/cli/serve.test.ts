import { expect, onTestFinished, test } from "vitest";
import { gives, problem } from "../support/client.js";
import { startProcess } from "../support/process.js";
import { createWorld } from "../support/service.js";
import { chainyard, folderWith, ref, writeFiles } from "./command-line.js";

test("--load stores a folder in dependency order, warns of bad specs, and never touches what is stored", async () => {
  const world = await createWorld(() => ({ env: { LOG_LEVEL: "warn" } }));
  const folder = folderWith({
    "app.json": ref("part"),
    "part.json": gives({ output: "example" }),
    "needs-settings.yaml": "type: command\ncommand: python",
    "nested/deep.json": gives({ output: 1 }),
  });
  let service = await startProcess(world, { args: ["serve", "--load", folder] });
  onTestFinished(() => service.stop().then(world.close));
  expect((await service.get("/v1/chains/app")).spec).toEqual(ref("part@1"));
  problem(await service.send("GET", "/v1/chains/deep"), "not_found");
  await service.define(gives({ output: "mine" }), "part");
  await service.stop("SIGTERM");
  expect(service.logged).toEqual([expect.stringMatching(/Left out needs-settings: .*needs-settings.yaml:2:1/)]);

  writeFiles(folder, { "later.json": ref("part") });
  service = await startProcess(world, { args: ["serve", `--load=${folder}`] });
  const versions = (await service.get("/v1/chains")).data.map(({ name, version }) => `${name}@${version}`);
  expect(versions.sort()).toEqual(["app@1", "later@1", "part@2"]);
  expect((await service.run("later")).body.text).toBe("mine");
}, 90_000);

test("a key that kept its quotes, as from Docker's env file, is warned of and not shown", async () => {
  const world = await createWorld(() => ({ env: { LOG_LEVEL: "warn", OPENAI_API_KEY: '"sk-1"' } }));
  const service = await startProcess(world);
  await service.stop("SIGTERM").then(world.close);
  expect(service.logged).toEqual([expect.stringMatching(/The quotes around OPENAI_API_KEY are .* --env-file/)]);
  expect(service.logged[0]).not.toContain("sk-1");
}, 60_000);

test("a folder that is not there stops the start with one line", async () => {
  expect(await chainyard(["serve", "--load", "nowhere"], { cwd: folderWith(), env: { PORT: "0" } })).toMatchObject({
    code: 1,
    stderr: "nowhere cannot be read: no such file or directory.\n",
  });
});

test("--version and --help need no settings", async () => {
  const options = { cwd: folderWith({ "chainyard.yaml": "{ broken" }) };
  const [version, help] = await Promise.all([chainyard(["--version"], options), chainyard(["--help"], options)]);
  expect(version).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/) });
  expect(help).toMatchObject({ code: 0, stdout: expect.stringMatching(/serve.*check.*run.*apply.*ingest.*import/s) });
});
