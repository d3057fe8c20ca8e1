import type { CaseResult } from "../../../schemas/batch.js";
import type { Trial } from "../../../schemas/optimization.js";
import { digestOfValue } from "../../base/digest.js";
import { hasCode, messageOf } from "../../base/errors.js";
import { type Amounts, amountsWithTime, nothing, sum, times } from "./allowance.js";
import type { Edit } from "./edits.js";
import { type Candidate, type Lab, scoreOf } from "./lab.js";
import type { Role } from "./roles.js";
import type { SplitCase } from "./split-cases.js";

/** A candidate that ran every validation case that was in use at the time. */
export interface Contender extends Candidate {
  trial: Trial;
  scores: number[];
  /** What a case costs. */
  cost: Amounts;
}

export interface Proposal extends Pick<Trial, "method" | "change"> {
  edits: [Role, Edit][];
}

/** The cases that the budget allows for, in the lists in which they are run. */
export interface Samples {
  training: SplitCase[][];
  /** A few first, and more each time. */
  validation: SplitCase[][];
  heldOut: SplitCase[];
}

/** Thrown to end the part of the search that is under way. */
export class OutOfBudget {}

/** With this many right in a row, the lower end of the score's interval is above 0.9. */
export const convincingCases = 50;

export const total = (scores: readonly number[]) => scores.reduce((all, score) => all + score, 0);
const scoresOf = (results: CaseResult[]) => results.map((result) => scoreOf(result) ?? 0);

/** The candidates so far, and the best of them. It always leaves enough of the budget to measure the best. */
export class Search {
  readonly contenders: Contender[] = [];
  /** What the method at work must leave for those after it. */
  keptForLater = nothing;
  private readonly tried = new Set<string>();
  private chosen: Contender | undefined;

  constructor(
    readonly lab: Lab,
    readonly samples: Samples,
    private readonly original: Candidate,
    private readonly originalCost: Amounts,
  ) {}

  get best(): Contender {
    if (!this.chosen) throw new OutOfBudget();
    return this.chosen;
  }

  /** What no trial may spend. */
  get kept(): Amounts {
    return sum(this.costToMeasure(this.chosen?.cost ?? this.originalCost), this.keptForLater);
  }

  async begin(): Promise<void> {
    this.tried.add(digestOfValue(this.original.spec));
    await this.validate(this.original, this.note({ change: "the original" }), false);
  }

  /**
   * Nothing can beat a best that misses no validation case. A few cases say little, though, so it is given more, which
   * later candidates then run too, until it misses one or has shown enough.
   */
  async isPerfect(): Promise<boolean> {
    const { scores, trial } = this.best;
    while (!scores.some((score) => score < 1)) {
      const more = this.lab.split.validation.slice(scores.length, Math.min(2 * scores.length, convincingCases));
      if (more.length === 0) return true;
      scores.push(...scoresOf(await this.run(this.best, more)));
      this.samples.validation.push(more);
      noteScores(trial, scores);
    }
    return false;
  }

  /** Runs a candidate on cases. The original's calls are reused, as they will be when the best is measured. */
  async run(candidate: Candidate, cases: SplitCase[], parent?: Candidate): Promise<CaseResult[]> {
    const baseline = this.original.batches.has(cases) ? this.original : parent;
    const batch = await this.lab.run(candidate, cases, this.kept, baseline);
    if (!batch?.isWhole) throw new OutOfBudget();
    return batch.results;
  }

  /** Tries a change to the best candidate, and drops it as soon as it falls well behind. */
  async race(proposal: Proposal): Promise<void> {
    const made = await this.make(this.best, proposal);
    if (made && (await this.mayGain(made.candidate))) await this.validate(made.candidate, made.trial, true);
  }

  /** Tries a change on a few training cases. If it beats its parent there, it runs all validation cases. */
  async audition(parent: Contender, proposal: Proposal, cases: SplitCase[]): Promise<void> {
    const made = await this.make(parent, proposal);
    if (!made) return;
    const [before, after] = [await this.run(parent, cases), await this.run(made.candidate, cases, parent)];
    if (total(scoresOf(after)) > total(scoresOf(before))) await this.validate(made.candidate, made.trial, false);
  }

