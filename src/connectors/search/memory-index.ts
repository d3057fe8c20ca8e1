import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { dot, unit } from "./calibrate.js";
import type { Scored, Searchable } from "./rank.js";
import { dampingOf, type QueryTerm, type WeightedTerm } from "./scores.js";
import { passageIndexer, queryTerms } from "./terms/terms.js";

const vectorsInASlice = 2000;

/** Texts that are searched as a knowledge base's passages are, with no store. A text's id is its place among them. */
export class MemoryIndex {
  readonly facts = { chunks: 0, words: 0, index_version: 2 as const, unrelated_cosine: 0 };
  /** About how much memory it takes. */
  bytes = 0;
  /** For each term, the texts that hold it, each as often as it does. */
  readonly #postings = new Map<string, number[]>();
  readonly #lengths: number[] = [];
  readonly #vectors: Float32Array[] = [];
  #languages = 0;

  get dimensions(): number | undefined {
    return this.#vectors[0]?.length;
  }

  add(text: string, vector: Float32Array | undefined): void {
    const { terms, words, languages } = passageIndexer(this.facts.index_version)(text);
    const id = this.facts.chunks++;
    for (const term of terms.split(" ")) {
      if (!this.#postings.get(term)?.push(id)) this.#postings.set(term, [id]);
    }
    this.#lengths.push(words);
    if (vector) this.#vectors.push(unit(vector));
    this.#languages |= languages;
    this.facts.words += words;
    this.bytes += 100 + 4 * terms.length + (vector?.byteLength ?? 0);
  }

  termsOf(query: string): QueryTerm[] {
    return queryTerms(query, this.facts.index_version, this.#languages);
  }

  /** The texts for which `isVisible` holds. */
  among(isVisible: (id: number) => boolean): Searchable {
    const best = (scored: Scored[], limit: number) =>
      scored
        .filter(({ id }) => isVisible(id))
        .sort((a, b) => b.score - a.score || a.id - b.id)
        .slice(0, limit);
    return {
      facts: this.facts,
      holders: async (forms) => new Map(forms.map((form) => [form, new Set(this.#postings.get(form)).size])),
      byTerms: async (terms, limit) => best(await this.#scores(terms), limit),
      cosines: async (query, ids) => this.#cosines(query, ids),
      byVector: async (query, limit) => {
        let nearest: Scored[] = [];
        for (let first = 0; first < this.#vectors.length; first += vectorsInASlice) {
          await yieldIfDue(this);
          const length = Math.min(vectorsInASlice, this.#vectors.length - first);
          const ids = Array.from({ length }, (_, at) => first + at);
          nearest = best([...nearest, ...this.#cosines(query, ids)], limit);
        }
        return nearest;
      },
    };
  }

  async #scores(terms: WeightedTerm[]): Promise<Scored[]> {
    const { fixed, perWord } = dampingOf(this.facts);
    const scores = new Map<number, number>();
    for (const { forms, weight } of terms) {
      await yieldIfDue(this);
      for (const [id, times] of this.#timesOf(forms)) {
        const damping = fixed + perWord * (this.#lengths[id] ?? 0);
        scores.set(id, (scores.get(id) ?? 0) + (weight * times) / (times + damping));
      }
    }
    return Array.from(scores, ([id, score]) => ({ id, score }));
  }

  /** How often each text holds the commonest of the forms. */
  #timesOf(forms: string[]): Map<number, number> {
    const most = new Map<number, number>();
    for (const form of forms) {
      let [last, times] = [-1, 0];
      for (const id of this.#postings.get(form) ?? []) {
        [last, times] = [id, id === last ? times + 1 : 1];
        if (times > (most.get(id) ?? 0)) most.set(id, times);
      }
    }
    return most;
  }

  #cosines(query: Float32Array, ids: number[]): Scored[] {
    const direction = unit(query);
    return ids.map((id) => ({ id, score: dot(direction, this.#vectors[id] ?? new Float32Array()) || 0 }));
  }
}
