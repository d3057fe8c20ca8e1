import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, ok, until } from "../support/client.js";
import { createWorld, startInProcess } from "../support/service.js";

/** A store on which services can be started with one settings file or another. */
async function openWorld() {
  const world = await createWorld(() => ({ env: { LOG_LEVEL: "warn" } }));
  onTestFinished(world.close);
  world.model.always("ok");
  async function start(file, env = {}) {
    await writeFile(join(world.folder, "chainyard.yaml"), JSON.stringify({ ...file, limits: { takeover_ms: 1000 } }));
    const running = await startInProcess({ ...world, env: { ...world.env, ...env } });
    onTestFinished(running.stop);
    return { ...running, ...clientOf(() => running.url) };
  }
  return { ...world, start };
}

const cases = {
  credential: ({ api }) => [
    { type: "http", method: "POST", url: "/order", credential: "wanted" },
    { credentials: { wanted: { origin: api.url } } },
  ],
  model: () => [{ type: "llm", model: "wanted", prompt: "x" }, { models: { scripted: {}, wanted: {} } }],
  command: () => [{ type: "command", command: "wanted", stdin: "" }, { commands: { wanted: { argv: ["true"] } } }],
};

test.each(Object.keys(cases))(
  "a run whose %s is missing is held, says why, and goes on once it is back",
  async (what) => {
    const world = await openWorld();
    const [spec, right] = cases[what](world);
    const first = await world.start(right);
    const name = await first.define(spec);
    await first.services.drain();
    const [inline, stored, unwanted] = [await first.submit(spec), await first.submit(name), await first.submit(name)];
    await first.stop();

    const slip = await world.start({ models: { scripted: {} } });
    for (const id of [inline, stored, unwanted]) {
      await until(async () => (await slip.get(`/v1/runs/${id}`)).warnings);
      const warnings = [{ code: "held", message: expect.stringContaining('"wanted"') }];
      expect(await slip.get(`/v1/runs/${id}`)).toMatchObject({ status: "queued", warnings });
      expect(slip.logged.filter((line) => line.includes(id) && line.includes("wanted"))).toHaveLength(1);
    }
    expect((await slip.settled(await slip.submit({ type: "llm", prompt: "x" }))).status).toBe("succeeded");
    expect(ok(await slip.send("POST", `/v1/runs/${unwanted}/cancel`)).status).toBe("cancelled");
    // With PostgreSQL it stays, as a replica that has the wrong settings.
    if (!world.env.DATABASE_URL) await slip.stop();

    const mended = await world.start(right);
    for (const id of [inline, stored]) {
      const { status, warnings } = await mended.settled(id);
      expect([status, warnings]).toEqual(["succeeded", undefined]);
    }
  },
);

test("so is one that calls a model, on a service that has lost its provider", async () => {
  const world = await openWorld();
  const slip = await world.start({}, { OPENAI_BASE_URL: "", OPENAI_API_KEY: "", NODE_ENV: "production" });
  const id = await slip.submit({ type: "llm", prompt: "x" });
  const [warning] = await until(async () => (await slip.get(`/v1/runs/${id}`)).warnings);
  expect(warning.message).toContain("No model is configured");
  await slip.stop();
  expect((await (await world.start({})).settled(id)).text).toBe("ok");
});
