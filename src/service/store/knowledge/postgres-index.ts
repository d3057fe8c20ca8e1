import { toJson } from "../../../../schemas/json-text.js";
import { ChainyardError } from "../../../base/errors.js";
import type { Database } from "../database.js";
import type { SearchIndex } from "./search-index.js";
import { Sql, sql } from "./sql.js";

/** A GIN index and pgvector. */
export function postgresIndex(database: Database): SearchIndex {
  /** The schema that pgvector is in, which need not be on the search path. */
  let home: Sql | undefined;
  const holds = (term: string) => sql`from knowledge_terms where terms @> array[${term}::text]`;
  return {
    read(signal, use) {
      signal.throwIfAborted();
      return use((sql, parameters) => database.all(sql, parameters));
    },
    async requireVectors() {
      home ??= await findPgvector(database);
    },
    addTerms: (id, namespace, terms) =>
      sql`insert into knowledge_terms (id, namespace, terms) values (${id}, ${namespace}, string_to_array(${terms}, ' '))`,
    removeTerms: (first, last) => sql`delete from knowledge_terms where id between ${first} and ${last}`,
    vector: arrayOf,
    signs: signsOf,
    holders: (term) => sql`(select count(*) ${holds(term)})`,
    uses: (term) => sql`select id as chunk, cardinality(array_positions(terms, ${term}::text)) as times ${holds(term)}`,
    list: (values: (string | number)[]) =>
      typeof values[0] === "number"
        ? sql`(select unnest(${`{${values}}`}::bigint[]))`
        : sql`(select json_array_elements_text(${toJson(values)}::json))`,
    differingSigns: (query) => sql`bit_count(signs # ${signsOf(query)}::varbit)`,
    cosine(query) {
      if (!home) throw new TypeError("requireVectors comes first.");
      return sql`1 - ${home}.cosine_distance(embedding::${home}.vector, ${`[${query}]`}::${home}.vector)`;
    },
    async close() {},
  };
}

async function findPgvector(database: Database): Promise<Sql> {
  const find = () =>
    database.get<{ home: string }>(
      "select extnamespace::regnamespace::text as home from pg_extension where extname = 'vector'",
    );
  let found = await find();
  let cause: unknown;
  if (!found) {
    // It may fail because another replica has just done it.
    await database.all("create extension if not exists vector").catch((error) => (cause = error));
    found = await find();
  }
  if (found) return new Sql(found.home);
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
