import type { QueryTerm } from "../scores.js";
import * as version1 from "./version-1.js";
import * as version2 from "./version-2.js";

/** How a base's passages were turned into terms. It keeps its version until it is rebuilt. */
export type IndexVersion = 1 | 2;

export type IndexedText = version2.IndexedText;

const longestQuery = 2000;
const mostQueryTerms = 128;

/** Gives the terms of one document's passages, which it takes in their order. */
export function passageIndexer(version: IndexVersion): (text: string) => IndexedText {
  let languages = 0;
  return (text) => {
    if (version === 1) {
      const terms = version1.indexTerms(text);
      return { terms: terms.join(" "), words: terms.length, languages };
    }
    const indexed = version2.indexText(text, languages);
    languages = indexed.languages;
    return indexed;
  };
}

/** The part of a query that counts. */
export function queryText(query: string): string {
  return query.slice(0, longestQuery).replace(/[\ud800-\udbff]$/, "");
}

/** The different terms to look for, among passages that were indexed in these languages. */
export function queryTerms(query: string, version: IndexVersion, languages: number): QueryTerm[] {
  const text = queryText(query);
  const all =
    version === 1
      ? version1.queryTerms(text).map((term) => ({ forms: [term], weight: 1 }))
      : version2.queryTerms(text, languages);
  const different = new Map<string, QueryTerm>();
  for (const term of all) {
    const key = term.forms.join(" ");
    const earlier = different.get(key);
    if (earlier) earlier.weight += term.weight;
    else different.set(key, term);
  }
  return [...different.values()].slice(0, mostQueryTerms);
}
