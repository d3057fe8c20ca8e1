import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { apiHost, dialect, load, releases } from "./dumps.js";
import { createKeepingWorld, expectToGoOn, serve } from "./one-of-everything.js";

// If this fails, users' data is at stake: add a migration, or keep reading the old form. Never change the recording.
it.each(readdirSync(releases))(
  "a store that release %s wrote opens, reads back and goes on",
  async (release) => {
    const world = await createKeepingWorld();
    const read = (name) => readFileSync(join(releases, release, name), "utf8").replaceAll(apiHost, world.api.host);
    await load(world, read(`${dialect}.sql`));
    world.model.always("again");

    const service = await serve(world);
    const [ids, ...shown] = read(`${dialect}.jsonl`)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    // A later release may show more.
    for (const [path, body] of shown) expect(await service.get(path), path).toMatchObject(body);
    await expectToGoOn(service, ids);
  },
  60_000,
);
