// Records what this build stores, for releases.test.ts. Run it before a release, without TEST_DATABASE_URL and with it:
//   npm run build && npx vitest run --config test/operation/record-release.config.ts
// For the runs of every kind, RECORDED_COMMAND may name an installed `chainyard` of this version to record instead.
import { mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startProcess } from "../support/process.js";
import { apiHost, dialect, dump, releases } from "./dumps.js";
import { createKindsWorld, finishEveryKind, scriptModels, startEveryKind, suffix } from "./every-kind.js";
import { createKeepingWorld, fill, readBack, serve } from "./one-of-everything.js";

const { version } = createRequire(import.meta.url)("#package.json");

async function record(name, { api }, sql, lines) {
  const folder = join(releases, name);
  await mkdir(folder, { recursive: true });
  // What a release stored is never recorded again.
  const save = (file, text) => writeFile(join(folder, file), text.replaceAll(api.host, apiHost), { flag: "wx" });
  await save(`${dialect}.sql`, sql);
  await save(`${dialect}.jsonl`, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}

it("records a store with one of everything", async () => {
  const service = await serve(await createKeepingWorld());
  const ids = await fill(service);
  const shown = await readBack(service, ids);
  await record(version, service, await dump(service), [ids, ...Object.entries(shown)]);
});

it("records runs of every kind, and how this build finishes them after a kill", async () => {
  const world = await createKindsWorld();
  const start = async () => {
    const running = await startProcess(world, { command: process.env.RECORDED_COMMAND });
    onTestFinished(() => running.stop());
    return { ...world, ...running };
  };
  const first = await start();
  const ids = await startEveryKind(first);
  await first.stop();
  const sql = await dump(world);
  world.model.reset();
  world.api.requests.length = 0;
  scriptModels(world, "At last.");
  const finished = await finishEveryKind(await start(), ids);
  for (const [name, { status }] of Object.entries(finished.outcomes)) expect(status, name).toBe("succeeded");
  await record(version + suffix, world, sql, [ids, finished]);
});
