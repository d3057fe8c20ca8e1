import type { Parameter, Statement } from "./database.js";

const rowsInAStatement = 50;

/** Inserts many rows with few round trips. There are only two sizes of statement, since each size is prepared and kept. */
export function insertRows(tableAndColumns: string, rows: Parameter[][]): Statement[] {
  const statements: Statement[] = [];
  for (let first = 0; first < rows.length; ) {
    const some = rows.slice(first, first + (rows.length - first < rowsInAStatement ? 1 : rowsInAStatement));
    const values = some.map((row) => `(${row.map(() => "?").join(", ")})`).join(", ");
    statements.push({ sql: `insert into ${tableAndColumns} values ${values}`, parameters: some.flat() });
    first += some.length;
  }
  return statements;
}
