// A rebuild is a second base that is filled with copies of the first one's documents, and then takes its name.
// Replacing or deleting a document retires its copy in the same commit, so every live copy is of a live document.
import type { Database } from "../database.js";
import { type BaseRow, endRebuild, latestIndexVersion, lockBase, lockUnchanged, originOf } from "./bases.js";
import { chunksPerDocument, type DocumentRow } from "./documents.js";
import { sql } from "./sql.js";

export type RebuildRow = BaseRow & {
  replaces: number;
  /** Whether vectors are copied, or made again. */
  keeps_vectors: number;
  /** The replica that works on it. */
  rebuilder: string | null;
  /** Why it has stopped, as JSON. */
  rebuild_error: string | null;
};

export interface StoredChunk {
  page: number | null;
  content: string;
  embedding: ArrayBuffer | Uint8Array | number[] | null;
}

export function findRebuild(database: Database, { id }: BaseRow): Promise<RebuildRow | undefined> {
  return database.get("select * from knowledge_bases where replaces = ?", [id]);
}

export function rebuildsIn(database: Database, namespace: string): Promise<RebuildRow[]> {
  return database.all("select * from knowledge_bases where replaces is not null and namespace = ?", [namespace]);
}

export function runningRebuilds(database: Database): Promise<RebuildRow[]> {
  return database.all("select * from knowledge_bases where replaces is not null and rebuild_error is null");
}

export function baseOfRebuild(database: Database, { replaces }: RebuildRow): Promise<BaseRow | undefined> {
  return database.get("select * from knowledge_bases where id = ? and name is not null", [replaces]);
}

/** Starts one in place of any other. False where the base has changed since it was read. */
export async function beginRebuild(
  database: Database,
  base: BaseRow,
  model: string | null,
  keepsVectors: boolean,
): Promise<boolean> {
  // A base without a name is swept away, and no user's base can have this one.
  const name = `rebuild of ${base.id}`;
  return !(await database.commit([
    lockUnchanged(base).or("changed"),
    endRebuild(base.id),
    sql`insert into knowledge_bases (namespace, name, chunk_size, chunk_overlap, embedding_model, index_version,
          origin, replaces, keeps_vectors, created_at)
        values (${base.namespace}, ${name}, ${base.chunk_size}, ${base.chunk_overlap}, ${model}, ${latestIndexVersion},
          ${originOf(base)}, ${base.id}, ${Number(keepsVectors)}, ${base.created_at})`,
  ]));
}

export async function cancelRebuild(database: Database, baseId: number): Promise<void> {
  await database.commit([lockBase(baseId), endRebuild(baseId)]);
}

/** Does nothing where another replica has taken it over, which is then why this one failed. */
export async function failRebuild(
  database: Database,
  { id }: RebuildRow,
  replica: string,
  error: string,
): Promise<void> {
  await database.commit([
    sql`update knowledge_bases set rebuild_error = ${error}, rebuilder = null where id = ${id} and rebuilder = ${replica}`,
  ]);
}

export async function resumeRebuild(database: Database, { id }: RebuildRow): Promise<void> {
  await database.commit([sql`update knowledge_bases set rebuild_error = null where id = ${id}`]);
}

/** Takes it over, and drops the copies that were left half made. False where another replica was first. */
export async function claimRebuild(
  database: Database,
  { id, rebuilder }: RebuildRow,
  replica: string,
): Promise<boolean> {
  return !(await database.commit([
    sql`update knowledge_bases set rebuilder = ${replica}
        where id = ${id} and coalesce(rebuilder, '') = ${rebuilder ?? ""}`.or("taken"),
    sql`update knowledge_documents set state = 'retired' where base = ${id} and state <> 'live'`,
  ]));
}

/** The next documents after this id that have no copy. */
export function uncopied(
  database: Database,
  rebuild: RebuildRow,
  after: number,
  limit: number,
): Promise<DocumentRow[]> {
  return database.all(
    `select * from knowledge_documents as original
     where base = ? and id > ? and state = 'live' and not exists (
       select 1 from knowledge_documents where base = ? and name = original.name and state = 'live')
     order by id limit ?`,
    [rebuild.replaces, after, rebuild.id, limit],
  );
}

export function readChunks(
  database: Database,
  { id }: DocumentRow,
  from: number,
  count: number,
): Promise<StoredChunk[]> {
  const first = id * chunksPerDocument + from;
  return database.all(
    `select page, content, embedding from knowledge_chunks left join knowledge_vectors using (id)
     where id between ? and ? order by id`,
    [first, first + count - 1],
  );
}

/** Gives the rebuild the base's name and leaves the base to be swept. False where a document still has no copy. */
export async function finishRebuild(database: Database, base: BaseRow, { id }: RebuildRow): Promise<boolean> {
  const copies = sql`select documents from knowledge_bases where id = ${id} and replaces = ${base.id}`;
  return !(await database.commit([
    lockUnchanged(base).or("changed"),
    sql`update knowledge_bases set name = null where id = ${base.id} and documents = (${copies})`.or("behind"),
    sql`update knowledge_bases
        set name = ${base.name}, replaces = null, rebuilder = null, rebuild_error = null,
          (chunk_size, chunk_overlap) = (select chunk_size, chunk_overlap from knowledge_bases where id = ${base.id})
        where id = ${id}`,
  ]));
}
