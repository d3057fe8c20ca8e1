import type { WeightedTerm } from "../../../connectors/search/scores.js";
import type { IndexedText } from "../../../connectors/search/terms/terms.js";
import type { Database, Parameter, Statement } from "../database.js";
import type { BaseRow } from "./bases.js";
import type { Sql } from "./sql.js";

export type Rows = Pick<Database, "all">["all"];

/** How each database stores and finds terms and vectors. Both give the same scores. */
export interface SearchIndex {
  /** Lends a way to run heavy queries that leaves the event loop free. */
  read<Result>(signal: AbortSignal, use: (rows: Rows) => Promise<Result>): Promise<Result>;
  /** Rejects, saying what to do, where the database cannot compare vectors. Call it before `cosine`. */
  requireVectors(): Promise<void>;
  addTerms(base: BaseRow, id: number, text: IndexedText): Statement;
  removeTerms(first: number, last: number): Statement[];
  vector(values: Float32Array): Parameter;
  signs(values: Float32Array): Parameter;
  /** Rows of `holders`, in the order of the forms: the number of chunks that hold each, or null. */
  holders(base: BaseRow, forms: string[]): Sql;
  /** Rows of `id` and `score`: the BM25 of each chunk that holds one of the terms. */
  scores(base: BaseRow, terms: WeightedTerm[]): Sql;
  /** A subquery of the values. */
  list(values: string[] | number[]): Sql;
  /** Between the column `signs` and the vector's. */
  differingSigns(query: Float32Array): Sql;
  /** Between the column `embedding` and the vector. */
  cosine(query: Float32Array): Sql;
  /** Rows of `id` and `embedding` from an index of the base's vectors: about the nearest, or none while it has no index. */
  nearest?(base: BaseRow, query: Float32Array): Sql | undefined;
  /** Builds and drops those indexes as bases grow and go. */
  maintain?(signal: AbortSignal): Promise<void>;
  close(): Promise<void>;
}

/** A term as it is stored. */
export function termIn(base: BaseRow, term: string): string {
  return `${term}_${base.id}`;
}

/** The same of terms with a space between them. */
export function termsIn(base: BaseRow, terms: string): string {
  return terms && termIn(base, terms.replaceAll(" ", `${termIn(base, "")} `));
}
