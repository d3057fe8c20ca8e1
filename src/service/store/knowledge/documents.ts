import { createHash } from "node:crypto";
import { asText } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { PageQuery, PageRows } from "../../../../schemas/page.js";
import type { Database } from "../database.js";
import { readPage } from "../read-page.js";
import { type BaseRow, idBelow, lockUnchanged } from "./bases.js";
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
  /** In a rebuilt base, the id that this version was first stored under. */
  origin: number | null;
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
  const from = `knowledge_documents where base = ? and coalesce(origin, id) < ? and state = 'live'
    order by coalesce(origin, id) desc`;
  const bytes = "coalesce(octet_length(metadata), 0) + coalesce(octet_length(warnings), 0)";
  return readPage(database, { columns: "*", from, parameters: [base.id, idBelow(cursor)], bytes }, limit);
}

/** Hides a document from searches, and its copy from a rebuild. The second statement changes no row where there was none. */
export function retiring(base: BaseRow, name: string): [Sql, Sql] {
  const bases = sql`id = ${base.id} or replaces = ${base.id}`;
  const live = sql`knowledge_documents.name = ${name} and state = 'live'`;
  return [
    sql`update knowledge_bases
        set documents = documents - (select count(*) from knowledge_documents where base = knowledge_bases.id and ${live})
        where ${bases}`,
    sql`update knowledge_documents set state = 'retired'
        where base in (select id from knowledge_bases where ${bases}) and ${live}`,
  ];
}

/** False where there is no such document, or no longer such a base. */
export async function retireDocument(database: Database, base: BaseRow, name: string): Promise<boolean> {
  const [count, retire] = retiring(base, name);
  return !(await database.commit([lockUnchanged(base).or("gone"), count, retire.or("missing")]));
}

/** What a metadata entry is found by: one label, or one for each item of a list. 2024 and "2024" are the same. */
export function labelsOf(base: BaseRow, key: string, value: unknown): string[] {
  const digest = (item: unknown) => createHash("sha256").update(toJson([base.id, key, asText(item)]));
  return [...new Set([value].flat().map((item) => digest(item).digest("base64url").slice(0, 22)))];
}
