import { expect, test } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { migrations } from "../../src/service/store/migrations/all.js";
import { openStore } from "../../src/service/store/open-store.js";
import { freshSettings, log, noteIds, openScratch, scratchMigrations } from "./scratch-store.js";

const limits = limitsSchema.parse({});
const script = (version, sql) => ({ version, name: `it's ${version}`, sqlite: sql, postgres: sql });
const withMore = (...more) => ({ migrations: [...more, ...scratchMigrations] });

test("a new store gets all of the service's migrations, and opens again", async () => {
  const settings = { ...(await freshSettings()), limits };
  await (await openStore(settings, log)).close();
  const store = await openStore(settings, log);
  const applied = await store.database.all("select version from migrations order by version");
  await store.close();
  expect(applied).toEqual(migrations.map(({ version }) => ({ version })));
});

test("whatever is missing is applied, once and in order", async () => {
  const settings = await freshSettings();
  await (await openScratch(settings)).close();
  const more = withMore(script(4, "update notes set id = id || '4'"), script(2, "insert into notes (id) values ('2')"));
  await (await openScratch(settings, more)).close();
  expect(await noteIds((await openScratch(settings, more)).database)).toEqual(["24"]);
});

test("a migration that fails changes nothing", async () => {
  const settings = await freshSettings();
  const broken = script(4, "insert into notes (id) values ('half'); insert into nowhere values (1)");
  await expect(openScratch(settings, withMore(broken))).rejects.toThrow(/migration 4.*nowhere/);
  expect(await noteIds((await openScratch(settings)).database)).toEqual([]);
});

test("a database from a newer release is refused", async () => {
  const settings = await freshSettings();
  await (await openScratch(settings, { migrations: [...migrations, script(999, "")] })).close();
  await expect(openStore({ ...settings, limits }, log)).rejects.toThrow(/newer release.*migration 999/);
});
