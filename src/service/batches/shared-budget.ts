import type { Usage } from "../../../schemas/run.js";
import type { Budget } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { addUsage } from "./tally.js";

/** One run's part of a batch's budget. */
export interface Share {
  budget: Budget | undefined;
  /** Gives back what the run did not use. */
  settle(used: Usage): void;
}

type Limit = Exclude<keyof Budget, "timeout_ms">;

/**
 * A budget that many runs draw on at once. Model calls are set aside before a run starts, so their limit is never
 * passed. Tokens and cost are known only afterwards, so fewer runs go at once as their limits come near.
 */
export class SharedBudget {
  /** Set once a run has been refused or cut short for want of budget. */
  exhausted: ChainyardError | undefined;
  private readonly spent: Usage;
  private readonly waiting: (() => void)[] = [];
  private setAside = 0;
  private going = 0;
  /** The most that one run has used. */
  private dearest: Record<Limit, number> | undefined;

  constructor(
    private readonly budget: Budget = {},
    spent: Usage,
  ) {
    this.spent = { ...spent };
  }

  /** Waits for the share of a run that may make this many model calls. One that can reuse calls may get an empty one. */
  async draw(mostCalls: number, mayBeFree: boolean): Promise<Share> {
    while (mostCalls > 0 && this.going > 0 && !this.hasRoomFor(mostCalls))
      await new Promise<void>((resume) => this.waiting.push(resume));
    if (mostCalls > 0 && !mayBeFree && this.noteShortage()) throw this.exhausted;
    return this.hold(mostCalls);
  }

  /** The share of a run that has been started already. */
  hold(mostCalls: number): Share {
    const left = this.left();
    const calls = Math.min(mostCalls, left.max_model_calls);
    const own = { ...left, max_model_calls: this.budget.max_model_calls === undefined ? left.max_model_calls : calls };
    const limits = Object.entries(own).filter(([, most]) => Number.isFinite(most));
    this.setAside += calls;
    this.going += 1;
    return {
      budget: limits.length > 0 ? Object.fromEntries(limits) : undefined,
      settle: (used) => {
        this.setAside -= calls;
        this.going -= 1;
        addUsage(this.spent, used);
        if (used.model_calls > 0) this.noteCost(amountsOf(used));
        for (const resume of this.waiting.splice(0)) resume();
      },
    };
  }

  /** Says whether a limit has been reached, which is then why the batch ends. */
  noteShortage(): boolean {
    const [limit] = Object.entries(this.left(0)).find(([, left]) => left <= 0) ?? [];
    if (limit === undefined) return false;
    const message = `The batch has spent its budget.${limit}. Retry it with a larger budget to run the rest of its cases.`;
    this.exhausted ??= new ChainyardError("budget_exceeded", message);
    return true;
  }

  private left(setAside = this.setAside): Record<Limit, number> {
    const spent = amountsOf(this.spent);
    const leftOf = (limit: Limit, more = 0) =>
      Math.max(0, (this.budget[limit] ?? Number.POSITIVE_INFINITY) - spent[limit] - more);
    return {
      max_model_calls: leftOf("max_model_calls", setAside),
      max_tokens: leftOf("max_tokens"),
      max_cost: leftOf("max_cost"),
    };
  }

  private hasRoomFor(mostCalls: number): boolean {
    const left = this.left();
    const fits = (limit: Limit) =>
      left[limit] >= (this.dearest?.[limit] ?? Number.POSITIVE_INFINITY) * (this.going + 1);
    return left.max_model_calls >= mostCalls && fits("max_tokens") && fits("max_cost");
  }

  private noteCost(used: Record<Limit, number>): void {
    const { max_tokens = 0, max_cost = 0 } = this.dearest ?? {};
    this.dearest = {
      ...used,
      max_tokens: Math.max(max_tokens, used.max_tokens),
      max_cost: Math.max(max_cost, used.max_cost),
    };
  }
}

function amountsOf({ model_calls, input_tokens = 0, output_tokens = 0, cost = 0 }: Usage): Record<Limit, number> {
  return { max_model_calls: model_calls, max_tokens: input_tokens + output_tokens, max_cost: cost };
}
