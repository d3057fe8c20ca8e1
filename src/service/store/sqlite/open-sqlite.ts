import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { migrate } from "../migrate.js";
import type { Migration } from "../migrations/migration.js";
import type { Store } from "../store.js";
import { Connection, writerSettings } from "./connection.js";
import { lockFolder } from "./lock-folder.js";
import { soleReplica } from "./sole-replica.js";
import { SqliteDatabase } from "./sqlite-database.js";

const setUp = `${writerSettings}
  create table if not exists probe (id integer primary key, nonce integer, padding blob)`;

export async function openSqlite(folder: string, migrations: Migration[]): Promise<Store> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(folder);
  const database = await openDatabase(join(folder, "chainyard.db"), migrations).catch((error) => {
    unlock();
    throw error;
  });
  return {
    database,
    cluster: soleReplica(),
    async close() {
      await database.close();
      unlock();
    },
  };
}

async function openDatabase(file: string, migrations: Migration[]): Promise<SqliteDatabase> {
  // SQLite would make it readable by everyone. Its log takes the permissions of this file.
  if (!existsSync(file)) writeFileSync(file, "", { mode: 0o600 });
  const connection = new Connection(file);
  try {
    connection.script(setUp);
    await migrate(
      { dialect: "sqlite", run: async (script) => connection.script(script), all: async (sql) => connection.all(sql) },
      migrations,
    );
  } catch (error) {
    connection.close();
    throw error;
  }
  return new SqliteDatabase(file, connection);
}
