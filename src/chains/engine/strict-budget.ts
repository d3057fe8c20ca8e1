import { toJson } from "../../../schemas/json-text.js";
import type { RunError } from "../../../schemas/run.js";
import type { Budget } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { textOf } from "../../connectors/models/message.js";
import type { ModelReply, ModelRequest, ResolvedModel } from "../../connectors/models/model.js";
import { amountsOf, type Spending } from "./spending.js";

/** An answer with no `max_tokens` is taken to need this many. A higher limit would be refused by some models. */
const usualAnswer = 4096;
/** Some providers refuse a lower `max_tokens`. */
const shortestAnswer = 16;

interface CallInFlight {
  max_tokens: number;
  max_cost: number;
  ended: Promise<unknown>;
}

/** Keeps a run within its tokens and cost, as far as a call's can be known before it is made. */
export class StrictBudget {
  private readonly inFlight = new Set<CallInFlight>();

  constructor(
    private readonly budget: Budget,
    private readonly spending: Spending,
  ) {}

  /** Makes the call once there is room for it. The last that fits gets a shorter answer. `call` counts what it used. */
  async make(
    request: ModelRequest,
    { input = 0, output = 0 }: Partial<NonNullable<ResolvedModel["price"]>> = {},
    call: (request: ModelRequest) => Promise<ModelReply>,
  ): Promise<ModelReply> {
    const prompt = promptTokensOf(request);
    const wanted = request.max_tokens ?? usualAnswer;
    const room = () => {
      const moneyLeft = this.left("max_cost") * 1e6 - prompt * input;
      const affordable = moneyLeft < 0 ? 0 : output === 0 ? wanted : moneyLeft / output;
      return Math.floor(Math.min(wanted, this.left("max_tokens") - prompt, affordable));
    };
    while (room() < wanted && this.inFlight.size > 0)
      await Promise.race(Array.from(this.inFlight, ({ ended }) => ended));
    const answer = room();
    if (answer < Math.min(wanted, shortestAnswer)) {
      this.spending.usage.model_calls -= 1;
      throw tooDear().with({ undelivered: true });
    }

    const made = call(answer < wanted ? { ...request, max_tokens: answer } : request);
    const end = () => this.inFlight.delete(held);
    const max_cost = (prompt * input + answer * output) / 1e6;
    const held: CallInFlight = { max_tokens: prompt + answer, max_cost, ended: made.then(end, end) };
    this.inFlight.add(held);
    const reply = await made;
    return answer < wanted && reply.finish_reason === "length" ? { ...reply, over_budget: true } : reply;
  }

  private left(limit: "max_tokens" | "max_cost"): number {
    let left = (this.budget[limit] ?? Number.POSITIVE_INFINITY) - amountsOf(this.spending.usage)[limit];
    for (const call of this.inFlight) left -= call[limit];
    return left;
  }
}

export function tooDear(): ChainyardError {
  const message = "The run's next model call does not fit in what is left of its budget.max_tokens or budget.max_cost.";
  return new ChainyardError("budget_exceeded", message);
}

/** Whether more tokens or money would have let the run go on. */
export function wasTooDear(error: RunError | undefined): boolean {
  return error?.code === "budget_exceeded" && /budget\.max_(tokens|cost)/.test(error.message);
}

/** Three bytes to a token is a little too many tokens for English, and about right for Chinese. Files are not counted. */
function promptTokensOf({ messages, tools, schema }: ModelRequest): number {
  const texts = [...messages.map(textOf), ...[tools, schema].flatMap((part) => (part ? toJson(part) : []))];
  return texts.reduce((tokens, text) => tokens + 4 + Math.ceil(Buffer.byteLength(text) / 3), 0);
}
