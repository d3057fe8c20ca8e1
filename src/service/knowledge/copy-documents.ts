import { yieldIfDue } from "../../base/bounded/time-slice.js";
import type { Chunk } from "../../connectors/documents/readings.js";
import { passageIndexer } from "../../connectors/search/terms/terms.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import { type DocumentRow, findDocument } from "../store/knowledge/documents.js";
import { type RebuildRow, readChunks, type StoredChunk } from "../store/knowledge/rebuilds.js";
import { type Embedded, Upload } from "../store/knowledge/upload.js";
import { vectorOf } from "../store/stored-vector.js";
import type { KnowledgeDeps } from "./knowledge-deps.js";
import { embedderFor } from "./put-document.js";

/** Terms are made on this thread, so a step is kept short. */
const charactersInAStep = 16_000;
const mostChunksInAStep = 64;

/** Stores these documents of a base in its rebuild, from their stored passages. One that changes meanwhile is left out. */
export async function copyDocuments(
  deps: KnowledgeDeps,
  base: BaseRow,
  rebuild: RebuildRow,
  documents: DocumentRow[],
  signal: AbortSignal,
): Promise<void> {
  const { database } = deps;
  const embed = rebuild.keeps_vectors ? undefined : await embedderFor(deps, { ...rebuild, name: base.name }, signal);
  const step = Math.min(Math.ceil(charactersInAStep / base.chunk_size), mostChunksInAStep);

  function kept(stored: StoredChunk[]): Embedded | undefined {
    if (!rebuild.keeps_vectors || base.dimensions === null) return undefined;
    return { space: base, vectors: stored.flatMap(({ embedding }) => (embedding ? [vectorOf(embedding)] : [])) };
  }

  async function copy(original: DocumentRow): Promise<void> {
    const upload = await Upload.begin(database, deps.index, rebuild, original, original);
    const indexed = passageIndexer(rebuild.index_version);
    try {
      for (let done = 0; done < original.chunks; done += step) {
        signal.throwIfAborted();
        const stored = await readChunks(database, original, done, Math.min(step, original.chunks - done));
        // It has been deleted, so `finish` refuses it.
        if (stored.length === 0) break;
        await yieldIfDue(rebuild);
        const chunks = stored.map(
          ({ content, page }): Chunk => ({ content, page: page ?? undefined, ...indexed(content) }),
        );
        await upload.add(chunks, embed ? await embed(chunks) : kept(stored));
      }
      await upload.finish();
    } catch (error) {
      await upload.abandon();
      await deps.sweeper.sweepDocument(base, original.name);
      if ((await findDocument(database, base, original.name))?.id === original.id) throw error;
    }
  }

  const failure = (await Promise.allSettled(documents.map(copy))).find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
}
