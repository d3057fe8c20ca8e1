// Records what this build stores, for releases.test.ts. Run it before a release, without TEST_DATABASE_URL and with it:
//   npm run build && npx vitest run --config test/operation/record-release.config.ts
import { mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { it } from "vitest";
import { apiHost, dialect, dump, releases } from "./dumps.js";
import { createKeepingWorld, fill, readBack, serve } from "./one-of-everything.js";

it("records a store with one of everything", async () => {
  const service = await serve(await createKeepingWorld());
  const ids = await fill(service);
  const shown = await readBack(service, ids);
  const folder = join(releases, createRequire(import.meta.url)("#package.json").version);
  await mkdir(folder, { recursive: true });
  // What a release stored is never recorded again.
  const save = (name, text) =>
    writeFile(join(folder, name), text.replaceAll(service.api.host, apiHost), { flag: "wx" });
  await save(`${dialect}.sql`, await dump(service));
  const lines = [ids, ...Object.entries(shown)].map((line) => `${JSON.stringify(line)}\n`);
  await save(`${dialect}.jsonl`, lines.join(""));
});
