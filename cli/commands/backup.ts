import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ChainyardError } from "../../src/base/errors.js";
import { readSettings } from "../../src/service/settings/read-settings.js";
import { backUp } from "../../src/service/store/sqlite/backup.js";
import { exitCodes, type OutputOptions } from "../perform.js";
import { printJson, say } from "../terminal/print.js";

/** Copies the SQLite database of the service that these settings describe, whether or not it is running. */
export function backup(file: string, { json }: OutputOptions): number {
  const { data, database_url } = readSettings(process.env, process.cwd());
  if (database_url !== undefined) {
    throw new ChainyardError(
      "invalid_request",
      'DATABASE_URL is set, so the data is in PostgreSQL. Back it up with: pg_dump --format=custom --file=FILE "$DATABASE_URL"',
    );
  }
  if (!existsSync(dirname(file)))
    throw new ChainyardError("invalid_request", `There is no folder ${dirname(file)}. Create it first.`);
  const bytes = backUp(data, resolve(file));
  if (json) printJson({ file, bytes });
  else say(`Wrote ${file} (${bytes.toLocaleString("en")} bytes).`);
  return exitCodes.done;
}
