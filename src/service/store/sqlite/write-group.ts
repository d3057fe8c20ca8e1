import type { Statement } from "../database.js";
import type { Connection } from "./connection.js";
import { isBusy } from "./failures.js";

/** How one commit ended: written, stopped by its condition, or failed. */
export type Outcome = { unmet: string | undefined } | { error: unknown };

/** Writes several commits with one sync, each whole or not at all, and gives their outcomes in order. */
export function writeGroup(connection: Connection, commits: Statement[][]): Outcome[] {
  try {
    connection.script("begin immediate");
    const outcomes = commits.map((statements) => writeCommit(connection, statements, commits.length === 1));
    if (connection.inTransaction) connection.script("commit");
    return outcomes;
  } catch (error) {
    abandon(connection);
    if (commits.length === 1 || isBusy(error)) return commits.map(() => ({ error }));
    // One commit may have sunk them all, say by being too large for what is left of the disk.
    return commits.flatMap((statements) => writeGroup(connection, [statements]));
  }
}

function abandon(connection: Connection): void {
  try {
    connection.script("rollback");
  } catch {
    // After some failures, such as a full disk, SQLite has rolled back by itself.
  }
}

function writeCommit(connection: Connection, statements: Statement[], alone: boolean): Outcome {
  // A single statement undoes itself, and a commit that is alone has the transaction to undo it.
  const needsSavepoint = !alone && statements.length > 1;
  if (needsSavepoint) connection.script("savepoint one");
  const outcome = runStatements(connection, statements);
  const failed = "error" in outcome;
  if (failed && (alone || !connection.inTransaction)) throw outcome.error;

  const undo = failed || outcome.unmet !== undefined;
  if (needsSavepoint) connection.script(undo ? "rollback to one; release one" : "release one");
  else if (alone && undo) connection.script("rollback");
  return outcome;
}

function runStatements(connection: Connection, statements: Statement[]): Outcome {
  try {
    for (const { sql, parameters, orElse } of statements) {
      if (connection.run(sql, parameters) === 0 && orElse !== undefined) return { unmet: orElse };
    }
    return { unmet: undefined };
  } catch (error) {
    return { error };
  }
}
