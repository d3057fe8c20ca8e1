import type { Statement } from "../database.js";
import type { Connection } from "./connection.js";
import { isBusy } from "./failures.js";

/** How one commit ended: written, stopped by its condition, or failed. */
export type Outcome = { unmet: string | undefined } | { error: unknown };

/** Writes several commits with one sync, each whole or not at all, and gives their outcomes in order. */
export function writeGroup(connection: Connection, commits: Statement[][]): Outcome[] {
  try {
    const outcomes = writeWithoutSavepoints(connection, commits) ?? writeWithSavepoints(connection, commits);
    connection.script("commit");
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

/** A savepoint copies each page that is changed after it, and few commits stop half-way. If one does, this writes nothing. */
function writeWithoutSavepoints(connection: Connection, commits: Statement[][]): Outcome[] | undefined {
  connection.script("begin immediate");
  const outcomes: Outcome[] = [];
  for (const statements of commits) {
    const { outcome, isPartial } = runStatements(connection, statements);
    if (isPartial) {
      connection.script("rollback");
      return undefined;
    }
    outcomes.push(outcome);
  }
  return outcomes;
}

function writeWithSavepoints(connection: Connection, commits: Statement[][]): Outcome[] {
  connection.script("begin immediate");
  return commits.map((statements) => {
    connection.script("savepoint one");
    const { outcome, isPartial } = runStatements(connection, statements);
    connection.script(isPartial ? "rollback to one; release one" : "release one");
    return outcome;
  });
}

/** A statement that fails undoes itself, but not those before it. It throws where SQLite has given up the transaction. */
function runStatements(connection: Connection, statements: Statement[]): { outcome: Outcome; isPartial: boolean } {
  let written = 0;
  try {
    for (const { sql, parameters, orElse } of statements) {
      if (connection.run(sql, parameters) === 0 && orElse !== undefined)
        return { outcome: { unmet: orElse }, isPartial: written > 0 };
      written += 1;
    }
    return { outcome: { unmet: undefined }, isPartial: false };
  } catch (error) {
    if (!connection.inTransaction) throw error;
    return { outcome: { error }, isPartial: written > 0 };
  }
}
