import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { ChainyardError, messageOf } from "../../../base/errors.js";
import { Connection } from "./connection.js";

/**
 * Copies the folder's database, as it stood at one instant, to a new file, and gives the copy's size in bytes. A service
 * may be writing meanwhile. The file has its name only once it is whole, checked and on disk.
 */
export function backUp(folder: string, file: string): number {
  const source = existingDatabase(folder);
  if (existsSync(file))
    throw new ChainyardError("conflict", `${file} exists already, and a backup replaces nothing. Name a new file.`);
  const partial = `${file}.${process.pid}.partial`;
  try {
    writeCopy(source, partial);
    renameSync(partial, file);
  } catch (cause) {
    throw new ChainyardError("storage_unavailable", `No backup was written to ${file}: ${messageOf(cause)}`, { cause });
  }
  return statSync(file).size;
}

/** The path of the folder's database, for a command that must not take a wrong folder for an empty store. */
export function existingDatabase(folder: string): string {
  const path = join(folder, "chainyard.db");
  if (existsSync(path)) return path;
  throw new ChainyardError(
    "not_found",
    `There is no database in ${folder}. Set CHAINYARD_DATA to the service's folder.`,
  );
}

function writeCopy(source: string, file: string): void {
  // SQLite would make it readable by everyone.
  const descriptor = openSync(file, "wx", 0o600);
  try {
    withConnection(source, (database) => database.run("vacuum into ?", [file]));
    const verdict = withConnection(file, (copy) => copy.all<{ quick_check: string }>("pragma quick_check(1)"))[0]
      ?.quick_check;
    if (verdict !== "ok") throw new ChainyardError("storage_unavailable", `the copy is damaged (${verdict})`);
    fsyncSync(descriptor);
  } catch (error) {
    rmSync(file, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

function withConnection<Value>(file: string, use: (connection: Connection) => Value): Value {
  const connection = new Connection(file);
  try {
    connection.script("pragma busy_timeout = 10000");
    return use(connection);
  } finally {
    connection.close();
  }
}
