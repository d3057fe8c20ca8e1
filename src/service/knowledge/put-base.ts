import type { KnowledgeSettings } from "../../../schemas/knowledge.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import { type BaseRow, type BaseSettings, changeBase, createBase, findBase } from "../store/knowledge/bases.js";
import { rebuildWith } from "./check-vectors.js";
import type { KnowledgeDeps } from "./knowledge-deps.js";

const defaultChunkSize = 1000;
const defaultOverlapShare = 0.15;

/** Creates a base, or changes the settings that are given, and says whether it is new. */
export async function putBase(
  deps: KnowledgeDeps,
  namespace: string,
  name: string,
  given: KnowledgeSettings,
): Promise<boolean> {
  const base = await findBase(deps.database, namespace, name);
  const settings = { ...chunkingOf(given, base), embedding_model: await modelOf(deps, given, base) };
  const isDone = base
    ? await changeBase(deps.database, base, settings)
    : await createBase(deps.database, namespace, name, settings);
  // Another request got there first, so this one is judged against what that one left.
  return isDone ? !base : putBase(deps, namespace, name, given);
}

function chunkingOf(given: KnowledgeSettings, base: BaseRow | undefined): Omit<BaseSettings, "embedding_model"> {
  const chunk_size = given.chunk_size ?? base?.chunk_size ?? defaultChunkSize;
  const chunk_overlap =
    given.chunk_overlap ??
    (base?.chunk_size === chunk_size ? base.chunk_overlap : Math.floor(chunk_size * defaultOverlapShare));
  if (chunk_overlap <= chunk_size / 2) return { chunk_size, chunk_overlap };
  const message = `chunk_overlap is ${chunk_overlap}, and must be at most half of chunk_size, which is ${chunk_size}.`;
  throw new ChainyardError("invalid_request", message);
}

async function modelOf(
  deps: KnowledgeDeps,
  given: KnowledgeSettings,
  base: BaseRow | undefined,
): Promise<string | null> {
  const named = given.embedding_model ?? (base ? base.embedding_model : deps.settings.default_embedding_model);
  const model = named === "none" ? null : (named ?? null);
  if (model === base?.embedding_model) return model;
  if (base && base.documents > 0) {
    throw new ChainyardError(
      "conflict",
      `The documents in "${base.name}" were stored with the embedding_model "${base.embedding_model ?? "none"}", so it ` +
        `cannot become "${named}" at once. To embed them again, ${rebuildWith(base, model ?? "none")}.`,
    );
  }
  return usableModel(deps, model);
}

/** Refuses an embedding model that is not configured, or that the store cannot hold the vectors of. */
export async function usableModel(deps: KnowledgeDeps, model: string | null): Promise<string | null> {
  if (model === null) return null;
  const { names } = deps.models;
  if (names && !names.includes(model)) {
    const message = `The embedding_model "${model}" is not listed under \`models\` in the settings.`;
    throw new ChainyardError("invalid_request", message + didYouMean(model, names));
  }
  await deps.index.requireVectors();
  return model;
}
