import type { Values } from "../../../../schemas/json.js";
import { centredOn } from "../../../connectors/search/calibrate.js";
import type { Scored, Searchable } from "../../../connectors/search/rank.js";
import type { WeightedTerm } from "../../../connectors/search/scores.js";
import type { BaseRow } from "./bases.js";
import { documentOfChunk, labelsOf } from "./documents.js";
import type { Rows, SearchIndex } from "./search-index.js";
import { joinSql, type Sql, sql } from "./sql.js";

/** Without an index, only the vectors whose signs are nearest to the query's are compared in full: all of them, up to this many. */
const shortlist = 2000;

export interface PassageRow {
  id: number;
  document: string;
  content: string;
  page: number | null;
  metadata: string | null;
}

/** The queries of one search in one base. They see only the chunks of live documents that pass the filter. */
export class BaseSearch implements Searchable {
  /** A condition on a chunk's `id`. */
  readonly #visible: Sql;

  constructor(
    private readonly index: SearchIndex,
    private readonly rows: Rows,
    readonly facts: BaseRow,
    filter: Values,
  ) {
    const document = documentOfChunk("id");
    const labelled = Object.entries(filter).map(([key, value]) => {
      const labels = index.list(labelsOf(facts, key, value));
      return sql`${document} in (select document from knowledge_labels where label in ${labels})`;
    });
    const hidden = sql`select id from knowledge_documents where base = ${facts.id} and state <> 'live'`;
    this.#visible = joinSql([sql`${document} not in (${hidden})`, ...labelled], " and ");
  }

  async holders(forms: string[]): Promise<Map<string, number>> {
    const rows = await this.#all<{ holders: number | null }>(this.index.holders(this.facts, forms));
    return new Map(forms.map((form, at) => [form, rows[at]?.holders ?? 0]));
  }

  byTerms(terms: WeightedTerm[], limit: number): Promise<Scored[]> {
    return this.#best(sql`select id, score from (${this.index.scores(this.facts, terms)}) as scored`, limit);
  }

  async byVector(query: Float32Array, limit: number): Promise<Scored[]> {
    const cosine = this.index.cosine(query);
    const nearest = this.index.nearest?.(this.facts, query);
    const indexed = nearest
      ? await this.#best(sql`select id, ${cosine} as score from (${nearest}) as near`, limit)
      : [];
    // Fewer than this means that there is no index, or that the filter has left too few of what it gave.
    if (indexed.length >= limit / 2) return indexed;

    const centred = centredOn(this.facts.centre ?? "")(query);
    const near = sql`(
      select id from knowledge_sketches where base = ${this.facts.id} and ${this.#visible}
      order by ${this.index.differingSigns(centred)} limit ${shortlist})`;
    return this.#all(sql`${this.#cosines(query, near)} order by score desc, id limit ${limit}`);
  }

  cosines(query: Float32Array, ids: number[]): Promise<Scored[]> {
    return this.#all(this.#cosines(query, this.index.list(ids)));
  }

  /** Leaves out those whose document has been replaced or deleted since. */
  async passages(ids: number[]): Promise<PassageRow[]> {
    if (ids.length === 0) return [];
    return this.#all(sql`
      select chunk.id, document.name as document, content, page, metadata
      from knowledge_chunks as chunk cross join knowledge_documents as document
      where chunk.id in ${this.index.list(ids)} and document.id = ${documentOfChunk("chunk.id")} and state = 'live'`);
  }

  #best(scored: Sql, limit: number): Promise<Scored[]> {
    return this.#all(sql`${scored} where ${this.#visible} order by score desc, id limit ${limit}`);
  }

  #cosines(query: Float32Array, ids: Sql): Sql {
    return sql`select id, ${this.index.cosine(query)} as score from knowledge_vectors where id in ${ids}`;
  }

  #all<Row>(query: Sql): Promise<Row[]> {
    return this.rows(query.sql, query.parameters);
  }
}
