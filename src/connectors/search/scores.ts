/** The usual k1 and b. */
export const bm25 = { saturation: 1.2, lengthEffect: 0.75 };

const mostRankingTerms = 24;
/** Below this similarity a passage that shares no word with the query is taken to be unrelated. */
export const similarityFloor = 0.25;

export interface WeightedTerm {
  term: string;
  weight: number;
}

/**
 * The rarest of the terms that the base holds, each weighted by its share of the query's inverse document frequency.
 * A term that no chunk holds takes a share too, so a passage with one word of a long question scores low.
 */
export function weighTerms(terms: string[], holders: number[], chunks: number): WeightedTerm[] {
  const rated = terms.map((term, at) => {
    const held = holders[at] ?? 0;
    const frequency = Math.min(Math.max(held, 1), chunks);
    return { term, held, weight: Math.log(1 + (chunks - frequency + 0.5) / (frequency + 0.5)) };
  });
  const ranking = rated
    .filter(({ held }) => held > 0)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, mostRankingTerms);
  const unknown = rated.filter(({ held }) => held === 0).slice(0, mostRankingTerms);
  const total = [...ranking, ...unknown].reduce((sum, { weight }) => sum + weight, 0);
  return ranking.map(({ term, weight }) => ({ term, weight: weight / total }));
}

/** A cosine on a scale that is the same for every model: 0 is what the model gives unrelated texts, and 1 is 1. */
export function similarityOf(cosine: number, unrelatedCosine: number): number {
  return Math.min(Math.max((cosine - unrelatedCosine) / (1 - unrelatedCosine), 0), 1);
}

/**
 * `share` is a passage's BM25 as a part of the highest possible; its root is on about the scale of a similarity.
 * The two count as independent evidence, so the score is never below either, and one threshold serves both.
 */
export function scoreOf(share: number, similarity: number): number {
  return 1 - (1 - Math.sqrt(share)) * (1 - similarity);
}
