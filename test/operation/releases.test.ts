import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { apiHost, dialect, load, releases } from "./dumps.js";
import { createKindsWorld, finishEveryKind, scriptModels, suffix } from "./every-kind.js";
import { createKeepingWorld, expectToGoOn, serve } from "./one-of-everything.js";

/** Gives the world a recorded store, and gives the lines that were recorded beside it. */
async function restore(world, folder) {
  const read = (name) => readFileSync(join(releases, folder, name), "utf8").replaceAll(apiHost, world.api.host);
  await load(world, read(`${dialect}.sql`));
  return read(`${dialect}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

// If these fail, users' data is at stake: add a migration, or keep reading the old form. Never change the recording.
it.each(readdirSync(releases).filter((folder) => !folder.endsWith(suffix)))(
  "a store that release %s wrote opens, reads back and goes on",
  async (folder) => {
    const world = await createKeepingWorld();
    const [ids, ...shown] = await restore(world, folder);
    world.model.always("again");
    const service = await serve(world);
    // A later release may show more.
    for (const [path, body] of shown) expect(await service.get(path), path).toMatchObject(body);
    await expectToGoOn(service, ids);
  },
  60_000,
);

it("the runs that 0.1.0 stored are counted in the usage", async () => {
  const world = await createKeepingWorld();
  await restore(world, "0.1.0");
  world.model.always("again");
  const service = await serve(world);
  const counts = async () => {
    const { data: runs } = await service.get("/v1/runs");
    const [{ runs: counted = 0, input_tokens = 0 } = {}] = (await service.get("/v1/usage")).data;
    const tokens = runs.reduce((sum, { usage }) => sum + (usage.input_tokens ?? 0), 0);
    return { hasTokens: tokens > 0, runsLeft: runs.length - counted, tokensLeft: tokens - input_tokens };
  };
  await expect.poll(counts, { timeout: 30_000 }).toEqual({ hasTokens: true, runsLeft: 0, tokensLeft: 0 });
}, 60_000);

it.each([
  ["scripted", 0],
  ["another", 1],
])("a run of 0.1.0 that is replayed under the default model %s makes %i calls", async (model, calls) => {
  const world = await createKeepingWorld();
  const [{ succeeded }] = await restore(world, "0.1.0");
  world.env.CHAINYARD_MODEL = model;
  world.model.always("again");
  const { body } = await (await serve(world)).send("POST", `/v1/runs/${succeeded}/replay`, {});
  expect(body).toMatchObject({ status: "succeeded", usage: { model_calls: calls } });
});

it.each(readdirSync(releases).filter((folder) => folder.endsWith(suffix)))(
  "the waiting and cut runs of %s go on with no call made twice, and all of its runs replay offline",
  async (folder) => {
    const world = await createKindsWorld();
    const [ids, finished] = await restore(world, folder);
    scriptModels(world, "At last.");
    const service = await serve(world);
    expect(await finishEveryKind(service, ids)).toMatchObject(finished);

    for (const [name, id] of Object.entries(ids)) {
      const { body, text } = await service.send("POST", `/v1/runs/${id}/replay`, { offline: true });
      expect.soft(body.outputs, `${name}: ${text}`).toMatchObject(finished.outcomes[name].outputs);
      // Release 0.1.0 let a fallback send the same payment again, which a replay does not.
      const paidTwice = folder.startsWith("0.1.0-") && /^(fallback|retry) /.test(name);
      expect.soft(body.differences, name).toMatchObject(paidTwice ? [{ path: "/fallback/0" }] : []);
    }
    expect(world.model.calls).toHaveLength(finished.models.length);
    expect(world.api.requests).toHaveLength(finished.requests.length);
  },
  120_000,
);
