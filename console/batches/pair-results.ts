import type { CaseResult } from "../../schemas/batch.js";
import { readable } from "../view/values.js";

export interface Pair {
  before: CaseResult;
  after: CaseResult;
  /** With several scorers, a case can be both. */
  isWorse: boolean;
  isBetter: boolean;
}

/** The cases that both batches have, paired as the service pairs a baseline's: by inputs, then by an id that was given. */
export function pairResults(earlier: CaseResult[], later: CaseResult[]): Pair[] {
  const byId = new Map(earlier.map((result) => [result.case_id, result]));
  const byInputs = new Map(earlier.toReversed().map((result) => [inputsOf(result), result]));
  return later.flatMap((after, index) => {
    const [named, inputs] = [byId.get(after.case_id), inputsOf(after)];
    const same = named && inputsOf(named) === inputs ? named : byInputs.get(inputs);
    const before = same ?? (after.case_id === String(index + 1) ? undefined : named);
    if (!before) return [];
    const changes = Object.entries(after.scores).map(([name, { score }]) => {
      const was = before.scores[name]?.score;
      return score === undefined || was === undefined ? 0 : score - was;
    });
    return [{ before, after, isWorse: changes.some((by) => by < 0), isBetter: changes.some((by) => by > 0) }];
  });
}

/** The same for a cell that one chain reads as text and another as a number. */
function inputsOf({ inputs }: CaseResult): string {
  const names = Object.keys(inputs).sort();
  return JSON.stringify(names.map((name) => [name, readable(inputs[name])]));
}
