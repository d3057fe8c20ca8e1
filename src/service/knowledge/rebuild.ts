import { toJson } from "../../../schemas/json-text.js";
import type { RebuildRequest } from "../../../schemas/knowledge.js";
import { ChainyardError, hasCode, toChainyardError } from "../../base/errors.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import {
  baseOfRebuild,
  beginRebuild,
  cancelRebuild,
  claimRebuild,
  failRebuild,
  findRebuild,
  finishRebuild,
  type RebuildRow,
  resumeRebuild,
  runningRebuilds,
  uncopied,
} from "../store/knowledge/rebuilds.js";
import { sourceOf } from "./check-vectors.js";
import { type KnowledgeDeps, requireBase } from "./knowledge-deps.js";
import { usableModel } from "./put-base.js";

const documentsAtOnce = 4;
const lookEveryMs = 1000;

/** Starts a rebuild. One that is there already goes on from where it is, unless another model is asked for. */
export async function requestRebuild(
  deps: KnowledgeDeps,
  namespace: string,
  name: string,
  request: RebuildRequest,
): Promise<void> {
  const base = await requireBase(deps.database, namespace, name);
  const named = request.embedding_model;
  const model = named === undefined ? base.embedding_model : await usableModel(deps, named === "none" ? null : named);
  const earlier = await findRebuild(deps.database, base);
  const isSame = earlier?.embedding_model === model && !earlier.keeps_vectors;
  if (earlier && (named === undefined || isSame) && hasCurrentVectors(deps, earlier)) {
    if (earlier.rebuild_error !== null) await resumeRebuild(deps.database, earlier);
    return;
  }
  const keepsVectors = named === undefined && hasCurrentVectors(deps, base);
  if (!(await beginRebuild(deps.database, base, model, keepsVectors)))
    await requestRebuild(deps, namespace, name, request);
}

function hasCurrentVectors(deps: KnowledgeDeps, { embedding_model, vector_source }: BaseRow): boolean {
  return embedding_model === null || vector_source === null || vector_source === sourceOf(deps, embedding_model);
}

/** Works on the rebuilds that no other replica has, a few documents of each in turn, until none is left. */
export async function runRebuilds(deps: KnowledgeDeps, signal: AbortSignal): Promise<void> {
  const cursors = new Map<number, number>();
  for (let ours = await claimRebuilds(deps); ours.length > 0; ours = await claimRebuilds(deps)) {
    for (const rebuild of ours) {
      signal.throwIfAborted();
      try {
        cursors.set(rebuild.id, await advance(deps, rebuild, cursors.get(rebuild.id) ?? 0, signal));
      } catch (cause) {
        // These are no fault of the rebuild's, which goes on when the service or the store is back.
        if (signal.aborted || hasCode(cause, "storage_unavailable")) throw cause;
        const { code, message } = toChainyardError(cause);
        await failRebuild(deps.database, rebuild, deps.cluster.replica, toJson({ code, message }));
        if (code === "internal_error") throw cause;
      }
    }
  }
}

async function claimRebuilds({ database, cluster }: KnowledgeDeps): Promise<RebuildRow[]> {
  const ours: RebuildRow[] = [];
  for (const rebuild of await runningRebuilds(database)) {
    const { rebuilder } = rebuild;
    const isOurs = rebuilder === cluster.replica;
    const isFree = !isOurs && (rebuilder === null || (await cluster.departed([rebuilder])).length > 0);
    if (isOurs || (isFree && (await claimRebuild(database, rebuild, cluster.replica)))) ours.push(rebuild);
  }
  return ours;
}

/** Copies the next documents after this id, and gives the last one's. At the end it starts over, for those that came late. */
async function advance(deps: KnowledgeDeps, rebuild: RebuildRow, after: number, signal: AbortSignal): Promise<number> {
  const documents = await uncopied(deps.database, rebuild, after, documentsAtOnce);
  const base = await baseOfRebuild(deps.database, rebuild);
  // The stemmers are loaded only where there is something to rebuild.
  const { copyDocuments } = await import("./copy-documents.js");
  if (!base) await cancelRebuild(deps.database, rebuild.replaces);
  else if (documents.length > 0)
    await whileWanted(deps, rebuild, signal, (wanted) => copyDocuments(deps, base, rebuild, documents, wanted));
  else if (await finishRebuild(deps.database, base, rebuild)) void deps.sweeper.sweep();
  return documents.at(-1)?.id ?? 0;
}

/** Stops the work once the rebuild is cancelled, on any replica. A provider that is silent would else hold up all others. */
async function whileWanted(
  { database }: KnowledgeDeps,
  { id }: RebuildRow,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const stop = new AbortController();
  const looking = setInterval(async () => {
    const running = await runningRebuilds(database).catch(() => undefined);
    if (running?.every((other) => other.id !== id)) stop.abort(new ChainyardError("cancelled", "It was cancelled."));
  }, lookEveryMs);
  try {
    signal.throwIfAborted();
    await work(AbortSignal.any([signal, stop.signal]));
  } finally {
    clearInterval(looking);
  }
}
