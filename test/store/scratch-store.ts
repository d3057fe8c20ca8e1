import pino from "pino";
import { onTestFinished } from "vitest";
import { limitsSchema } from "../../schemas/limits.js";
import { migration as replicas } from "../../src/service/store/migrations/003-replicas.js";
import { createTestStoreSettings } from "../support/database.js";

export const log = pino({ level: "silent" });

const tables = `
  create table runs (id text primary key, namespace text not null, status text not null, hold text);
  create table notes (id text primary key, body text, amount bigint, ratio double precision, bytes BYTES);
  create table tags (note text not null references notes (id) deferrable initially deferred)`;

export const scratchMigrations = [
  { version: 1, name: "scratch", sqlite: tables.replace("BYTES", "blob"), postgres: tables.replace("BYTES", "bytea") },
  replicas,
];

/** An empty place for a store, which is removed after the test. */
export async function freshSettings() {
  const settings = await createTestStoreSettings();
  onTestFinished(() => settings.drop());
  return settings;
}

/** Opens a store with a few small tables in place of the service's, and closes it after the test. */
export async function openScratch(settings, { migrations = scratchMigrations, ...limits } = {}) {
  const open = settings.database_url
    ? (await import("../../src/service/store/postgres/open-postgres.js")).openPostgres
    : (await import("../../src/service/store/sqlite/open-sqlite.js")).openSqlite;
  const store = await open(settings.database_url ?? settings.data, migrations, limitsSchema.parse(limits), log);
  onTestFinished(() => store.close());
  return store;
}

export function addNote(id, body = "") {
  return { sql: "insert into notes (id, body) values (?, ?)", parameters: [id, body] };
}

export async function noteIds(database) {
  return (await database.all("select id from notes order by id")).map(({ id }) => id);
}

export const patiently = { timeout: 15_000, interval: 20 };
