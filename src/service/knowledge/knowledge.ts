import type { Logger } from "pino";
import { toJson } from "../../../schemas/json-text.js";
import type {
  KnowledgeBase,
  KnowledgeDocument,
  KnowledgeSettings,
  RebuildRequest,
  Reference,
  Search,
} from "../../../schemas/knowledge.js";
import { type Page, type PageQuery, pageOf } from "../../../schemas/page.js";
import { ChainyardError } from "../../base/errors.js";
import type { ModelCaller } from "../../connectors/models/model.js";
import { type BaseRow, listBases, originOf, retireBase } from "../store/knowledge/bases.js";
import { Chore } from "../store/knowledge/chore.js";
import { ChunkSweeper } from "../store/knowledge/chunk-sweeper.js";
import { findDocument, listDocuments, retireDocument } from "../store/knowledge/documents.js";
import { postgresIndex } from "../store/knowledge/postgres-index.js";
import { cancelRebuild, rebuildsIn } from "../store/knowledge/rebuilds.js";
import type { SearchIndex } from "../store/knowledge/search-index.js";
import { sqliteIndex } from "../store/knowledge/sqlite-index.js";
import { describeBase, describeDocument } from "./describe.js";
import {
  changeInBase,
  type KnowledgeDeps,
  type KnowledgeOptions,
  readFromBase,
  requireBase,
} from "./knowledge-deps.js";
import { putBase } from "./put-base.js";
import { type NewDocument, putDocument } from "./put-document.js";
import { requestRebuild, runRebuilds } from "./rebuild.js";

const upkeepPauseMs = 5000;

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
  /** Starts to index the base's stored passages again. It answers from the old index until the new one is whole. */
  rebuild(namespace: string, name: string, request: RebuildRequest): Promise<KnowledgeBase>;
  cancelRebuild(namespace: string, name: string): Promise<void>;
  putDocument(
    namespace: string,
    name: string,
    document: NewDocument,
    signal: AbortSignal,
  ): Promise<{ document: KnowledgeDocument; created: boolean }>;
  getDocument(namespace: string, name: string, id: string): Promise<KnowledgeDocument>;
  listDocuments(namespace: string, name: string, page: PageQuery): Promise<Page<KnowledgeDocument>>;
  deleteDocument(namespace: string, name: string, id: string): Promise<void>;
  search(namespace: string, search: Search, signal: AbortSignal, caller?: ModelCaller): Promise<Reference[]>;
  /** Removes what crashes and deletions have left. Changes start it too. It never rejects. */
  sweep(): Promise<void>;
  /** Sweeps, takes up the rebuilds that no replica works on, and keeps the indexes of vectors. */
  start(): void;
  /** Call it before the database is closed. */
  close(): Promise<void>;
}

export function openKnowledge(options: KnowledgeOptions & { log?: Logger }): Knowledge {
  const { database, log } = options;
  const warn = (message: string) => (err: unknown) => log?.warn({ err }, message);
  const index = indexOf(options);
  const sweeper = new ChunkSweeper(database, index, warn("Old chunks are left for the next sweep."));
  const deps: KnowledgeDeps = { ...options, index, sweeper };
  const rebuilding = new Chore((signal) => runRebuilds(deps, signal), warn("A rebuild was interrupted."));
  const indexing = index.maintain && new Chore(index.maintain, warn("An index of vectors could not be built."));

  async function getBase(namespace: string, name: string): Promise<KnowledgeBase> {
    return readFromBase(database, namespace, name, async (base) =>
      describeBase(base, await rebuildsIn(database, namespace)),
    );
  }

  return {
    async putBase(namespace, name, settings) {
      const created = await putBase(deps, namespace, name, settings);
      return { base: await getBase(namespace, name), created };
    },
    getBase,
    async listBases(namespace, page) {
      const rebuilds = await rebuildsIn(database, namespace);
      return pageOf(await listBases(database, namespace, page), originOf, (base) => describeBase(base, rebuilds));
    },
    async deleteBase(namespace, name) {
      while (!(await retireBase(database, await requireBase(database, namespace, name))));
      void sweeper.sweep();
    },
    async rebuild(namespace, name, request) {
      await requestRebuild(deps, namespace, name, request);
      const base = await getBase(namespace, name);
      void Promise.all([rebuilding.run(), sweeper.sweep()]);
      return base;
    },
    async cancelRebuild(namespace, name) {
      await cancelRebuild(database, (await requireBase(database, namespace, name)).id);
      void sweeper.sweep();
    },
    putDocument: (namespace, name, document, signal) =>
      changeInBase(database, namespace, name, async (base) => {
        const created = !(await findDocument(database, base, document.id));
        const row = await putDocument(deps, base, document, signal);
        void sweeper.sweep();
        return { document: describeDocument(base, row), created };
      }),
    getDocument: (namespace, name, id) =>
      readFromBase(database, namespace, name, async (base) => {
        const row = await findDocument(database, base, id);
        if (!row) throw noDocument(base, id);
        return describeDocument(base, row);
      }),
    listDocuments: (namespace, name, page) =>
      readFromBase(database, namespace, name, async (base) =>
        pageOf(await listDocuments(database, base, page), originOf, (row) => describeDocument(base, row)),
      ),
    deleteDocument: (namespace, name, id) =>
      changeInBase(database, namespace, name, async (base) => {
        if (!(await retireDocument(database, base, id))) throw noDocument(base, id);
        await sweeper.sweepDocument(base, id);
      }),
    search: async (...request) => (await import("./search.js")).search(deps, ...request),
    sweep: () => sweeper.sweep(),
    start() {
      void Promise.all([sweeper.sweep(), rebuilding.repeat(upkeepPauseMs), indexing?.repeat(upkeepPauseMs)]);
    },
    async close() {
      await Promise.all([rebuilding.close(), indexing?.close(), sweeper.close(), index.close()]);
    },
  };
}

function indexOf({ database, settings }: KnowledgeOptions): SearchIndex {
  return "file" in database && typeof database.file === "string"
    ? sqliteIndex(database.file)
    : postgresIndex(database, settings.database_url ?? "");
}

function noDocument(base: BaseRow, id: string): ChainyardError {
  return new ChainyardError("not_found", `The knowledge base "${base.name}" has no document ${toJson(id)}.`);
}
