import { onTestFinished, vi } from "vitest";
import { SqliteDatabase } from "../../src/service/store/sqlite/sqlite-database.js";

/** Passes every commit of this test's services through `around(statements, commit)`, until the function that it gives is called. */
export async function interceptCommits(around) {
  const { prototype } = process.env.TEST_DATABASE_URL
    ? (await import("../../src/service/store/postgres/postgres-database.js")).PostgresDatabase
    : SqliteDatabase;
  const { commit } = prototype;
  const spy = vi.spyOn(prototype, "commit").mockImplementation(async function (statements) {
    return around(statements, () => commit.call(this, statements));
  });
  const restore = () => spy.mockRestore();
  onTestFinished(restore);
  return restore;
}

export const writesTo = (table, statements) => statements.some(({ sql }) => sql.includes(`into ${table} `));
