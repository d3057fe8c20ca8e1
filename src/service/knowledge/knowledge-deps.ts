import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { DocumentReader } from "../../connectors/documents/document-reader.js";
import type { Models } from "../../connectors/models/model.js";
import type { Cluster } from "../store/cluster.js";
import type { Database } from "../store/database.js";
import { type BaseRow, findBase, listBases, originOf } from "../store/knowledge/bases.js";
import type { ChunkSweeper } from "../store/knowledge/chunk-sweeper.js";
import type { SearchIndex } from "../store/knowledge/search-index.js";

export interface KnowledgeOptions {
  database: Database;
  cluster: Pick<Cluster, "replica" | "departed">;
  models: Pick<Models, "names" | "embedder">;
  reader: DocumentReader;
  settings: Pick<Settings, "models" | "default_embedding_model" | "database_url">;
}

export interface KnowledgeDeps extends KnowledgeOptions {
  index: SearchIndex;
  sweeper: ChunkSweeper;
}

export async function requireBase(database: Database, namespace: string, name: string): Promise<BaseRow> {
  const base = await findBase(database, namespace, name);
  if (base) return base;
  const known = (await listBases(database, namespace, { limit: 200 })).rows.map((other) => other.name);
  const advice = didYouMean(name, known) || ` Create it with PUT /v1/knowledge/${name}.`;
  throw new ChainyardError("not_found", `The namespace "${namespace}" has no knowledge base "${name}".${advice}`);
}

/** Whether a rebuild has taken the base's place since it was read. */
async function wasRebuilt(database: Database, base: BaseRow): Promise<boolean> {
  const current = await findBase(database, base.namespace, base.name);
  return current !== undefined && current.id !== base.id && originOf(current) === originOf(base);
}

/** Changes a base. A change that fails because a rebuild has taken the base's place is made again in the new one. */
export async function changeInBase<Result>(
  database: Database,
  namespace: string,
  name: string,
  change: (base: BaseRow) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const base = await requireBase(database, namespace, name);
    try {
      return await change(base);
    } catch (error) {
      if (!(await wasRebuilt(database, base))) throw error;
    }
  }
}

/** Reads from a base. A base that has been rebuilt meanwhile was being swept away, so the new one is read instead. */
export function readFromBase<Result>(
  database: Database,
  namespace: string,
  name: string,
  read: (base: BaseRow) => Promise<Result>,
): Promise<Result> {
  return changeInBase(database, namespace, name, async (base) => {
    const result = await read(base);
    return (await wasRebuilt(database, base)) ? readFromBase(database, namespace, name, read) : result;
  });
}
