import type { Database, Statement } from "../database.js";
import { type BaseRow, lockBase } from "./bases.js";
import { Chore } from "./chore.js";
import { chunksPerDocument, type DocumentRow } from "./documents.js";
import type { SearchIndex } from "./search-index.js";
import { sql } from "./sql.js";

const chunksInACommit = 64;
/** Removing a document's own rows costs about as much as this many chunks. */
const documentCost = 4;
const abandonedAfterMs = 30 * 60_000;

type Leftover = Pick<DocumentRow, "id" | "base" | "chunks">;

/** Removes what searches no longer see, in small commits: earlier versions, deleted bases, and uploads that died. */
export class ChunkSweeper {
  readonly #startedAt = Date.now();
  readonly #chore: Chore;

  constructor(
    private readonly database: Database,
    private readonly index: SearchIndex,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.#chore = new Chore(() => this.#sweepOnce(), onFailure);
  }

  /** Removes the retired versions of one document. It never rejects: what is left waits for the next sweep. */
  async sweepDocument(base: BaseRow, name: string): Promise<void> {
    const query = `select id, base, chunks from knowledge_documents
      where base in (select id from knowledge_bases where id = ? or replaces = ?)
        and state <> 'live' and state = 'retired' and name = ? order by base`;
    await this.database
      .all<Leftover>(query, [base.id, base.id, name])
      .then((versions) => this.#remove(versions))
      .catch(this.onFailure);
  }

  /** Removes everything that is left over, one sweep at a time. It never rejects. */
  sweep(): Promise<void> {
    return this.#chore.run();
  }

  close(): Promise<void> {
    return this.#chore.close();
  }

  get #isClosed(): boolean {
    return this.#chore.signal.aborted;
  }

  async #sweepOnce(): Promise<void> {
    await this.#retireAbandoned();
    await this.#removeAll("state <> 'live' and state = 'retired'");
    for (const { id } of await this.database.all<{ id: number }>("select id from knowledge_bases where name is null")) {
      await this.#removeAll("base = ?", id);
      if (!this.#isClosed) await this.database.commit([sql`delete from knowledge_bases where id = ${id}`]);
    }
  }

  async #retireAbandoned(): Promise<void> {
    // SQLite has one process at a time, so there an upload from before this one started is certainly dead.
    const before = Math.max(Date.now() - abandonedAfterMs, this.database.dialect === "sqlite" ? this.#startedAt : 0);
    const abandoned = sql`state <> 'live' and state = 'staged' and updated_at < ${before}`;
    if (!(await this.database.get(`select id from knowledge_documents where ${abandoned.sql} limit 1`, [before])))
      return;
    await this.database.commit([sql`update knowledge_documents set state = 'retired' where ${abandoned}`]);
  }

  async #removeAll(condition: string, ...parameters: number[]): Promise<void> {
    const query = `select id, base, chunks from knowledge_documents where ${condition} order by base, id limit 256`;
    while (!this.#isClosed) {
      const documents = await this.database.all<Leftover>(query, parameters);
      if (documents.length === 0) return;
      await this.#remove(documents);
    }
  }

  async #remove(documents: Leftover[]): Promise<void> {
    for (const statements of this.#commitsFor(documents)) {
      if (this.#isClosed) return;
      await this.database.commit(statements);
    }
  }

  *#commitsFor(documents: Leftover[]): Generator<Statement[]> {
    const statements: Statement[] = [];
    let cost = 0;
    for (const { id, base, chunks } of documents) {
      statements.push(lockBase(base));
      for (let done = 0; done < chunks; done += chunksInACommit) {
        if (cost >= chunksInACommit) {
          yield statements.splice(0, statements.length, lockBase(base));
          cost = 0;
        }
        const first = id * chunksPerDocument + done;
        statements.push(...this.#removeChunks(base, first, first + chunksInACommit - 1));
        cost += Math.min(chunks - done, chunksInACommit) + documentCost;
      }
      statements.push(
        sql`delete from knowledge_labels where document = ${id}`,
        sql`delete from knowledge_documents where id = ${id}`,
      );
    }
    if (statements.length > 0) yield statements;
  }

  /** The counts fall by what is really there, so two sweeps of the same chunks do no harm. */
  #removeChunks(base: number, first: number, last: number): Statement[] {
    const range = sql`id between ${first} and ${last}`;
    const sketches = sql`from knowledge_sketches where base = ${base} and ${range}`;
    return [
      sql`update knowledge_bases
          set chunks = chunks - (select count(*) ${sketches}), words = words - (select coalesce(sum(words), 0) ${sketches})
          where id = ${base}`,
      ...this.index.removeTerms(first, last),
      sql`delete ${sketches}`,
      sql`delete from knowledge_vectors where ${range}`,
      sql`delete from knowledge_chunks where ${range}`,
    ];
  }
}
