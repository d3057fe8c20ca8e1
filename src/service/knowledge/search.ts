import { fromJson } from "../../../schemas/json-text.js";
import type { Reference, Search } from "../../../schemas/knowledge.js";
import { scoreOf, similarityFloor, similarityOf, weighTerms } from "../../connectors/search/scores.js";
import { queryTerms } from "../../connectors/search/terms.js";
import { BaseSearch, type PassageRow, type Scored } from "../store/knowledge/base-search.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import { checkVectors } from "./check-vectors.js";
import { type KnowledgeDeps, requireBase } from "./knowledge-deps.js";

const longestQuery = 2000;
/** How many of the best by keyword, and by vector, are scored by both. */
const fusedCandidates = 200;
const mostTries = 5;

interface Query extends Search {
  terms: string[];
  vector: Float32Array | undefined;
}

/** The best passages of all the bases together. Their scores are on one scale, so they merge as they are. */
export async function search(
  deps: KnowledgeDeps,
  namespace: string,
  request: Search,
  signal: AbortSignal,
): Promise<Reference[]> {
  const names = [...new Set(request.knowledge)];
  const bases = await Promise.all(names.map((name) => requireBase(deps.database, namespace, name)));
  const text = request.query.slice(0, longestQuery).replace(/[\ud800-\udbff]$/, "");
  const terms = queryTerms(text);
  if (terms.length === 0) return [];

  const vectors = new Map<string, Promise<Float32Array[]>>();
  async function vectorFor(base: BaseRow): Promise<Float32Array | undefined> {
    const model = base.embedding_model;
    if (model === null) return undefined;
    checkVectors(deps, base, model);
    await deps.index.requireVectors();
    const embedding = vectors.get(model) ?? deps.models.embedder(model).embed([text], signal);
    vectors.set(model, embedding);
    const [vector] = await embedding;
    checkVectors(deps, base, model, vector);
    return vector;
  }

  const found = bases
    .filter(({ documents }) => documents > 0)
    .map(async (base) => {
      const query = { ...request, terms, vector: await vectorFor(base) };
      return deps.index.read(signal, (rows) =>
        searchBase(new BaseSearch(deps.index, rows, base, request.filter ?? {}), base, query),
      );
    });
  return (await Promise.all(found))
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, request.top_k);
}

async function searchBase(queries: BaseSearch, base: BaseRow, query: Query): Promise<Reference[]> {
  for (let tries = 1; ; tries++) {
    const best = (await score(queries, base, query))
      .map(({ id, score }) => ({ id, score: Math.round(score * 1e4) / 1e4 }))
      .filter(({ score }) => score >= (query.score_threshold ?? 0))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .slice(0, query.top_k);
    const passages = new Map((await queries.passages(best.map(({ id }) => id))).map((row) => [row.id, row]));
    // A document that was replaced in between has a new version to find.
    if (passages.size < best.length && tries < mostTries) continue;
    return best.flatMap(({ id, score }) => {
      const passage = passages.get(id);
      return passage ? [toReference(base, passage, score)] : [];
    });
  }
}

async function score(queries: BaseSearch, base: BaseRow, { terms, vector, top_k }: Query): Promise<Scored[]> {
  const weighted = weighTerms(terms, await queries.holders(terms), base.chunks);
  const byTerms = await queries.byTerms(weighted, vector ? fusedCandidates : top_k);
  if (!vector) return byTerms.map(({ id, score: share }) => ({ id, score: scoreOf(share, 0) }));

  const shares = new Map(byTerms.map(({ id, score: share }) => [id, share]));
  const near = await queries.byVector(vector, fusedCandidates);
  const others = await queries.cosines(vector, [...shares.keys()]);
  const cosines = new Map([...near, ...others].map(({ id, score: cosine }) => [id, cosine]));
  return [...new Set([...shares.keys(), ...cosines.keys()])].flatMap((id) => {
    const similarity = similarityOf(cosines.get(id) ?? 0, base.unrelated_cosine ?? 0);
    const share = shares.get(id) ?? 0;
    return share > 0 || similarity >= similarityFloor ? [{ id, score: scoreOf(share, similarity) }] : [];
  });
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
