import { randomUUID } from "node:crypto";
import type { Values } from "../../../../schemas/json.js";
import { fromJson } from "../../../../schemas/json-text.js";
import { ChainyardError } from "../../../base/errors.js";
import type { Chunk } from "../../../connectors/documents/readings.js";
import { centredOn } from "../../../connectors/search/calibrate.js";
import type { Database, Statement } from "../database.js";
import { type BaseRow, isUnchanged, lockBase, lockUnchanged, originOf, type VectorSpace } from "./bases.js";
import { chunksPerDocument, type DocumentFacts, type DocumentRow, labelsOf, retiring } from "./documents.js";
import type { SearchIndex } from "./search-index.js";
import { type Sql, sql } from "./sql.js";

export interface Embedded {
  space: VectorSpace;
  vectors: Float32Array[];
}

const baseChanged = "the knowledge base was deleted, or given another embedding model";
const otherVectors = "the knowledge base got vectors of another model or length";
const givenUp = "it made no progress for too long, or the knowledge base was changed";

/** One version of a document. It is written in many small commits, unseen, and takes the earlier one's place in the last. */
export class Upload {
  private constructor(
    private readonly database: Database,
    private readonly index: SearchIndex,
    private readonly base: BaseRow,
    readonly row: DocumentRow,
    private readonly original: DocumentRow | undefined,
  ) {}

  /** With an `original`, it is a rebuild's copy of that, and is finished only while that is live. */
  static async begin(
    database: Database,
    index: SearchIndex,
    base: BaseRow,
    facts: DocumentFacts,
    original?: DocumentRow,
  ): Promise<Upload> {
    const { name, format, bytes, sha256, pages, metadata, warnings } = facts;
    const upload = randomUUID();
    await commit(database, [
      lockUnchanged(base).or(baseChanged),
      sql`insert into knowledge_documents
            (namespace, base, name, state, upload, format, bytes, sha256, pages, metadata, warnings, origin, updated_at)
          values (${base.namespace}, ${base.id}, ${name}, 'staged', ${upload}, ${format}, ${bytes}, ${sha256}, ${pages},
            ${metadata}, ${warnings}, ${original ? originOf(original) : null}, ${Date.now()})`,
    ]);
    const row = await database.get<DocumentRow>("select * from knowledge_documents where upload = ?", [upload]);
    if (!row) throw overtaken(baseChanged);
    return new Upload(database, index, base, row, original);
  }

  async add(chunks: Chunk[], embedded?: Embedded): Promise<void> {
    const { base, index, row } = this;
    if (row.chunks + chunks.length > chunksPerDocument) {
      throw new ChainyardError("too_large", `The file makes more than ${chunksPerDocument} chunks. Raise chunk_size.`);
    }
    const first = row.id * chunksPerDocument + row.chunks;
    const words = chunks.reduce((sum, chunk) => sum + chunk.words, 0);
    const languages = chunks.reduce((bits, chunk) => bits | chunk.languages, 0);
    const signs = embedded?.vectors.map(centredOn(embedded.space.centre)).map(index.signs) ?? [];
    await commit(this.database, [
      sql`update knowledge_bases
          set chunks = chunks + ${chunks.length}, words = words + ${words}, languages = languages | ${languages}
          where ${isUnchanged(base)}`.or(baseChanged),
      ...(embedded ? [this.#claim(embedded.space, chunks.length).or(otherVectors)] : []),
      sql`update knowledge_documents set chunks = chunks + ${chunks.length}, updated_at = ${Date.now()}
          where id = ${row.id} and state = 'staged'`.or(givenUp),
      ...chunks.flatMap(({ content, page = null, words }, at) => [
        sql`insert into knowledge_chunks (id, namespace, page, content)
            values (${first + at}, ${base.namespace}, ${page}, ${content})`,
        sql`insert into knowledge_sketches (namespace, base, id, words, signs)
            values (${base.namespace}, ${base.id}, ${first + at}, ${words}, ${signs[at] ?? null})`,
      ]),
      ...(embedded?.vectors ?? []).map(
        (vector, at) => sql`insert into knowledge_vectors (id, namespace, base, embedding)
          values (${first + at}, ${base.namespace}, ${base.id}, ${index.vector(vector)})`,
      ),
      ...chunks.map((chunk, at) => index.addTerms(base, first + at, chunk)),
    ]);
    row.chunks += chunks.length;
  }

  async finish(): Promise<void> {
    const { base, row, original } = this;
    const metadata = fromJson<Values>(row.metadata ?? "{}");
    const labels = Object.entries(metadata).flatMap(([key, value]) => labelsOf(base, key, value));
    row.updated_at = original?.updated_at ?? Date.now();
    await commit(this.database, [
      ...(original ? stillLive(original) : []),
      sql`update knowledge_bases set documents = documents + 1 where ${isUnchanged(base)}`.or(baseChanged),
      ...retiring(base, row.name),
      sql`update knowledge_documents set state = 'live', updated_at = ${row.updated_at}
          where id = ${row.id} and state = 'staged'`.or(givenUp),
      ...labels.map(
        (label) =>
          sql`insert into knowledge_labels (namespace, label, document) values (${base.namespace}, ${label}, ${row.id})`,
      ),
    ]);
  }

  /** Does nothing to one that was finished after all, as when only the answer to its last commit was lost. */
  async abandon(): Promise<void> {
    await this.database.commit([
      lockBase(this.base.id),
      sql`update knowledge_documents set state = 'retired' where id = ${this.row.id} and state = 'staged'`,
    ]);
  }

  /** The first vectors in a base decide its space, and all others must be of it. */
  #claim({ vector_source, dimensions, unrelated_cosine, centre }: VectorSpace, added: number): Sql {
    return sql`
      update knowledge_bases
      set vector_source = ${vector_source}, dimensions = ${dimensions}, unrelated_cosine = ${unrelated_cosine},
        centre = ${centre}
      where id = ${this.base.id} and (chunks = ${added} or dimensions is null
        or (vector_source = ${vector_source} and dimensions = ${dimensions}))`;
  }
}

/** The document is live, in a base that has not been deleted or replaced. */
function stillLive({ id, base }: DocumentRow): Statement[] {
  return [
    sql`update knowledge_bases set chunks = chunks where id = ${base} and name is not null`.or(baseChanged),
    sql`update knowledge_documents set chunks = chunks where id = ${id} and state = 'live'`.or(givenUp),
  ];
}

async function commit(database: Database, statements: Statement[]): Promise<void> {
  const unmet = await database.commit(statements);
  if (unmet) throw overtaken(unmet);
}

function overtaken(reason: string): ChainyardError {
  return new ChainyardError("conflict", `The document was not stored: while it was written, ${reason}. Send it again.`);
}
