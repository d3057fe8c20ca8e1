import { copyFile, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ok } from "../support/client.js";
import { createKeepingWorld, expectToGoOn, fill, readBack, serve } from "./one-of-everything.js";
import { chainyard, postgres } from "./programs.js";

/** Backs a service up and restores it into a new world, as docs/operations.md says to for its store. */
async function copyOf(service) {
  const restored = await createKeepingWorld();
  const file = join(service.folder, "backup");
  if (service.env.DATABASE_URL) {
    await postgres("pg_dump", "--format=custom", `--file=${file}`, service.env.DATABASE_URL);
    await postgres("pg_restore", "--no-owner", "--single-transaction", `--dbname=${restored.env.DATABASE_URL}`, file);
  } else {
    const { stdout } = await chainyard(service, "backup", file, "--json");
    const { mode, size } = await stat(file);
    expect(JSON.parse(stdout)).toEqual({ file, bytes: size });
    expect(mode & 0o777).toBe(0o600);
    await copyFile(file, join(restored.folder, "chainyard.db"));
  }
  // The stored webhook is for the first world's API.
  service.api.reset();
  restored.model.always("again");
  return { ...restored, api: service.api, env: { ...restored.env, CHAINYARD_ALLOW_HOSTS: service.api.host } };
}

describe("a backup of a running service", () => {
  it("opens whole, with every run that had been answered, and its unfinished runs go on", async () => {
    const first = await serve(await createKeepingWorld());
    const ids = await fill(first);
    const shown = await readBack(first, ids);
    const greet = async () => ok(await first.run("greet", { name: "Di" })).id;
    const answered = await greet();
    let isCopying = true;
    const copying = copyOf(first).finally(() => {
      isCopying = false;
    });
    while (isCopying) await greet();
    const world = await copying;
    await first.stop();
    await copyFile(join(first.folder, "chainyard.yaml"), join(world.folder, "chainyard.yaml"));

    const second = await serve(world);
    expect(await readBack(second, ids)).toEqual(shown);
    expect(await second.get(`/v1/runs/${answered}`)).toMatchObject({ text: "Goodbye Di" });
    await expectToGoOn(second, ids);
  }, 60_000);

  it("makes no call for the runs that are abandoned first, and leaves approvals waiting", async () => {
    const first = await serve(await createKeepingWorld());
    const { running, waiting } = await fill(first);
    const world = await copyOf(first);
    await first.stop();
    expect((await chainyard(world, "abandon-runs")).stdout).toBe(`${running}\n`);

    const second = await serve(world);
    expect(await second.settled(running)).toMatchObject({
      status: "failed",
      error: { code: "interrupted" },
      had_effects: true,
    });
    expect(await second.settled(waiting)).toMatchObject({ status: "waiting" });
    expect(world.model.calls).toEqual([]);
  }, 60_000);
});

it("chainyard backup says why it cannot, and leaves every file as it was", async () => {
  const world = await createKeepingWorld();
  const refusal = (file, DATABASE_URL = "") =>
    chainyard({ ...world, env: { ...world.env, DATABASE_URL } }, "backup", file).then(
      () => "",
      ({ stderr }) => stderr,
    );
  expect(await refusal("copy.db")).toContain("There is no database in");
  expect(await refusal("nowhere/copy.db")).toContain("There is no folder nowhere.");
  expect(await refusal("copy.db", "postgres://127.0.0.1/unused")).toContain("pg_dump");
  await writeFile(join(world.folder, "chainyard.db"), "not a database, but long enough to be taken for one".repeat(99));
  await writeFile(join(world.folder, "taken"), "mine");
  expect(await refusal("taken")).toContain("exists already");
  expect(await refusal("copy.db")).toMatch(/No backup was written.*not a database/);
  expect(await readFile(join(world.folder, "taken"), "utf8")).toBe("mine");
  expect((await readdir(world.folder)).sort()).toEqual(["chainyard.db", "chainyard.yaml", "taken"]);
});

it("chainyard abandon-runs does not take a wrong folder for an empty store", async () => {
  const { folder } = await createKeepingWorld();
  await expect(chainyard({ folder, env: {} }, "abandon-runs")).rejects.toThrow("There is no database in");
});
