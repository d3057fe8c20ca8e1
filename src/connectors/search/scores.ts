/** The usual k1 and b. */
const bm25 = { saturation: 1.2, lengthEffect: 0.75 };

/** A passage's BM25 for a term that it holds n times is `n / (n + fixed + perWord * its length)`. */
export function dampingOf({ chunks, words }: { chunks: number; words: number }): { fixed: number; perWord: number } {
  const { saturation, lengthEffect } = bm25;
  return { fixed: saturation * (1 - lengthEffect), perWord: (saturation * lengthEffect * chunks) / Math.max(words, 1) };
}

/** Below this similarity a passage that shares no word with the query is taken to be unrelated. */
export const similarityFloor = 0.25;

/** A word of a query, under each form that a passage may hold it in. */
export interface WeightedTerm {
  forms: string[];
  weight: number;
}

export interface QueryTerm extends WeightedTerm {
  /** It does not count against a passage when the base lacks it. */
  optional?: boolean;
  /** What a code, a name or a compound is made of. */
  parts?: QueryTerm[];
}

export function formsIn(terms: QueryTerm[]): string[] {
  return [...new Set(terms.flatMap(({ forms, parts = [] }) => [...forms, ...formsIn(parts)]))];
}

/**
 * The rarest of the terms that the base holds, each weighted by its share of the query's inverse document frequency.
 * A term that no chunk holds takes a share too, so a passage with one word of a long question scores low.
 */
export function weighTerms(
  terms: QueryTerm[],
  holders: ReadonlyMap<string, number>,
  chunks: number,
  mostTerms: number,
): WeightedTerm[] {
  function rate({ forms, weight, optional, parts = [] }: QueryTerm): WeightedTerm[] {
    const counts = forms.map((form) => holders.get(form) ?? 0);
    const frequency = Math.min(Math.max(...counts, 1), chunks);
    const whole = {
      forms: forms.filter((_, at) => counts[at]),
      weight: weight * Math.log(1 + (chunks - frequency + 0.5) / (frequency + 0.5)),
    };
    const rated = parts.flatMap(rate);
    if (whole.forms.length === 0) return [...(optional ? [] : [whole]), ...scaled(rated, weight)];
    const held = rated.filter(isHeld);
    // Its parts together never outweigh it, so the very code beats one that is like it.
    return [whole, ...scaled(held, Math.min(weight, whole.weight / totalOf(held)))];
  }

  const rated = terms.flatMap(rate);
  const ranking = rated
    .filter(isHeld)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, mostTerms);
  const unknown = rated.filter((term) => !isHeld(term)).slice(0, mostTerms);
  return scaled(ranking, 1 / totalOf([...ranking, ...unknown]));
}

const isHeld = ({ forms }: WeightedTerm) => forms.length > 0;
const totalOf = (terms: WeightedTerm[]) => terms.reduce((sum, { weight }) => sum + weight, 0);
const scaled = (terms: WeightedTerm[], by: number) =>
  terms.map(({ forms, weight }) => ({ forms, weight: weight * by }));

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
