import { storageUnavailable } from "../storage-unavailable.js";

const busy = 5;

/** SQLite's primary result codes that are the storage's fault, not the statement's. */
const reasons = new Map([
  [busy, "another program holds the database's write lock"],
  [7, "the database ran out of memory"],
  [8, "the database is read-only"],
  [10, "the disk is full or failing"],
  [11, "the database file is damaged"],
  [13, "the disk is full"],
  [14, "a database file cannot be opened"],
  [26, "the database file is damaged"],
]);

function primaryCode(error: unknown): number {
  return error instanceof Error && "rawCode" in error ? Number(error.rawCode) & 0xff : 0;
}

export function isBusy(error: unknown): boolean {
  return primaryCode(error) === busy;
}

/** A failure of the storage becomes `storage_unavailable`; any other is a bug in a query, and stays as it is. */
export function translateFailure(error: unknown): unknown {
  const reason = reasons.get(primaryCode(error));
  return reason ? storageUnavailable(reason, error) : error;
}
