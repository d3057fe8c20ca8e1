import type { Usage } from "../../../schemas/run.js";
import type { Budget } from "../../../schemas/run-request.js";
import { amountsOf } from "../../chains/engine/spending.js";

/** An amount of each thing that a budget limits. */
export type Amounts = Required<Budget>;

const limits = ["max_model_calls", "max_tokens", "max_cost", "timeout_ms"] as const;

function amounts(of: (limit: keyof Budget) => number): Amounts {
  return {
    max_model_calls: of("max_model_calls"),
    max_tokens: of("max_tokens"),
    max_cost: of("max_cost"),
    timeout_ms: of("timeout_ms"),
  };
}

export const nothing = amounts(() => 0);

export const amountsWithTime = (usage: Usage, ms: number): Amounts => ({ ...amountsOf(usage), timeout_ms: ms });

export const sum = (a: Amounts, b: Amounts) => amounts((limit) => a[limit] + b[limit]);
export const times = (a: Amounts, factor: number) => amounts((limit) => (factor === 0 ? 0 : a[limit] * factor));

/** A lesson is one call of the teacher, which may cost as much as many cases. */
export type Work = "case" | "lesson";

/** What is left of an optimization's budget. */
export class Allowance {
  private spent = nothing;
  private readonly dearest: Record<Work, Amounts> = { case: nothing, lesson: nothing };

  constructor(private readonly budget: Budget = {}) {}

  spend(used: Amounts, cases: number, work: Work): void {
    const aCase = times(used, 1 / Math.max(cases, 1));
    this.spent = sum(this.spent, used);
    this.dearest[work] = amounts((limit) => Math.max(this.dearest[work][limit], aCase[limit]));
  }

  /** What must be left for a lesson with a prompt of this length: two of the dearest, and the prompt with a reply as long. */
  roomForALesson(characters: number): Amounts {
    const { max_tokens, max_cost } = times(this.dearest.lesson, 2);
    return { ...nothing, max_tokens: Math.max(max_tokens, characters / 2), max_cost };
  }

  /** Tokens and cost are known only after a call, so room for two of the dearest cases is never given out. */
  left(kept = nothing): Amounts {
    const margin = { ...times(this.dearest.case, 2), max_model_calls: 0, timeout_ms: 0 };
    return amounts((limit) => {
      const most = this.budget[limit];
      return most === undefined ? Number.POSITIVE_INFINITY : most - this.spent[limit] - margin[limit] - kept[limit];
    });
  }

  /** How many times what is left would pay for this. */
  affords(cost: Amounts): number {
    const left = this.left();
    return Math.min(...limits.filter((limit) => cost[limit] > 0).map((limit) => left[limit] / cost[limit]));
  }

  /** The budget of a batch that leaves `kept` unspent, or nothing where it could make no call. */
  budgetLeaving(kept: Amounts): Budget | undefined {
    const left = this.left(kept);
    const set = limits
      .filter((limit) => this.budget[limit] !== undefined)
      .map((limit) => [limit, limit === "max_cost" ? left[limit] : Math.floor(left[limit])] as const);
    return set.every(([, most]) => most > 0) ? Object.fromEntries(set) : undefined;
  }
}
