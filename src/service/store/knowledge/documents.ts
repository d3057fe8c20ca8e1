import { createHash } from "node:crypto";
import { asText } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { PageQuery, PageRows } from "../../../../schemas/page.js";
import type { Database } from "../database.js";
import { readPage } from "../read-page.js";
import { type BaseRow, idBelow, lockBase } from "./bases.js";
import { Sql, sql } from "./sql.js";

/** A chunk's id is its document's times this, plus its position. */
export const chunksPerDocument = 2 ** 22;

export interface DocumentFacts {
  name: string;
  format: string;
  bytes: number;
  sha256: string;
  pages: number | null;
  /** As JSON, like the warnings. */
  metadata: string | null;
  warnings: string | null;
}

export interface DocumentRow extends DocumentFacts {
  id: number;
  base: number;
  chunks: number;
  updated_at: number;
}

export function documentOfChunk(column: string): Sql {
  return new Sql(`${column} / ${chunksPerDocument}`);
}

export function findDocument(database: Database, base: BaseRow, name: string): Promise<DocumentRow | undefined> {
  return database.get("select * from knowledge_documents where base = ? and name = ? and state = 'live'", [
    base.id,
    name,
  ]);
}

/** Newest first. */
export function listDocuments(
  database: Database,
  base: BaseRow,
  { limit, cursor }: PageQuery,
): Promise<PageRows<DocumentRow>> {
  const from = "knowledge_documents where base = ? and id < ? and state = 'live' order by id desc";
  const bytes = "coalesce(octet_length(metadata), 0) + coalesce(octet_length(warnings), 0)";
  return readPage(database, { columns: "*", from, parameters: [base.id, idBelow(cursor)], bytes }, limit);
}

/** Hides a document from searches. The second statement changes no row where there was none. */
export function retiring(base: BaseRow, name: string): [Sql, Sql] {
  const live = sql`base = ${base.id} and name = ${name} and state = 'live'`;
  return [
    sql`update knowledge_bases set documents = documents - (select count(*) from knowledge_documents where ${live})
        where id = ${base.id}`,
    sql`update knowledge_documents set state = 'retired' where ${live}`,
  ];
}

/** False where there is no such document. */
export async function retireDocument(database: Database, base: BaseRow, name: string): Promise<boolean> {
  const [count, retire] = retiring(base, name);
  return !(await database.commit([lockBase(base.id), count, retire.or("missing")]));
}

/** What a metadata entry is found by: one label, or one for each item of a list. 2024 and "2024" are the same. */
export function labelsOf(base: BaseRow, key: string, value: unknown): string[] {
  const digest = (item: unknown) => createHash("sha256").update(toJson([base.id, key, asText(item)]));
  return [...new Set([value].flat().map((item) => digest(item).digest("base64url").slice(0, 22)))];
}
