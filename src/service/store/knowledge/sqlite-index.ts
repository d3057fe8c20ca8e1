import { availableParallelism } from "node:os";
import { toJson } from "../../../../schemas/json-text.js";
import { ThreadPool } from "../../../base/threads/thread-pool.js";
import { dampingOf, type WeightedTerm } from "../../../connectors/search/scores.js";
import { bytesOf } from "../stored-vector.js";
import type { BaseRow } from "./bases.js";
import { type SearchIndex, termIn, termsIn } from "./search-index.js";
import { joinSql, real, Sql, sql } from "./sql.js";

const mostThreads = 4;

/** FTS5 and sqlite-vec. Searches run on threads of their own, each with a read-only connection. */
export function sqliteIndex(file: string): SearchIndex {
  const threads = Math.min(Math.max(availableParallelism() - 1, 2), mostThreads);
  const pool = new ThreadPool("src/service/store/knowledge/search-thread.js", threads, { workerData: file });
  return {
    read: (signal, use) => pool.borrow(signal, (thread) => use((sql, parameters) => thread.ask({ sql, parameters }))),
    async requireVectors() {},
    addTerms: (base, id, { terms }) =>
      sql`insert into knowledge_terms (rowid, terms) values (${id}, ${termsIn(base, terms)})`,
    removeTerms: (first, last) => [
      sql`delete from knowledge_terms where rowid in (select id from knowledge_chunks where id between ${first} and ${last})`,
    ],
    vector: bytesOf,
    signs: signsOf,
    holders: (base, forms) =>
      sql`select (select doc from knowledge_term_counts where term = value) as holders from ${eachOf(base, forms)}`,
    scores,
    list: (values) => sql`(select value from json_each(${toJson(values)}))`,
    differingSigns: (query) => sql`vec_distance_hamming(vec_bit(signs), vec_bit(${signsOf(query)}))`,
    cosine: (query) => sql`1 - vec_distance_cosine(embedding, ${bytesOf(query)})`,
    close: () => pool.close(),
  };
}

function eachOf(base: BaseRow, forms: string[]): Sql {
  return sql`json_each(${toJson(forms.map((form) => termIn(base, form)))})`;
}

/** FTS5's own bm25() would take its statistics from every tenant's documents. */
function scores(base: BaseRow, terms: WeightedTerm[]): Sql {
  const { fixed, perWord } = dampingOf(base);
  const forms = terms.flatMap((term) => term.forms);
  const counts = terms.map((term, at) => {
    const each = term.forms.map((form) => `count(*) filter (where key = ${forms.indexOf(form)})`);
    return `${each.length > 1 ? `max(${each})` : each} as t${at}`;
  });
  const parts = terms.map(({ weight }, at) => {
    const times = new Sql(`t${at}`);
    return sql`${real(weight)} * ${times} / (${times} + ${real(fixed)} + ${real(perWord)} * words)`;
  });
  return sql`
    select id, ${joinSql(parts, " + ")} as score
    from (
      select doc, ${new Sql(counts.join(", "))}
      from ${eachOf(base, forms)} cross join knowledge_term_uses on term = value group by doc
    ) cross join knowledge_sketches on base = ${base.id} and id = doc`;
}

/** Padded to whole 64-bit words, which sqlite-vec compares fastest. */
function signsOf(values: Float32Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(values.length / 64) * 8);
  values.forEach((value, index) => {
    if (value > 0) signs[index >> 3] = (signs[index >> 3] ?? 0) | (1 << (index & 7));
  });
  return signs;
}
