import {
  formsIn,
  type QueryTerm,
  scoreOf,
  similarityFloor,
  similarityOf,
  type WeightedTerm,
  weighTerms,
} from "./scores.js";
import type { IndexVersion } from "./terms/terms.js";

/** How many of the best by keyword, and by vector, are scored by both. */
const fusedCandidates = 200;
/** How many of a query's terms count. */
const mostTerms = { 1: 24, 2: 64 };

export interface Scored {
  id: number;
  score: number;
}

/** What ranking asks of a knowledge base, or of a data set's cases. */
export interface Searchable {
  readonly facts: { chunks: number; index_version: IndexVersion; unrelated_cosine: number | null };
  /** How many chunks hold each form. */
  holders(forms: string[]): Promise<ReadonlyMap<string, number>>;
  /** The best by BM25. A chunk holds a term as often as it holds the commonest of its forms. */
  byTerms(terms: WeightedTerm[], limit: number): Promise<Scored[]>;
  /** The cosines of the nearest chunks. */
  byVector(query: Float32Array, limit: number): Promise<Scored[]>;
  cosines(query: Float32Array, ids: number[]): Promise<Scored[]>;
}

/** The best chunks, best first: by keyword, and by meaning too where the query has a vector. */
export async function rank(
  source: Searchable,
  terms: QueryTerm[],
  vector: Float32Array | undefined,
  limit: number,
): Promise<Scored[]> {
  const { chunks, index_version, unrelated_cosine } = source.facts;
  const weighted = weighTerms(terms, await source.holders(formsIn(terms)), chunks, mostTerms[index_version]);
  const byTerms = weighted.length > 0 ? await source.byTerms(weighted, vector ? fusedCandidates : limit) : [];
  const shares = new Map(byTerms.map(({ id, score }) => [id, score]));
  const cosines = vector ? await cosinesOf(source, vector, [...shares.keys()]) : new Map<number, number>();
  return [...new Set([...shares.keys(), ...cosines.keys()])]
    .flatMap((id) => {
      const [share, similarity] = [shares.get(id) ?? 0, similarityOf(cosines.get(id) ?? 0, unrelated_cosine ?? 0)];
      const score = Math.round(scoreOf(share, similarity) * 1e4) / 1e4;
      return share > 0 || similarity >= similarityFloor ? [{ id, score }] : [];
    })
    .sort((a, b) => b.score - a.score || a.id - b.id)
    .slice(0, limit);
}

/** Of the nearest chunks, and of these others. */
async function cosinesOf(source: Searchable, vector: Float32Array, ids: number[]): Promise<Map<number, number>> {
  const cosines = new Map((await source.byVector(vector, fusedCandidates)).map(({ id, score }) => [id, score]));
  const others = ids.filter((id) => !cosines.has(id));
  if (others.length > 0) for (const { id, score } of await source.cosines(vector, others)) cosines.set(id, score);
  return cosines;
}
