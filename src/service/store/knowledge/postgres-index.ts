import { toJson } from "../../../../schemas/json-text.js";
import { ChainyardError } from "../../../base/errors.js";
import type { Database } from "../database.js";
import { findPgvector, maintainIndexes, nearestByIndex, type Pgvector } from "./pgvector.js";
import { postgresTerms } from "./postgres-terms.js";
import type { SearchIndex } from "./search-index.js";
import { Sql, sql } from "./sql.js";

/** A GIN index and pgvector. */
export function postgresIndex(database: Database, url: string): SearchIndex {
  let pgvector: Pgvector | undefined;
  function found(): Pgvector {
    if (!pgvector) throw new TypeError("requireVectors comes first.");
    return pgvector;
  }
  return {
    ...postgresTerms,
    read(signal, use) {
      signal.throwIfAborted();
      return use((sql, parameters) => database.all(sql, parameters));
    },
    async requireVectors() {
      pgvector ??= await requirePgvector(database);
    },
    vector: arrayOf,
    signs: signsOf,
    list: (values: (string | number)[]) =>
      typeof values[0] === "number"
        ? sql`(select unnest(${`{${values}}`}::bigint[]))`
        : sql`(select json_array_elements_text(${toJson(values)}::json))`,
    differingSigns: (query) => sql`bit_count(signs # ${signsOf(query)}::varbit)`,
    cosine(query) {
      const home = new Sql(found().home);
      return sql`1 - ${home}.cosine_distance(embedding::${home}.vector, ${`[${query}]`}::${home}.vector)`;
    },
    nearest: (base, query) => nearestByIndex(found(), base, query),
    maintain: (signal) => maintainIndexes(database, url, signal),
    async close() {},
  };
}

async function requirePgvector(database: Database): Promise<Pgvector> {
  let found = await findPgvector(database);
  let cause: unknown;
  if (!found) {
    // It may fail because another replica has just done it.
    await database.all("create extension if not exists vector").catch((error) => (cause = error));
    found = await findPgvector(database);
  }
  if (found) return found;
  throw new ChainyardError(
    "invalid_request",
    "Vectors need pgvector, which this PostgreSQL database lacks. Install it and run `create extension vector` as a " +
      'superuser, or set embedding_model to "none" to search by keyword alone.',
    { cause },
  );
}

function arrayOf(values: Float32Array): string {
  return `{${values}}`;
}

function signsOf(values: Float32Array): string {
  return values.reduce((signs, value) => signs + (value > 0 ? "1" : "0"), "");
}
