import { join } from "node:path";
import { ChainyardError } from "../../../base/errors.js";
import { Connection } from "./connection.js";
import { isBusy } from "./failures.js";

/**
 * Claims the folder, and gives the function that frees it. The lock is SQLite's own, on an empty file: the system
 * drops it however the process ends, and the database itself stays open to backups and other readers.
 */
export function lockFolder(folder: string): () => void {
  const lock = new Connection(join(folder, "chainyard.lock"));
  try {
    lock.script("pragma busy_timeout = 250; pragma journal_mode = off; begin exclusive");
  } catch (error) {
    lock.close();
    if (!isBusy(error)) throw error;
    throw new ChainyardError(
      "storage_unavailable",
      "another Chainyard process is using it. Stop that one, set CHAINYARD_DATA to another folder, " +
        "or set DATABASE_URL to run several replicas",
    );
  }
  return () => lock.close();
}
