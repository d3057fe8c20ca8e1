export type Parameter = string | number | null | Uint8Array;

/** SQL that both databases take, with `?` for each parameter. */
export interface Statement {
  sql: string;
  parameters: Parameter[];
  /** Makes the statement a condition of its commit: if it changes no row, nothing is written and this is the result. */
  orElse?: string;
  /** Marks a deletion that erases nothing for anyone, so that its traces need not be wiped from SQLite's log. */
  isRoutine?: boolean;
}

/**
 * SQLite or PostgreSQL. Integers are read as numbers. A database that cannot be reached or written to rejects with
 * `storage_unavailable`, and works again by itself once it can.
 */
export interface Database {
  readonly dialect: "sqlite" | "postgres";
  all<Row>(sql: string, parameters?: Parameter[]): Promise<Row[]>;
  get<Row>(sql: string, parameters?: Parameter[]): Promise<Row | undefined>;
  /**
   * Writes all of the statements or none, and resolves once they are on disk: with nothing, or with the `orElse` of
   * the condition that failed. Commits that are asked for at about the same time share one sync.
   */
  commit(statements: Statement[]): Promise<string | undefined>;
  /** Rejects with `storage_unavailable` unless the database can be written to now. */
  probe(): Promise<void>;
  close(): Promise<void>;
}
