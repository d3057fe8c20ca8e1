import type { Case } from "../../../schemas/dataset.js";
import { fromJson } from "../../../schemas/json-text.js";
import { digestOf, digestOfValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { ballotOf } from "../../chains/kinds/comparison/vote.js";
import type { OptimizationPlan } from "./record.js";

/** Three for each part. */
const fewestCases = 9;
/** More would narrow an interval by little, and are better used as nearest examples. */
const mostInAPart = 500;

export interface SplitCase extends Case {
  user: string | null;
}

export interface Split {
  /** Each part in an order that the seed decides. */
  training: SplitCase[];
  validation: SplitCase[];
  heldOut: SplitCase[];
  /** The ids that are no trial's examples: the held-out cases, their copies, and the validation cases' copies. */
  withheld: string[];
  counts: OptimizationPlan["split"];
}

/** A copy in an order that depends only on `salt`. */
export function shuffled<Item>(items: readonly Item[], salt: string): Item[] {
  const keyed = items.map((item, index) => ({ item, key: digestOf(`${salt} ${index}`) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item);
}

/**
 * Splits the cases that can be scored into thirds. Of those with the same inputs only the first is used, whatever their vars
 * and history: an example shows just the inputs, so it would give away the answer of a held-out copy.
 */
export async function splitCases(
  rows: () => AsyncIterable<{ data: string; user_id: string | null }>,
  { scorers, inputNames, dataset, seed }: Pick<OptimizationPlan, "scorers" | "inputNames" | "dataset" | "seed">,
): Promise<Split> {
  const needsExpected = scorers.every(({ chain }) => !chain);
  const copies = new Map<string, string[]>();
  for await (const { data } of rows()) {
    const { id, inputs, vars, history, expected } = fromJson<Case>(data);
    if (needsExpected && expected === undefined) continue;
    const asked = inputNames.length > 0 ? inputNames.map((name) => ballotOf(inputs[name] ?? "")) : { vars, history };
    const key = digestOfValue([seed, asked]);
    if (!copies.get(key)?.push(id)) copies.set(key, [id]);
  }
  if (copies.size < fewestCases) throw tooFew(dataset, copies.size, needsExpected);

  const groups = [...copies.keys()].sort().map((key) => copies.get(key) ?? []);
  const size = Math.min(Math.floor(groups.length / 3), mostInAPart);
  const places = new Map(groups.slice(0, 2 * size + mostInAPart).map(([id], place) => [id, place]));
  const used: SplitCase[] = [];
  for await (const { data, user_id } of rows()) {
    const one = fromJson<Case>(data);
    const place = places.get(one.id);
    if (place !== undefined) used[place] = { ...one, user: user_id };
  }
  return {
    heldOut: used.slice(0, size),
    validation: used.slice(size, 2 * size),
    training: used.slice(2 * size),
    withheld: groups.slice(0, 2 * size).flatMap((ids, place) => (place < size ? ids : ids.slice(1))),
    counts: { training: groups.length - 2 * size, validation: size, held_out: size },
  };
}

function tooFew(dataset: string | undefined, count: number, needsExpected: boolean): ChainyardError {
  const message =
    `The data set "${dataset}" has too few cases to split: ${count} with different inputs${needsExpected ? ' and an "expected"' : ""}. ` +
    `It takes at least ${fewestCases} to learn from some, choose by others and measure on the rest, and about 100 to show a gain clearly.`;
  return new ChainyardError("invalid_request", message, {
    errors: [{ path: "/dataset", code: "too_few_cases", message }],
  });
}
