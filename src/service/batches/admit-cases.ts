import type { Case } from "../../../schemas/dataset.js";
import { type JsonSchema, pointerTo } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { inGroups } from "../../base/bounded/in-groups.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { inputNames } from "../../chains/compiler/required-inputs.js";
import { charactersAtATime } from "../datasets/datasets.js";
import { NumberMarks } from "../datasets/numbers.js";
import { noCases, type PlacedCase } from "../datasets/row.js";
import { typedCase } from "../datasets/typed-case.js";
import type { NewBatchCase } from "../store/batch-cases.js";
import { casesAtATime } from "../store/datasets.js";
import { type Baseline, baselineCaseOf, digestOfInputs, pairWith } from "./baseline.js";
import type { KeepFiles } from "./case-files.js";
import { checkExpected } from "./match.js";
import { type BatchChains, placed } from "./plan-batch.js";
import type { BatchPlan } from "./record.js";
import { scorerInputNames } from "./scorers.js";

/** With more column names than this, they are not all kept, and the scorers go unchecked. */
const mostNames = 10_000;

export interface Admission {
  plan: BatchPlan;
  chains: BatchChains;
  baseline: Baseline | undefined;
  reuse: boolean;
  keepFiles: KeepFiles;
  write(rows: NewBatchCase[]): Promise<void>;
}

/** Checks every case against the chain, pairs it with the baseline's and writes it, before any is run. */
export async function admitCases(
  cases: AsyncIterable<PlacedCase>,
  { plan, chains, baseline, reuse, keepFiles, write }: Admission,
): Promise<{ total: number; haveExpected: boolean; seemScored: boolean }> {
  const { chain } = chains.chain;
  const scorerNames = plan.scorers.map(({ name }) => name);
  // Another scorer may have its own use for what a case expects.
  const onlyMatches = chains.scorers.length > 0 && chains.scorers.every((scorer) => !scorer);
  const given = new Set(scorerInputNames);
  let [total, paired, haveExpected] = [0, 0, false];

  const marks = new NumberMarks();
  function checkNumber(cell: unknown, schema: JsonSchema | undefined): void {
    const complaint = marks.complaintAt(cell, schema);
    if (complaint) throw new ChainyardError("invalid_input", complaint);
  }

  async function* checked(): AsyncGenerator<NewBatchCase> {
    for await (const { case: written, place, user } of cases) {
      let typed: Case;
      try {
        typed = await keepFiles(typedCase(written, chain, checkNumber), user);
        requireOwnColumns(typed, chain);
        chain.admit(typed.inputs, typed.vars ?? {});
        if (onlyMatches) checkExpected(typed.expected, chain.outputShape);
      } catch (error) {
        throw placed(error, `In the case "${written.id}"${place ? ` at ${place}` : ""}: `, `/cases/${total}`);
      }
      for (const name of Object.keys(typed.inputs)) if (given.size < mostNames) given.add(name);
      haveExpected ||= typed.expected !== undefined;
      const inputs_digest = digestOfInputs(typed.inputs);
      yield {
        position: ++total,
        case_id: typed.id,
        inputs_digest,
        user_id: user ?? null,
        baseline: null,
        data: toJson(typed),
      };
    }
  }

  const heavy = { weight: charactersAtATime, of: (row: NewBatchCase) => row.data.length };
  for await (const rows of inGroups(checked(), casesAtATime, heavy)) {
    const earlier = baseline ? await pairWith(baseline, rows) : [];
    for (const [index, row] of rows.entries()) {
      const pair = earlier[index];
      if (!pair) continue;
      row.baseline = toJson(baselineCaseOf(pair, scorerNames, reuse));
      paired += 1;
    }
    await write(rows);
  }
  if (total === 0) throw noCases();
  if (baseline && paired === 0) {
    const message = "No case has the inputs or the id of a case that the baseline ran, so there is nothing to compare.";
    throw new ChainyardError("invalid_request", message);
  }
  if (!haveExpected) given.delete("expected");
  if (given.size < mostNames - 1) checkScorers(scorerNames, chains, given);
  const seemScored = [...given].some((name) => /^expected/i.test(name) && !chain.requirements.has(name));
  return { total, haveExpected, seemScored };
}

/** The user sees a column of that name, so "is required" alone would puzzle them. */
function requireOwnColumns({ inputs }: Case, { requirements }: CheckedChain): void {
  for (const name of ["id", "expected"]) {
    if (!requirements.has(name) || Object.hasOwn(inputs, name) || !inputNames(requirements, "always").includes(name))
      continue;
    const message = `The input "${name}" is required. A column of that name is the case's own, so call the input's "inputs.${name}".`;
    throw new ChainyardError("missing_input", message);
  }
}

/** A scorer that reads what no case has would fail on all of them, after they have been paid for. */
function checkScorers(names: string[], { scorers }: BatchChains, given: Set<string>): void {
  for (const [index, name] of names.entries()) {
    const requirements = scorers[index]?.chain.requirements ?? new Map();
    const lacking = inputNames(requirements, "always").find((input) => !given.has(input));
    if (lacking === undefined) continue;
    const hint = didYouMean(lacking, given) || " A scorer gets a case's inputs, output, outputs and expected.";
    const message = `The scorer "${name}" needs "${lacking}", which no case has.${hint}`;
    const errors = [{ path: pointerTo("/scorers", name), code: "missing_input", message }];
    throw new ChainyardError("missing_input", message, { errors });
  }
}
