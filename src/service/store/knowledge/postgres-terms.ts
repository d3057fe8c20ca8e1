import { dampingOf } from "../../../connectors/search/scores.js";
import type { BaseRow } from "./bases.js";
import { type SearchIndex, termIn, termsIn } from "./search-index.js";
import { real, Sql, sql } from "./sql.js";

/** Terms with a space between them, as an array of what `knowledge_postings` holds. */
const hashed = (terms: Sql) =>
  sql`array(select hashtextextended(term collate "C", 0) from unnest(string_to_array(${terms}, ' ')) as term)`;

/** Where each version of the index keeps its terms. `keys` makes an array to look for, which `times` reads as `forms`. */
const layouts = {
  1: {
    table: new Sql("knowledge_terms"),
    keys: (terms: Sql) => sql`string_to_array(${terms}, ' ') collate "C"`,
    times: new Sql("cardinality(array_positions(terms, forms[1]))"),
    words: (base: BaseRow) => sql`(select words from knowledge_sketches where base = ${base.id} and id = posting.id)`,
  },
  2: {
    table: new Sql("knowledge_postings"),
    keys: hashed,
    times: new Sql(`case
      when not repeats && forms then 1
      when cardinality(forms) = 1 then 1 + cardinality(array_positions(repeats, forms[1]))
      else 1 + (select max(cardinality(array_positions(repeats, form))) from unnest(forms) as form) end`),
    words: () => new Sql("words"),
  },
};

/** Terms under a GIN index. Each `offset 0` makes the planner look up one term at a time, with its keys made once. */
export const postgresTerms: Pick<SearchIndex, "addTerms" | "removeTerms" | "holders" | "scores"> = {
  addTerms(base, id, { terms, words }) {
    const stored = termsIn(base, terms);
    if (base.index_version === 1) {
      return sql`insert into knowledge_terms (id, namespace, terms)
        values (${id}, ${base.namespace}, string_to_array(${stored}, ' '))`;
    }
    const different = new Set<string>();
    const repeats = stored.split(" ").filter((term) => different.size === different.add(term).size);
    return sql`insert into knowledge_postings (id, words, namespace, repeats, terms)
      values (${id}, ${words}, ${base.namespace}, ${hashed(sql`${repeats.join(" ")}`)},
        ${hashed(sql`${[...different].join(" ")}`)})`;
  },

  removeTerms: (first, last) =>
    Object.values(layouts).map(({ table }) => sql`delete from ${table} where id between ${first} and ${last}`),

  holders(base, forms) {
    const { table, keys } = layouts[base.index_version];
    return sql`
      select (select count(*) from ${table} where terms && array[form]) as holders
      from unnest(${keys(sql`${termsIn(base, forms.join(" "))}`)}) as form`;
  },

  scores(base, terms) {
    const { table, keys, times, words } = layouts[base.index_version];
    const { fixed, perWord } = dampingOf(base);
    const written = terms.map(({ forms }) => forms.map((form) => termIn(base, form)).join(" "));
    return sql`
      select id, sum(weight * times / (times + ${real(fixed)} + ${real(perWord)} * words)) as score
      from (
        select ${keys(new Sql("written"))} as forms, weight
        from unnest(string_to_array(${written.join(",")}, ','), ${`{${terms.map(({ weight }) => weight)}}`}::float8[])
          as given (written, weight)
        offset 0
      ) as query cross join lateral (
        select id, ${times} as times, ${words(base)} as words from ${table} as posting where terms && forms offset 0
      ) as found
      group by id`;
  },
};
