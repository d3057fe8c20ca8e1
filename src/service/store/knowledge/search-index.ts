import type { Database, Parameter, Statement } from "../database.js";
import type { Sql } from "./sql.js";

export type Rows = Pick<Database, "all">["all"];

/** How each database stores terms and vectors. Ranking itself is the same SQL on both. */
export interface SearchIndex {
  /** Lends a way to run heavy queries that leaves the event loop free. */
  read<Result>(signal: AbortSignal, use: (rows: Rows) => Promise<Result>): Promise<Result>;
  /** Rejects, saying what to do, where the database cannot compare vectors. Call it before `cosine`. */
  requireVectors(): Promise<void>;
  addTerms(id: number, namespace: string, terms: string): Statement;
  removeTerms(first: number, last: number): Statement;
  vector(values: Float32Array): Parameter;
  signs(values: Float32Array): Parameter;
  /** The number of chunks that hold a term, or null. */
  holders(term: string): Sql;
  /** Rows of `chunk` and `times`, which add up to how often each chunk holds the term. */
  uses(term: string): Sql;
  /** A subquery of the values. */
  list(values: string[] | number[]): Sql;
  /** Between the column `signs` and the vector's. */
  differingSigns(query: Float32Array): Sql;
  /** Between the column `embedding` and the vector. */
  cosine(query: Float32Array): Sql;
  close(): Promise<void>;
}
