import { fromJson } from "../../../schemas/json-text.js";
import type { Reference, Search } from "../../../schemas/knowledge.js";
import type { ModelCaller } from "../../connectors/models/model.js";
import { rank } from "../../connectors/search/rank.js";
import { queryTerms, queryText } from "../../connectors/search/terms/terms.js";
import { BaseSearch, type PassageRow } from "../store/knowledge/base-search.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import { checkVectors } from "./check-vectors.js";
import { type KnowledgeDeps, readFromBase } from "./knowledge-deps.js";

const mostTries = 5;

/** The best passages of all the bases together. Their scores are on one scale, so they merge as they are. */
export async function search(
  deps: KnowledgeDeps,
  namespace: string,
  request: Search,
  signal: AbortSignal,
  caller?: ModelCaller,
): Promise<Reference[]> {
  const text = queryText(request.query);
  const vectors = new Map<string, Promise<Float32Array[]>>();

  async function vectorFor(base: BaseRow): Promise<Float32Array | undefined> {
    const model = base.embedding_model;
    if (model === null) return undefined;
    checkVectors(deps, base, model);
    await deps.index.requireVectors();
    const embedding = vectors.get(model) ?? deps.models.embedder(model).embed([text], signal, caller);
    vectors.set(model, embedding);
    const [vector] = await embedding;
    checkVectors(deps, base, model, vector);
    return vector;
  }

  async function searchBase(base: BaseRow): Promise<Reference[]> {
    const terms = queryTerms(text, base.index_version, base.languages);
    if (terms.length === 0 || base.documents === 0) return [];
    const vector = await vectorFor(base);
    return deps.index.read(signal, async (rows) => {
      const queries = new BaseSearch(deps.index, rows, base, request.filter ?? {});
      for (let tries = 1; ; tries++) {
        const ranked = await rank(queries, terms, vector, request.top_k);
        const best = ranked.filter(({ score }) => score >= (request.score_threshold ?? 0));
        const passages = new Map((await queries.passages(best.map(({ id }) => id))).map((row) => [row.id, row]));
        // A document that was replaced in between has a new version to find.
        if (passages.size < best.length && tries < mostTries) continue;
        return best.flatMap(({ id, score }) => {
          const passage = passages.get(id);
          return passage ? [toReference(base, passage, score)] : [];
        });
      }
    });
  }

  const found = [...new Set(request.knowledge)].map((name) => readFromBase(deps.database, namespace, name, searchBase));
  return (await Promise.all(found))
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, request.top_k);
}

function toReference(base: BaseRow, { document, content, page, metadata }: PassageRow, score: number): Reference {
  return {
    knowledge: base.name,
    document,
    content,
    score,
    ...(page !== null && { page }),
    ...(metadata !== null && { metadata: fromJson(metadata) }),
  };
}
