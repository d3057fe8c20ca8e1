import { ChainyardError, messageOf } from "../../base/errors.js";
import type { Database } from "./database.js";
import type { Migration } from "./migrations/migration.js";

/** One connection, which nobody else migrates beside. */
export interface MigrationSession {
  dialect: Database["dialect"];
  run(script: string): Promise<unknown>;
  all(sql: string): Promise<unknown[]>;
}

/** Applies the migrations that the database lacks, in order, each whole or not at all. */
export async function migrate(session: MigrationSession, migrations: Migration[]): Promise<void> {
  await session.run("create table if not exists migrations (version integer primary key, name text not null)");
  // The columns are those of the table just above.
  const applied = (await session.all("select version, name from migrations")) as Pick<Migration, "version" | "name">[];

  const unknown = applied.find((row) => !migrations.some(({ version }) => version === row.version));
  if (unknown) {
    throw new ChainyardError(
      "storage_unavailable",
      `it was written by a newer release of Chainyard (migration ${unknown.version}, "${unknown.name}"). ` +
        "Run that release, or restore a backup from before it",
    );
  }

  const missing = migrations.filter(({ version }) => !applied.some((row) => row.version === version));
  for (const migration of missing.sort((a, b) => a.version - b.version)) await apply(session, migration);
}

async function apply(session: MigrationSession, migration: Migration): Promise<void> {
  const { version, name } = migration;
  const script = migration[session.dialect];
  try {
    await session.run("begin");
    if (script.trim()) await session.run(script);
    await session.run(`insert into migrations values (${version}, '${name.replaceAll("'", "''")}')`);
    await session.run("commit");
  } catch (cause) {
    await session.run("rollback").catch(() => {});
    const message = `migration ${version}, "${name}", failed and changed nothing: ${messageOf(cause)}`;
    throw new ChainyardError("storage_unavailable", message, { cause });
  }
}
