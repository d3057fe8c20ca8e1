import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { apiHost, dialect, load, releases } from "../operation/dumps.js";
import { createKeepingWorld, serve } from "../operation/one-of-everything.js";
import { ok, until } from "../support/client.js";
import { fruitBase } from "./policies.js";

it("a base that release 0.1.0 indexed answers as it did, and gains the new terms by a rebuild", async () => {
  const world = await createKeepingWorld();
  await load(
    world,
    readFileSync(join(releases, "0.1.0", `${dialect}.sql`), "utf8").replaceAll(apiHost, world.api.host),
  );
  world.model.always("again");
  const service = await serve(world);
  const { path, put, search } = await fruitBase(service, {}, {}, "rules");
  const scores = async (query, more = {}) =>
    (await search(query, more)).map(({ document, score }) => [document, score]);

  // These are the release's own answers.
  expect(await scores("five days")).toEqual([
    ["refunds", 0.908],
    ["parcels", 0.6768],
  ]);
  expect(await scores("noon, days and zebras")).toEqual([
    ["parcels", 0.7919],
    ["refunds", 0.7909],
  ]);
  ok(await put("latch", "Lamp KTR-6042"));
  expect(await scores("KTR6042")).toEqual([
    ["parcels", 0.6768],
    ["latch", 0.6768],
    ["refunds", 0.6309],
  ]);

  const documents = await service.get(`${path}/documents`);
  expect(await service.send("POST", `${path}/rebuild`)).toMatchObject({ status: 202, body: { index_version: 1 } });
  await until(async () => (await service.get(path)).index_version === 2);
  expect((await scores("KTR6042"))[0]).toEqual(["latch", expect.toSatisfy((score) => score > 0.6)]);
  expect((await scores("包裹"))[0][0]).toBe("parcels");
  expect(await scores("refund", { filter: { team: "care" } })).toEqual([["refunds", 0.9997]]);
  expect(await service.get(`${path}/documents`)).toEqual(documents);
}, 60_000);