  /** Where the best misses only a few cases, those are the cheapest way to find that a candidate cannot beat it. */
  private async mayGain(candidate: Candidate): Promise<boolean> {
    const { scores } = this.best;
    const missed = this.samples.validation.flat().filter((_, index) => (scores[index] ?? 0) < 1);
    if (missed.length > scores.length / 4) return true;
    const toBeat = scores.filter((score) => score < 1);
    return scoresOf(await this.run(candidate, missed)).some((score, index) => score > (toBeat[index] ?? 0));
  }

  private note(about: Omit<Trial, "outcome" | "cases">): Trial {
    const trial = { ...about, outcome: "dropped", cases: 0 };
    this.lab.job.progress.trials.push(trial);
    return trial;
  }

  /** Nothing for a candidate that has been tried already, or that is not valid. */
  private async make(parent: Contender, { edits, ...about }: Proposal) {
    const merged = new Map(parent.edits);
    for (const [role, edit] of edits) merged.set(role, { ...merged.get(role), ...edit });
    const note = () =>
      this.note({
        ...about,
        path: edits.length === 1 ? edits[0]?.[0].path : undefined,
        parent: this.lab.job.progress.trials.indexOf(parent.trial),
      });
    try {
      const candidate = await this.lab.build(merged);
      const digest = digestOfValue(candidate.spec);
      if (this.tried.has(digest)) return undefined;
      this.tried.add(digest);
      return { candidate, trial: note() };
    } catch (error) {
      if (!hasCode(error, "invalid_chain") && !hasCode(error, "too_large")) throw error;
      Object.assign(note(), { outcome: "invalid", change: `${about.change}: ${messageOf(error)}` });
      return undefined;
    }
  }

  private async validate(candidate: Candidate, trial: Trial, mayDrop: boolean): Promise<void> {
    const scores: number[] = [];
    let spent = nothing;
    for (const cases of this.samples.validation) {
      if (mayDrop && isBehind(scores, this.best.scores)) return;
      scores.push(...scoresOf(await this.run(candidate, cases)));
      const batch = candidate.batches.get(cases);
      if (batch) spent = sum(spent, amountsWithTime(batch.usage, batch.elapsedMs));
      noteScores(trial, scores);
    }
    const contender = { ...candidate, trial, scores, cost: times(spent, 1 / scores.length) };
    this.contenders.push(contender);
    trial.outcome = "scored";
    if (!this.beatsTheBest(contender)) return;
    if (this.chosen) this.chosen.trial.outcome = "scored";
    trial.outcome = "chosen";
    this.chosen = contender;
    this.lab.job.progress.spec = contender.spec;
  }

  /** A tie goes to the original, and otherwise to one that takes far fewer tokens. */
  private beatsTheBest({ scores, cost }: Contender): boolean {
    const { chosen } = this;
    if (!chosen) return true;
    if (this.lab.allowance.affords(times(cost, this.samples.heldOut.length)) < 1) return false;
    const gain = total(scores) - total(chosen.scores);
    return gain > 1e-9 || (gain >= 0 && chosen.edits.size > 0 && cost.max_tokens < 0.75 * chosen.cost.max_tokens);
  }

  private costToMeasure(cost: Amounts): Amounts {
    return sum(times(cost, 1.15 * this.samples.heldOut.length), this.originalCost);
  }
}

function noteScores(trial: Trial, scores: number[]): void {
  Object.assign(trial, { score: Number((total(scores) / scores.length).toFixed(6)), cases: scores.length });
}

/** Whether the first scores cannot catch up with the rival's, or trail them by more than chance is likely to undo. */
function isBehind(scores: number[], rival: number[]): boolean {
  const lead = total(scores) - total(rival.slice(0, scores.length));
  const toGain = total(rival.slice(scores.length).map((score) => 1 - score));
  return lead + toGain < 0 || lead < -0.6 * Math.sqrt(scores.length);
}
