import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { DocumentReader } from "../../connectors/documents/document-reader.js";
import type { Models } from "../../connectors/models/model.js";
import type { Database } from "../store/database.js";
import { type BaseRow, findBase, listBases } from "../store/knowledge/bases.js";
import type { ChunkSweeper } from "../store/knowledge/chunk-sweeper.js";
import type { SearchIndex } from "../store/knowledge/search-index.js";

export interface KnowledgeOptions {
  database: Database;
  models: Pick<Models, "names" | "embedder">;
  reader: DocumentReader;
  settings: Pick<Settings, "models" | "default_embedding_model">;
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
