import Libsql from "libsql";
import type { Parameter } from "../database.js";
import { checkParameterCount, numberPlaceholders } from "../placeholders.js";
import { fromStoredText, toStoredText } from "../stored-text.js";

const mostPrepared = 500;

// Waiting for a lock blocks the event loop, so the wait is short. Only another program's write could cause one.
export const writerSettings = `
  pragma busy_timeout = 50;
  pragma journal_mode = wal;
  pragma synchronous = full;
  pragma foreign_keys = on;
  pragma secure_delete = on;
  pragma temp_store = memory;
  pragma journal_size_limit = ${16 * 1024 * 1024};`;

interface Prepared {
  statement: Libsql.Statement<unknown[]>;
  parameterCount: number;
  columns: string[];
}

/** A libsql connection with its statements cached and its quirks evened out. */
export class Connection {
  readonly #native: Libsql.Database;
  readonly #prepared = new Map<string, Prepared>();

  constructor(file: string) {
    this.#native = new Libsql(file);
  }

  get inTransaction(): boolean {
    return this.#native.inTransaction;
  }

  script(sql: string): void {
    this.#native.exec(sql);
  }

  /** Gives the number of rows that the statement changed. */
  run(sql: string, parameters: Parameter[]): number {
    const prepared = this.#prepare(sql);
    // libsql's `run` stops at the first row, and the statement that it leaves open would block the commit.
    if (prepared.columns.length > 0) return this.all(sql, parameters).length;
    return prepared.statement.run(bind(prepared, parameters)).changes;
  }

  all<Row>(sql: string, parameters: Parameter[] = []): Row[] {
    const prepared = this.#prepare(sql);
    return prepared.statement.all(bind(prepared, parameters)).map((values) => toRow(prepared, values));
  }

  get<Row>(sql: string, parameters: Parameter[] = []): Row | undefined {
    const prepared = this.#prepare(sql);
    const values = prepared.statement.get(bind(prepared, parameters));
    return values === undefined ? undefined : toRow(prepared, values);
  }

  /** libsql lets go of the file only once its statements have been garbage-collected. */
  close(): void {
    this.#prepared.clear();
    this.#native.close();
  }

  #prepare(sql: string): Prepared {
    let prepared = this.#prepared.get(sql);
    if (prepared) return prepared;
    const statement = this.#native.prepare<unknown[]>(sql);
    const columns = statement.columns().map(({ name }) => name);
    // Rows as arrays are cheaper, and come without the `_metadata` that libsql adds to an object.
    if (columns.length > 0) statement.raw(true);
    prepared = { statement, columns, parameterCount: numberPlaceholders(sql).count };
    if (this.#prepared.size >= mostPrepared) this.#prepared.clear();
    this.#prepared.set(sql, prepared);
    return prepared;
  }
}

function bind({ parameterCount }: Prepared, parameters: Parameter[]): unknown[] {
  checkParameterCount(parameterCount, parameters);
  return parameters.map(toNative);
}

function toNative(value: Parameter): unknown {
  if (typeof value === "string") return toStoredText(value);
  // libsql binds every number as a float.
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (value === null || value === undefined || value instanceof Uint8Array) return value;
  // libsql aborts the whole process on a boolean.
  throw new TypeError(`A parameter must be a string, a number, bytes or null, not of type ${typeof value}.`);
}

function toRow<Row>({ columns }: Prepared, values: unknown): Row {
  const row: Record<string, unknown> = {};
  let index = 0;
  // In raw mode a row is the array of its columns' values.
  for (const column of columns) row[column] = fromNative((values as unknown[])[index++]);
  // Whoever wrote the query knows its columns.
  return row as Row;
}

function fromNative(value: unknown): unknown {
  if (typeof value === "string") return fromStoredText(value);
  return value instanceof ArrayBuffer ? Buffer.from(value) : value;
}
