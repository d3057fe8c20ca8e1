import { resolve } from "node:path";
import { ChainyardError } from "../../src/errors.js";
import { backUp } from "../../src/store/sqlite/backup.js";
import { exitCodes } from "../perform.js";
import { readSettings } from "../read-settings.js";

/** Copies the SQLite database of the service that these settings describe, whether or not it is running. */
export function backup(file: string): number {
  const { data, database_url } = readSettings(process.env, process.cwd());
  if (database_url !== undefined) {
    throw new ChainyardError(
      "invalid_request",
      'DATABASE_URL is set, so the data is in PostgreSQL. Back it up with: pg_dump --format=custom --file=FILE "$DATABASE_URL"',
    );
  }
  const bytes = backUp(data, resolve(file));
  console.log(`Wrote ${file} (${bytes.toLocaleString("en")} bytes).`);
  return exitCodes.done;
}
