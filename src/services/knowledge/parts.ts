import type { Settings } from "../../../schemas/settings.js";
import { ChainyardError } from "../../errors.js";
import type { Models } from "../../models/model.js";
import type { DocumentReader } from "../../retrieval/document-reader.js";
import type { Database } from "../../store/database.js";
import { type BaseRow, findBase, listBases } from "../../store/knowledge/bases.js";
import type { SearchIndex } from "../../store/knowledge/search-index.js";
import type { Sweeper } from "../../store/knowledge/sweeper.js";
import { didYouMean } from "../../text/suggest.js";

export interface KnowledgeParts {
  database: Database;
  models: Pick<Models, "names" | "embedder">;
  reader: DocumentReader;
  settings: Pick<Settings, "models" | "default_embedding_model">;
}

export interface Shelf extends KnowledgeParts {
  index: SearchIndex;
  sweeper: Sweeper;
}

export async function requireBase(database: Database, namespace: string, name: string): Promise<BaseRow> {
  const base = await findBase(database, namespace, name);
  if (base) return base;
  const known = (await listBases(database, namespace, { limit: 200 })).map((other) => other.name);
  const advice = didYouMean(name, known) || ` Create it with PUT /v1/knowledge/${name}.`;
  throw new ChainyardError("not_found", `The namespace "${namespace}" has no knowledge base "${name}".${advice}`);
}
