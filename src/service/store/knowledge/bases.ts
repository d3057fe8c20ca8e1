import type { PageQuery, PageRows } from "../../../../schemas/page.js";
import { ChainyardError } from "../../../base/errors.js";
import type { Calibration } from "../../../connectors/search/calibrate.js";
import type { IndexVersion } from "../../../connectors/search/terms/terms.js";
import type { Database } from "../database.js";
import { readPage } from "../read-page.js";
import { type Sql, sql } from "./sql.js";

export interface BaseSettings {
  chunk_size: number;
  chunk_overlap: number;
  embedding_model: string | null;
}

/** What a base's vectors have in common. */
export interface VectorSpace extends Calibration {
  vector_source: string;
  dimensions: number;
}

export type BaseRow = BaseSettings &
  (VectorSpace | Record<keyof VectorSpace, null>) & {
    id: number;
    namespace: string;
    name: string;
    documents: number;
    chunks: number;
    words: number;
    index_version: IndexVersion;
    /** A bit for each language that a passage has been indexed in. */
    languages: number;
    /** The id of the base that it is a rebuild of, however many rebuilds ago. */
    origin: number | null;
    created_at: number;
  };

/** What new bases and rebuilds get. */
export const latestIndexVersion: IndexVersion = 2;

/** What a base or a document keeps through rebuilds, and is listed by. */
export function originOf({ id, origin }: { id: number; origin: number | null }): number {
  return origin ?? id;
}

export function findBase(database: Database, namespace: string, name: string): Promise<BaseRow | undefined> {
  return database.get("select * from knowledge_bases where namespace = ? and name = ?", [namespace, name]);
}

/** Newest first. */
export function listBases(
  database: Database,
  namespace: string,
  { limit, cursor }: PageQuery,
): Promise<PageRows<BaseRow>> {
  const from = `knowledge_bases where namespace = ? and name is not null and replaces is null
    and coalesce(origin, id) < ? order by coalesce(origin, id) desc`;
  const parameters = [namespace, idBelow(cursor)];
  return readPage(database, { columns: "*", from, parameters, bytes: "octet_length(centre)" }, limit);
}

export function idBelow(cursor: string | undefined): number {
  if (cursor === undefined) return Number.MAX_SAFE_INTEGER;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new ChainyardError(
    "invalid_request",
    "The cursor is not one of this list's. Send a page's next_cursor as it is.",
  );
}

/** False where the name is taken. */
export async function createBase(
  database: Database,
  namespace: string,
  name: string,
  { chunk_size, chunk_overlap, embedding_model }: BaseSettings,
): Promise<boolean> {
  const insert = sql`
    insert into knowledge_bases (namespace, name, chunk_size, chunk_overlap, embedding_model, index_version, created_at)
    values (${namespace}, ${name}, ${chunk_size}, ${chunk_overlap}, ${embedding_model}, ${latestIndexVersion},
      ${Date.now()})
    on conflict do nothing`;
  return !(await database.commit([insert.or("taken")]));
}

/** False where the base has changed since it was read. A new model needs an empty base, and ends its uploads and its rebuild. */
export async function changeBase(database: Database, base: BaseRow, settings: BaseSettings): Promise<boolean> {
  const { chunk_size, chunk_overlap, embedding_model } = settings;
  const chunking = sql`
    update knowledge_bases set chunk_size = ${chunk_size}, chunk_overlap = ${chunk_overlap} where ${isUnchanged(base)}`;
  const model = [
    sql`update knowledge_bases
        set embedding_model = ${embedding_model}, vector_source = null, dimensions = null, unrelated_cosine = null,
          centre = null
        where id = ${base.id} and documents = 0`.or("changed"),
    sql`update knowledge_documents set state = 'retired' where base = ${base.id} and state <> 'live'`,
    endRebuild(base.id),
  ];
  return !(await database.commit([chunking.or("changed"), ...(embedding_model === base.embedding_model ? [] : model)]));
}

/** Frees the name at once, and leaves the contents to be swept. False where it has lost the name already. */
export async function retireBase(database: Database, { id }: BaseRow): Promise<boolean> {
  const retire = sql`update knowledge_bases set name = null where id = ${id} and name is not null`;
  return !(await database.commit([retire.or("gone"), endRebuild(id)]));
}

/** Leaves what a base's rebuild has made to be swept. */
export function endRebuild(id: number): Sql {
  return sql`update knowledge_bases set name = null, replaces = null where replaces = ${id}`;
}

/** The base still exists, with the model that it had. */
export function isUnchanged({ id, embedding_model }: BaseRow): Sql {
  return sql`id = ${id} and name is not null and coalesce(embedding_model, '') = ${embedding_model ?? ""}`;
}

/** Like `lockBase`, and changes no row where the base is gone or has another model. */
export function lockUnchanged(base: BaseRow): Sql {
  return sql`update knowledge_bases set chunks = chunks where ${isUnchanged(base)}`;
}

/** Comes first in a commit that changes a base's contents, so that such commits take turns on PostgreSQL too. */
export function lockBase(id: number): Sql {
  return sql`update knowledge_bases set chunks = chunks where id = ${id}`;
}
