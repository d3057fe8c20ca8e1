import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { openStore } from "../../src/service/store/open-store.js";
import { freshSettings, log } from "./scratch-store.js";

async function refusal(settings) {
  const error = await openStore({ data: "", ...settings, limits: limitsSchema.parse({}) }, log).catch((error) => error);
  expect(error.code).toBe("storage_unavailable");
  expect(error.message).not.toMatch(/\n|secret/);
  return error.message;
}

test("a folder that cannot hold a database is named, with the reason", async () => {
  const { data } = await freshSettings();
  const file = join(data, "chainyard.db");
  await writeFile(file, "These are somebody's notes, and no database.");
  expect(await refusal({ data })).toBe(`The data folder ${data} cannot be used: file is not a database.`);
  expect(await refusal({ data: join(file, "data") })).toContain("not a directory");
});

test("a PostgreSQL that hangs up gives one line without the password", async () => {
  const server = createServer((socket) => socket.resume().end()).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const message = await refusal({ database_url: `postgres://me:secret@127.0.0.1:${server.address().port}/runs` });
  expect(message).toMatch(/^The PostgreSQL database in DATABASE_URL cannot be used: \w/);
});

test.each(["mysql://me:secret@db/runs", "secret", "postgres://me:1/secret@db/runs", "postgres://me:1#secret@db/runs"])(
  "the address %s is refused before any connection",
  async (database_url) => {
    expect(await refusal({ database_url })).toContain("must look like postgres://");
  },
);
