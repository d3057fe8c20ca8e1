import type { Logger } from "pino";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type {
  KnowledgeBase,
  KnowledgeDocument,
  KnowledgeSettings,
  Reference,
  Search,
} from "../../../schemas/knowledge.js";
import { type Page, type PageQuery, pageOf } from "../../../schemas/page.js";
import { ChainyardError } from "../../base/errors.js";
import type { Database } from "../store/database.js";
import { type BaseRow, listBases, retireBase } from "../store/knowledge/bases.js";
import { ChunkSweeper } from "../store/knowledge/chunk-sweeper.js";
import { type DocumentRow, findDocument, listDocuments, retireDocument } from "../store/knowledge/documents.js";
import { postgresIndex } from "../store/knowledge/postgres-index.js";
import type { SearchIndex } from "../store/knowledge/search-index.js";
import { sqliteIndex } from "../store/knowledge/sqlite-index.js";
import { type KnowledgeDeps, type KnowledgeOptions, requireBase } from "./knowledge-deps.js";
import { putBase } from "./put-base.js";
import { type NewDocument, putDocument } from "./put-document.js";

/** Knowledge bases and their documents. A base or a document that is not there is `not_found`. */
export interface Knowledge {
  putBase(
    namespace: string,
    name: string,
    settings: KnowledgeSettings,
  ): Promise<{ base: KnowledgeBase; created: boolean }>;
  getBase(namespace: string, name: string): Promise<KnowledgeBase>;
  listBases(namespace: string, page: PageQuery): Promise<Page<KnowledgeBase>>;
  deleteBase(namespace: string, name: string): Promise<void>;
  putDocument(
    namespace: string,
    name: string,
    document: NewDocument,
    signal: AbortSignal,
  ): Promise<{ document: KnowledgeDocument; created: boolean }>;
  getDocument(namespace: string, name: string, id: string): Promise<KnowledgeDocument>;
  listDocuments(namespace: string, name: string, page: PageQuery): Promise<Page<KnowledgeDocument>>;
  deleteDocument(namespace: string, name: string, id: string): Promise<void>;
  search(namespace: string, search: Search, signal: AbortSignal): Promise<Reference[]>;
  /** Removes what crashes and deletions have left. Changes start it too. It never rejects. */
  sweep(): Promise<void>;
  /** Call it before the database is closed. */
  close(): Promise<void>;
}

export function openKnowledge(options: KnowledgeOptions & { log?: Logger }): Knowledge {
  const { database, log } = options;
  const index = indexOf(database);
  const sweeper = new ChunkSweeper(database, index, (err) =>
    log?.warn({ err }, "Old chunks are left for the next sweep."),
  );
  const deps: KnowledgeDeps = { ...options, index, sweeper };
  const baseOf = (namespace: string, name: string) => requireBase(database, namespace, name);

  return {
    async putBase(namespace, name, settings) {
      const created = await putBase(deps, namespace, name, settings);
      return { base: describeBase(await baseOf(namespace, name)), created };
    },
    getBase: async (namespace, name) => describeBase(await baseOf(namespace, name)),
    listBases: async (namespace, page) => pageOf(await listBases(database, namespace, page), idOf, describeBase),
    async deleteBase(namespace, name) {
      await retireBase(database, await baseOf(namespace, name));
      void sweeper.sweep();
    },
    async putDocument(namespace, name, document, signal) {
      const base = await baseOf(namespace, name);
      const created = !(await findDocument(database, base, document.id));
      const row = await putDocument(deps, base, document, signal);
      void sweeper.sweep();
      return { document: describeDocument(base, row), created };
    },
    async getDocument(namespace, name, id) {
      const base = await baseOf(namespace, name);
      const row = await findDocument(database, base, id);
      if (!row) throw noDocument(base, id);
      return describeDocument(base, row);
    },
    async listDocuments(namespace, name, page) {
      const base = await baseOf(namespace, name);
      return pageOf(await listDocuments(database, base, page), idOf, (row) => describeDocument(base, row));
    },
    async deleteDocument(namespace, name, id) {
      const base = await baseOf(namespace, name);
      if (!(await retireDocument(database, base, id))) throw noDocument(base, id);
      await sweeper.sweepDocument(base, id);
    },
    search: async (...request) => (await import("./search.js")).search(deps, ...request),
    sweep: () => sweeper.sweep(),
    async close() {
      await Promise.all([sweeper.close(), index.close()]);
    },
  };
}

function indexOf(database: Database): SearchIndex {
  return "file" in database && typeof database.file === "string" ? sqliteIndex(database.file) : postgresIndex(database);
}

const idOf = ({ id }: { id: number }) => id;

function noDocument(base: BaseRow, id: string): ChainyardError {
  return new ChainyardError("not_found", `The knowledge base "${base.name}" has no document ${toJson(id)}.`);
}

function describeBase(base: BaseRow): KnowledgeBase {
  const { name, chunk_size, chunk_overlap, documents, chunks } = base;
  return {
    name,
    embedding_model: base.embedding_model ?? undefined,
    dimensions: (chunks > 0 && base.dimensions) || undefined,
    chunk_size,
    chunk_overlap,
    documents,
    chunks,
    created_at: new Date(base.created_at).toISOString(),
  };
}

function describeDocument(base: BaseRow, row: DocumentRow): KnowledgeDocument {
  const { name, format, bytes, sha256, pages, chunks, metadata, warnings } = row;
  return {
    id: name,
    knowledge: base.name,
    format,
    bytes,
    sha256,
    pages: pages ?? undefined,
    chunks,
    metadata: metadata ? fromJson(metadata) : undefined,
    warnings: warnings ? fromJson(warnings) : undefined,
    updated_at: new Date(row.updated_at).toISOString(),
  };
}
