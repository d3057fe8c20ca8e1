import { availableParallelism } from "node:os";
import { toJson } from "../../../../schemas/json-text.js";
import { ThreadPool } from "../../../base/threads/thread-pool.js";
import type { SearchIndex } from "./search-index.js";
import { sql } from "./sql.js";

const mostThreads = 4;

/** FTS5 and sqlite-vec. Searches run on threads of their own, each with a read-only connection. */
export function sqliteIndex(file: string): SearchIndex {
  const threads = Math.min(Math.max(availableParallelism() - 1, 2), mostThreads);
  const pool = new ThreadPool("src/service/store/knowledge/search-thread.js", threads, { workerData: file });
  return {
    read: (signal, use) => pool.borrow(signal, (thread) => use((sql, parameters) => thread.ask({ sql, parameters }))),
    async requireVectors() {},
    addTerms: (id, _, terms) => sql`insert into knowledge_terms (rowid, terms) values (${id}, ${terms})`,
    removeTerms: (first, last) =>
      sql`delete from knowledge_terms where rowid in (select id from knowledge_chunks where id between ${first} and ${last})`,
    vector: bytesOf,
    signs: signsOf,
    holders: (term) => sql`(select doc from knowledge_term_counts where term = ${term})`,
    uses: (term) => sql`select doc as chunk, 1 as times from knowledge_term_uses where term = ${term}`,
    list: (values) => sql`(select value from json_each(${toJson(values)}))`,
    differingSigns: (query) => sql`vec_distance_hamming(vec_bit(signs), vec_bit(${signsOf(query)}))`,
    cosine: (query) => sql`1 - vec_distance_cosine(embedding, ${bytesOf(query)})`,
    close: () => pool.close(),
  };
}

function bytesOf({ buffer, byteOffset, byteLength }: Float32Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Padded to whole 64-bit words, which sqlite-vec compares fastest. */
function signsOf(values: Float32Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(values.length / 64) * 8);
  values.forEach((value, index) => {
    if (value > 0) signs[index >> 3] = (signs[index >> 3] ?? 0) | (1 << (index & 7));
  });
  return signs;
}
