import { fromJson } from "../../../schemas/json-text.js";
import type { KnowledgeBase, KnowledgeDocument } from "../../../schemas/knowledge.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import type { DocumentRow } from "../store/knowledge/documents.js";
import type { RebuildRow } from "../store/knowledge/rebuilds.js";

export function describeBase(base: BaseRow, rebuilds: RebuildRow[]): KnowledgeBase {
  const { name, chunk_size, chunk_overlap, documents, chunks, index_version } = base;
  const rebuild = rebuilds.find(({ replaces }) => replaces === base.id);
  return {
    name,
    embedding_model: base.embedding_model ?? undefined,
    dimensions: (chunks > 0 && base.dimensions) || undefined,
    chunk_size,
    chunk_overlap,
    documents,
    chunks,
    index_version,
    rebuild: rebuild && {
      status: rebuild.rebuild_error === null ? "running" : "failed",
      embedding_model: rebuild.embedding_model ?? undefined,
      documents: rebuild.documents,
      error: rebuild.rebuild_error === null ? undefined : fromJson(rebuild.rebuild_error),
    },
    created_at: new Date(base.created_at).toISOString(),
  };
}

export function describeDocument(base: BaseRow, row: DocumentRow): KnowledgeDocument {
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
