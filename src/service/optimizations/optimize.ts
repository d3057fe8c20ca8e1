import { ChainyardError } from "../../base/errors.js";
import { type Amounts, amountsWithTime, nothing, times } from "./allowance.js";
import { searchExamples } from "./by-examples.js";
import { searchInstructions } from "./by-instructions.js";
import { compare, warnOfCasesLeftOut } from "./compare.js";
import { type Job, Lab, scoreOf } from "./lab.js";
import { warn } from "./record.js";
import { convincingCases, OutOfBudget, type Samples, Search } from "./search.js";
import type { Split, SplitCase } from "./split-cases.js";
import type { TrialBatch } from "./trial-batches.js";

const fewCases = 4;
const casesInAMinibatch = 6;
/** The shares of the budget that one pass over each part may take. */
const shares = { heldOut: 1 / 6, validation: 1 / 10, training: 1 / 10 };
const keptForInstructions = 0.4;

/** Measures the original, searches by each method, and measures the best. All that it finds goes into the job's progress. */
export async function optimize(job: Job): Promise<void> {
  const { plan, progress } = job;
  const lab = await Lab.open(job);
  const { allowance, split } = lab;
  const original = await lab.build(new Map());

  // A few cases show what one costs, and so how many the budget allows for.
  progress.stage = "before";
  const first = split.validation.slice(0, fewCases);
  const probe = usable(await lab.run(original, first, nothing));
  const cost = costOfACase(probe);
  const samples = samplesOf(split, first, allowance.affords(cost));
  const before = usable(await lab.run(original, samples.heldOut, nothing));
  progress.before = compare(before, before).before;

  const search = new Search(lab, samples, original, cost);
  const byInstructions = plan.methods.includes("instructions");
  const isBegun = await withinBudget(() => search.begin());
  let isComplete = isBegun;
  if (isBegun && plan.methods.includes("examples")) {
    progress.stage = "examples";
    search.keptForLater = times(allowance.left(search.kept), byInstructions ? keptForInstructions : 0);
    isComplete = await withinBudget(() => searchExamples(search));
    search.keptForLater = nothing;
  }
  if (isBegun && byInstructions) {
    progress.stage = "instructions";
    isComplete = (await withinBudget(() => searchInstructions(search))) && isComplete;
  }
  if (!isComplete && search.contenders.length < 2) {
    const message = "The budget was spent before any change had run all of the validation cases. Give it more.";
    warn(progress, "budget_exceeded", message);
  }

  progress.stage = "after";
  const best = isBegun ? search.best : original;
  const after = usable(await lab.run(best, samples.heldOut, nothing, original));
  Object.assign(progress, compare(before, after));
  warnOfCasesLeftOut(progress, before, after);
  const scores = isBegun ? search.best.scores : [0];
  if (scores.length < convincingCases && Math.min(...scores) === 1 && (progress.after?.mean ?? 1) < 1) {
    const lack = scores.length < split.validation.length ? "a larger budget" : "more cases";
    const message = `The search ended at a perfect score on only ${scores.length} validation cases, which the held-out cases did not bear out. With ${lack} it could go on.`;
    warn(progress, "too_few_cases", message);
  }
}

/** Says whether the work came to its own end. */
async function withinBudget(work: () => Promise<void>): Promise<boolean> {
  try {
    await work();
    return true;
  } catch (thrown) {
    if (thrown instanceof OutOfBudget) return false;
    throw thrown;
  }
}

function costOfACase({ usage, elapsedMs, results }: TrialBatch): Amounts {
  const cost = times(amountsWithTime(usage, elapsedMs), 1 / results.length);
  // The original may make no call on these cases, where a candidate will.
  return { ...cost, max_model_calls: Math.max(cost.max_model_calls, 1) };
}

function samplesOf(split: Split, first: SplitCase[], affordable: number): Samples {
  const some = (part: keyof typeof shares) => split[part].slice(0, Math.max(fewCases, affordable * shares[part]));
  const [training, validation] = [some("training"), some("validation")];
  const samples: Samples = { training: [], validation: [first], heldOut: some("heldOut") };
  for (let from = 0; from < training.length; from += casesInAMinibatch)
    samples.training.push(training.slice(from, from + casesInAMinibatch));
  for (let from = first.length; from < validation.length; from *= 3)
    samples.validation.push(validation.slice(from, 3 * from));
  return samples;
}

/** A batch whose scores say something about the chain. */
function usable(batch: TrialBatch | undefined): TrialBatch {
  const ended = batch?.results.filter(({ status }) => status !== "cancelled") ?? [];
  if (!batch || ended.length === 0)
    throw new ChainyardError("budget_exceeded", "The budget is too small to measure the chain. Give it more.");
  const [{ error, scores } = { scores: {} }] = ended;
  if (ended.every((each) => ["model_failed", "model_unavailable"].includes(each.error?.code ?? "")))
    throw new ChainyardError("model_failed", `The model failed on every case. The first: ${error?.message}`);
  if (ended.some((each) => scoreOf(each) !== undefined)) return batch;
  const [why = "No scorer had anything to judge."] = Object.values(scores).flatMap((each) => each.error?.message ?? []);
  throw new ChainyardError("invalid_output", `No case got a score. The first: ${why}`);
}
