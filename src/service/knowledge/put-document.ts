import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import { digestOfBytes } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import type { DocumentFile } from "../../connectors/documents/document.js";
import type { Chunk } from "../../connectors/documents/readings.js";
import { calibrate } from "../../connectors/search/calibrate.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import type { DocumentRow } from "../store/knowledge/documents.js";
import { type Embedded, Upload } from "../store/knowledge/upload.js";
import { checkVectors, sourceOf } from "./check-vectors.js";
import type { KnowledgeDeps } from "./knowledge-deps.js";

const embeddingsAtOnce = 4;

export interface NewDocument extends Omit<DocumentFile, "name"> {
  id: string;
  metadata?: Values;
}

/** Stores a document in place of any with its id. If anything fails, the earlier version stays. */
export async function putDocument(
  deps: KnowledgeDeps,
  base: BaseRow,
  { id: name, bytes, contentType, metadata }: NewDocument,
  signal: AbortSignal,
): Promise<DocumentRow> {
  const chunking = { size: base.chunk_size, overlap: base.chunk_overlap, indexVersion: base.index_version };
  const { batches, format, pages, warnings } = await deps.reader.readChunks(
    { bytes, contentType, name },
    chunking,
    signal,
  );
  const embed = await embedderFor(deps, base, signal);
  const upload = await Upload.begin(deps.database, deps.index, base, {
    name,
    format,
    bytes: bytes.length,
    sha256: await digestOfBytes(bytes),
    pages: pages ?? null,
    metadata: metadata ? toJson(metadata) : null,
    warnings: warnings?.length ? toJson(warnings) : null,
  });
  try {
    while (batches.length > 0) {
      const group: Chunk[][] = batches
        .splice(0, embeddingsAtOnce)
        .map((batch) => fromJson(new TextDecoder().decode(batch)));
      const embedded = embed && (await Promise.all(group.map(embed)));
      for (const [at, chunks] of group.entries()) {
        signal.throwIfAborted();
        await upload.add(chunks, embedded?.[at]);
      }
    }
    await upload.finish();
    return upload.row;
  } catch (error) {
    // Where the store itself has failed, a later sweep finds the upload.
    await upload.abandon().catch(() => {});
    throw error;
  } finally {
    await deps.sweeper.sweepDocument(base, name);
  }
}

/** What makes the vectors of a base's chunks, if it has a model. */
export async function embedderFor(deps: KnowledgeDeps, base: BaseRow, signal: AbortSignal) {
  const name = base.embedding_model;
  if (name === null) return undefined;
  checkVectors(deps, base, name);
  const model = deps.models.embedder(name);
  const { unrelated_cosine, centre } = base.chunks > 0 && base.centre !== null ? base : await calibrate(model, signal);
  let dimensions: number | undefined;

  return async (chunks: Chunk[]): Promise<Embedded> => {
    const texts = chunks.map(({ content }) => content);
    const vectors = await model.embed(texts, signal);
    checkVectors(deps, base, name, vectors[0]);
    const length = vectors[0]?.length ?? 0;
    dimensions ??= length;
    if (length !== dimensions) {
      throw new ChainyardError(
        "model_failed",
        `"${name}" gave vectors of ${dimensions} dimensions, and then of ${length}.`,
      );
    }
    return { vectors, space: { vector_source: sourceOf(deps, name), dimensions, unrelated_cosine, centre } };
  };
}
