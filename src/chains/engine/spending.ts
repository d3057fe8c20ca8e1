import type { RunError, Usage } from "../../../schemas/run.js";
import type { Budget } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import type { ModelReply } from "../../connectors/models/model.js";
import { type Entry, wasMade } from "./entry.js";

/** What a run has spent on models, held to its budget. Concurrent branches share it. */
export class Spending {
  readonly usage: Usage;
  private unpriced: Set<string> | undefined;

  constructor(
    earlier: Entry[],
    private readonly budget: Budget | undefined,
    private readonly mostCalls: number,
  ) {
    this.usage = usageOf(earlier);
  }

  /** Counts a call before it is made, so that concurrent ones cannot overdraw. Tokens and cost are known only after. */
  reserveCall(): void {
    const spent = amountsOf(this.usage);
    refuseAt(this.mostCalls, "limits.run_model_calls", spent.max_model_calls);
    if (this.budget) for (const limit of spendingLimits) refuseAt(this.budget[limit], `budget.${limit}`, spent[limit]);
    this.usage.model_calls += 1;
  }

  /** Nobody knows what a lost try used, so each counts as the one that was answered. */
  count(reply: ModelReply, tries = 1): void {
    for (let each = 0; each < tries; each++) addReply(this.usage, reply);
  }

  /** Says, once for each model, that a budget of cost cannot count its calls. */
  unpricedWarning({ model, cost, input_tokens }: ModelReply): RunError | undefined {
    if (this.budget?.max_cost === undefined || cost !== undefined || this.unpriced?.has(model)) return undefined;
    this.unpriced = new Set(this.unpriced).add(model);
    const why = input_tokens === undefined ? "reported no usage" : "has no `price` in the settings";
    return {
      code: "unpriced_model",
      message: `The model "${model}" ${why}, so budget.max_cost does not count its calls.`,
    };
  }
}

/** A usage, in the terms of a budget. */
export type Spent = Required<Omit<Budget, "timeout_ms">>;

export const spendingLimits = ["max_model_calls", "max_tokens", "max_cost"] as const;

/** The limit of its budget that ended a run. */
export function limitReachedIn(error: RunError | undefined): keyof Spent | undefined {
  return spendingLimits.find((limit) => error?.needs === `budget.${limit}`);
}

export function amountsOf({ model_calls, input_tokens = 0, output_tokens = 0, cost = 0 }: Usage): Spent {
  return { max_model_calls: model_calls, max_tokens: input_tokens + output_tokens, max_cost: cost };
}

export function usageOf(entries: Entry[]): Usage {
  const usage: Usage = { model_calls: 0, input_tokens: 0, output_tokens: 0 };
  for (const entry of entries) {
    if (entry.type !== "model" || !wasMade(entry)) continue;
    const { reply, tries = 1 } = entry;
    usage.model_calls += tries;
    for (let each = 0; reply && each < tries; each++) addReply(usage, reply);
  }
  return usage;
}

/** Missing usage is not zero: a count stays out until some reply gives it. */
function addReply(usage: Usage, reply: ModelReply): void {
  const sum = (sofar: number | undefined, more: number | undefined) =>
    more === undefined ? sofar || undefined : (sofar ?? 0) + more;
  usage.input_tokens = sum(usage.input_tokens, reply.input_tokens);
  usage.output_tokens = sum(usage.output_tokens, reply.output_tokens);
  if (reply.cached_input_tokens) usage.cached_input_tokens = sum(usage.cached_input_tokens, reply.cached_input_tokens);
  if (reply.reasoning_tokens) usage.reasoning_tokens = sum(usage.reasoning_tokens, reply.reasoning_tokens);
  if (reply.cost !== undefined) usage.cost = Number(((usage.cost ?? 0) + reply.cost).toPrecision(12));
}

function refuseAt(most: number | undefined, name: string, spent: number): void {
  if (most === undefined || spent < most) return;
  throw new ChainyardError(
    "budget_exceeded",
    `The run needs another model call, but has spent ${spent} of its ${name} (${most}).`,
    { needs: name },
  );
}
