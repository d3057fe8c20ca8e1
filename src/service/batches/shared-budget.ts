import type { Usage } from "../../../schemas/run.js";
import type { Budget } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { amountsOf, spendingLimits as limits, type Spent } from "../../chains/engine/spending.js";
import { addUsage } from "./tally.js";

/** One run's part of a batch's budget. */
export interface Share {
  budget: Budget | undefined;
  /** The limits of which it has all that is left, so that a run that needs more ends the batch. */
  hasAllOf: Limit[];
  /** Gives back what the run did not use. */
  settle(used: Usage): void;
}

type Limit = keyof Spent;

function each(amount: (limit: Limit) => number): Spent {
  return { max_model_calls: amount("max_model_calls"), max_tokens: amount("max_tokens"), max_cost: amount("max_cost") };
}

/**
 * A budget that many runs draw on at once. Each run's share is set aside before it starts, so together they never pass
 * it. What a run needs of tokens and cost is guessed from the runs before it, and the first runs alone.
 */
export class SharedBudget {
  /** Set once a run has been refused or cut short for want of budget. */
  exhausted: ChainyardError | undefined;
  private readonly spent: Usage;
  private readonly waiting: (() => void)[] = [];
  private readonly shares = new Set<Spent>();
  /** The most that one run has used. */
  private dearest: Spent | undefined;
  private casesGoing = 0;

  constructor(
    private readonly budget: Budget = {},
    spent: Usage,
    private readonly concurrency: number,
  ) {
    this.spent = { ...spent };
  }

  /**
   * Waits until what is left should pay for all of a case's runs, and of those that are going. Otherwise the end of the
   * budget would buy answers that are never scored. Call what it gives when the case is over.
   */
  async admitCase(mostCalls: number, runs: number): Promise<() => void> {
    const cost = (limit: Limit) =>
      limit === "max_model_calls" ? mostCalls : runs * (this.dearest?.[limit] ?? this.unspent(limit));
    const fits = (limit: Limit) => !this.isSet(limit) || (this.casesGoing + 1) * cost(limit) <= this.unspent(limit);
    while (this.casesGoing > 0 && !limits.every(fits)) await this.nextChange();
    this.casesGoing += 1;
    return () => {
      this.casesGoing -= 1;
      this.announceChange();
    };
  }

  /**
   * Waits for the share of a run that may make this many model calls, and has outgrown so many shares already. One that
   * can reuse calls may get an empty one.
   */
  async draw(mostCalls: number, mayBeFree: boolean, outgrown: number): Promise<Share> {
    const fits = (limit: Limit) => this.wanted(limit, mostCalls, outgrown) <= this.free(limit);
    while (mostCalls > 0 && this.shares.size > 0 && !limits.every(fits)) await this.nextChange();
    if (mostCalls > 0 && !mayBeFree) {
      const reached = limits.filter((limit) => this.unspent(limit) <= 0);
      if (reached.length > 0) this.exhaust(reached);
      if (this.exhausted) throw this.exhausted;
    }
    return this.setAside(each((limit) => Math.min(this.wanted(limit, mostCalls, outgrown), this.free(limit))));
  }

  /** For a run that an earlier pass started. Its share is not known, so no other is given out while it goes. */
  hold(): Share {
    return { ...this.setAside(each(() => Number.POSITIVE_INFINITY)), hasAllOf: [] };
  }

  /** Ends the batch, since what is left of these limits does not pay for a case. */
  exhaust(reached: Limit[]): void {
    const names = reached.map((limit) => `budget.${limit}`).join(" or ");
    const message = `The batch has spent its ${names}. Retry it with a larger budget to run the rest of its cases.`;
    this.exhausted ??= new ChainyardError("budget_exceeded", message);
  }

  private setAside(own: Spent): Share {
    const set = limits.filter((limit) => this.isSet(limit));
    this.shares.add(own);
    return {
      budget: set.length > 0 ? Object.fromEntries(set.map((limit) => [limit, own[limit]])) : undefined,
      hasAllOf: set.filter((limit) => own[limit] >= this.unspent(limit)),
      settle: (used) => {
        this.shares.delete(own);
        addUsage(this.spent, used);
        if (used.model_calls > 0)
          this.dearest = each((limit) => Math.max(this.dearest?.[limit] ?? 0, amountsOf(used)[limit]));
        this.announceChange();
      },
    };
  }

  private nextChange(): Promise<void> {
    return new Promise((resume) => this.waiting.push(resume));
  }

  private announceChange(): void {
    for (const resume of this.waiting.splice(0)) resume();
  }

  /** Several times the dearest run so far, or more where the budget has plenty for all that go at once. */
  private wanted(limit: Limit, mostCalls: number, outgrown: number): number {
    if (mostCalls === 0 || !this.isSet(limit)) return 0;
    const unspent = this.unspent(limit);
    const plenty = unspent / (2 * this.concurrency);
    // A call that a crash lost is made again.
    if (limit === "max_model_calls") return Math.max(mostCalls, Math.floor(plenty));
    const guess = Math.max(4 * (this.dearest?.[limit] ?? unspent), plenty) * 4 ** outgrown;
    return Math.min(limit === "max_tokens" ? Math.ceil(guess) : guess, unspent);
  }

  private isSet(limit: Limit): boolean {
    return this.budget[limit] !== undefined;
  }

  private unspent(limit: Limit): number {
    return Math.max(0, (this.budget[limit] ?? Number.POSITIVE_INFINITY) - amountsOf(this.spent)[limit]);
  }

  private free(limit: Limit): number {
    let free = this.unspent(limit);
    if (this.isSet(limit)) for (const share of this.shares) free -= share[limit];
    return Math.max(0, free);
  }
}
