import type { Values } from "../../../../schemas/json.js";
import { centredOn } from "../../../connectors/search/calibrate.js";
import { bm25, type WeightedTerm } from "../../../connectors/search/scores.js";
import type { BaseRow } from "./bases.js";
import { documentOfChunk, labelsOf } from "./documents.js";
import type { Rows, SearchIndex } from "./search-index.js";
import { joinSql, Sql, sql } from "./sql.js";
import { termIn } from "./upload.js";

/** Only the vectors whose signs are nearest to the query's are compared in full: all of them, up to this many. */
const shortlist = 2000;

export interface Scored {
  id: number;
  score: number;
}

export interface PassageRow {
  id: number;
  document: string;
  content: string;
  page: number | null;
  metadata: string | null;
}

const real = (value: number) => sql`cast(${value} as double precision)`;

/** The queries of one search in one base. They see only the chunks of live documents that pass the filter. */
export class BaseSearch {
  readonly #visible: Sql;

  constructor(
    private readonly index: SearchIndex,
    private readonly rows: Rows,
    private readonly base: BaseRow,
    filter: Values,
  ) {
    const document = documentOfChunk("sketch.id");
    const labelled = Object.entries(filter).map(([key, value]) => {
      const labels = index.list(labelsOf(base, key, value));
      return sql`${document} in (select document from knowledge_labels where label in ${labels})`;
    });
    const hidden = sql`select id from knowledge_documents where base = ${base.id} and state <> 'live'`;
    this.#visible = joinSql([sql`sketch.base = ${base.id}`, sql`${document} not in (${hidden})`, ...labelled], " and ");
  }

  /** How many chunks hold each term. */
  async holders(terms: string[]): Promise<number[]> {
    const counts = terms.map((term, at) => sql`${this.index.holders(termIn(this.base, term))} as ${new Sql(`t${at}`)}`);
    const [row] = await this.#all<Record<string, number | null>>(sql`select ${joinSql(counts, ", ")}`);
    return terms.map((_, at) => row?.[`t${at}`] ?? 0);
  }

  /** BM25 over the index's postings. FTS5's own bm25() would take its statistics from every tenant's documents. */
  async byTerms(terms: WeightedTerm[], limit: number): Promise<Scored[]> {
    if (terms.length === 0) return [];
    const { chunks, words } = this.base;
    const { saturation, lengthEffect } = bm25;
    const perWord = (saturation * lengthEffect * chunks) / Math.max(words, 1);
    const damping = sql`${real(saturation * (1 - lengthEffect))} + ${real(perWord)} * sketch.words`;
    const parts = terms.map(({ term, weight }, at) => {
      const [position, times] = [new Sql(String(at)), new Sql(`t${at}`)];
      return {
        uses: sql`select chunk, times, ${position} as term from (${this.index.uses(termIn(this.base, term))}) as uses`,
        count: sql`sum(times) filter (where term = ${position}) as ${times}`,
        score: sql`coalesce(${real(weight)} * ${times} / (${times} + ${damping}), 0)`,
      };
    });
    const all = (part: "uses" | "count" | "score", separator: string) =>
      joinSql(
        parts.map((one) => one[part]),
        separator,
      );
    return this.#all(sql`
      select sketch.id, ${all("score", " + ")} as score
      from (select chunk, ${all("count", ", ")} from (${all("uses", " union all ")}) as postings group by chunk) as counts
      cross join knowledge_sketches as sketch
      where sketch.id = counts.chunk and ${this.#visible}
      order by score desc, sketch.id limit ${limit}`);
  }

  /** The cosines of the nearest chunks. */
  byVector(query: Float32Array, limit: number): Promise<Scored[]> {
    const centred = centredOn(this.base.centre ?? "")(query);
    const near = sql`(
      select id from knowledge_sketches as sketch where ${this.#visible}
      order by ${this.index.differingSigns(centred)} limit ${shortlist})`;
    return this.#all(sql`${this.#cosines(query, near)} order by score desc, id limit ${limit}`);
  }

  async cosines(query: Float32Array, ids: number[]): Promise<Scored[]> {
    return ids.length === 0 ? [] : this.#all(this.#cosines(query, this.index.list(ids)));
  }

  /** Leaves out those whose document has been replaced or deleted since. */
  async passages(ids: number[]): Promise<PassageRow[]> {
    if (ids.length === 0) return [];
    return this.#all(sql`
      select chunk.id, document.name as document, content, page, metadata
      from knowledge_chunks as chunk cross join knowledge_documents as document
      where chunk.id in ${this.index.list(ids)} and document.id = ${documentOfChunk("chunk.id")} and state = 'live'`);
  }

  #cosines(query: Float32Array, ids: Sql): Sql {
    return sql`select id, ${this.index.cosine(query)} as score from knowledge_vectors where id in ${ids}`;
  }

  #all<Row>(query: Sql): Promise<Row[]> {
    return this.rows(query.sql, query.parameters);
  }
}
