import type { Case } from "../../../schemas/dataset.js";
import { asText, isObject } from "../../../schemas/json.js";
import { digestOfValue } from "../../base/digest.js";
import type { ExampleSearch, FoundExample } from "../../chains/engine/resources.js";
import { isRunFile } from "../../chains/json-schema/file-type.js";
import { jsonTypeOf } from "../../chains/json-schema/json-types.js";
import { comparedText } from "../../chains/prompts/nearest-examples.js";
import type { EmbeddingModel, ModelCaller } from "../../connectors/models/model.js";
import { rank, type Scored } from "../../connectors/search/rank.js";
import { typedCell, typedValues, withNamesOf } from "../datasets/typed-case.js";
import type { CaseList } from "./case-list.js";
import { type CaseIndex, checkLength } from "./index-cases.js";

/** The nearest cases that may be taken. Where too few are like the query, the first of the others fill up the count. */
export async function findExamples(
  list: CaseList,
  { index, cases }: CaseIndex,
  search: ExampleSearch,
  model: EmbeddingModel | undefined,
  signal: AbortSignal,
  caller?: ModelCaller,
): Promise<FoundExample[]> {
  const { query, count, except } = search;
  const [vector] = model && query.trim() ? await model.embed([query], signal, caller) : [];
  checkLength(index, vector);
  const terms = index.termsOf(query);
  const seen = new Set<number>();
  const isLeft = (id: number) => !seen.has(id) && !except?.has(cases[id]?.id ?? "");
  const found: FoundExample[] = [];

  function unranked(limit: number): Scored[] {
    const some: Scored[] = [];
    for (let id = 0; id < cases.length && some.length < limit; id++) if (isLeft(id)) some.push({ id, score: 0 });
    return some;
  }

  // Only reading a case tells whether it is the one under evaluation, or has been erased, so more may be needed.
  while (found.length < count) {
    const limit = count + 1 + seen.size;
    const ranked = await rank(index.among(isLeft), terms, vector, limit);
    const next = ranked.length > 0 ? ranked : unranked(limit);
    if (next.length === 0) break;
    for (const { id, score } of next) {
      if (found.length === count) break;
      signal.throwIfAborted();
      seen.add(id);
      const one = await list.at(cases[id]?.position ?? 0);
      if (one && !isEvaluated(one, search)) found.push({ ...typed(one, search), score });
    }
  }
  return found;
}

/** By its inputs and not its id, so that a copy under another id, or in another file, is known too. */
function isEvaluated(one: Case, { evaluated, query, inputs: compared }: ExampleSearch): boolean {
  if (!evaluated) return false;
  const inputs = withNamesOf(one.inputs, new Map(Object.entries(evaluated)));
  const shared = Object.keys(evaluated).filter((name) => Object.hasOwn(inputs, name));
  if (shared.length === 0) return comparedText(withNamesOf(inputs, compared), compared) === query;
  return shared.every((name) => {
    const [own, given] = [inputs[name], evaluated[name]];
    // A file has several forms, so it may be the same one.
    if (isRunFile(given) || asText(own).trim() === asText(given).trim()) return true;
    return digestOfValue(typedCell(own, { type: jsonTypeOf(given) })) === digestOfValue(given);
  });
}

function typed({ id, inputs, expected }: Case, search: ExampleSearch): Omit<FoundExample, "score"> {
  return {
    id,
    inputs: typedValues(withNamesOf(inputs, search.inputs), (name) => search.inputs.get(name)),
    expected: isObject(expected)
      ? typedValues(withNamesOf(expected, search.outputs ?? new Map()), (name) => search.outputs?.get(name))
      : typedCell(expected, search.main),
  };
}
