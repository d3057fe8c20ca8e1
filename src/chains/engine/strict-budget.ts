import { setImmediate as nextTurn } from "node:timers/promises";
import { toJson } from "../../../schemas/json-text.js";
import type { Budget } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { filesIn, textOf } from "../../connectors/models/message.js";
import type { ModelReply, ModelRequest, ResolvedModel } from "../../connectors/models/model.js";
import { accepts } from "../../connectors/models/policy/with-files.js";
import type { FileContents } from "./files.js";
import { amountsOf, type Spending } from "./spending.js";

/** A call with no `max_tokens` waits for room for the usual answer, and needs no ceiling with room for the longest. */
const usualAnswer = 4096;
const longestAnswer = 131_072;
/** Some providers refuse a lower `max_tokens`. */
const shortestAnswer = 16;
/** What a server refuses is remembered for each value of `max_tokens`, so ceilings take few values. */
const ceilingStep = 1024;
/** A guess, for an image or for the pictures of a PDF's pages. */
const pictureTokens = 3000;

type Limit = "max_tokens" | "max_cost";

/** The longest answer that fits, and the limit that decides it. */
interface Room {
  tokens: number;
  limit: Limit;
}

interface CallInFlight extends Record<Limit, number> {
  ended: Promise<unknown>;
}

/** Keeps a run within its tokens and cost, as far as a call's can be known before it is made. */
export class StrictBudget {
  private readonly inFlight = new Set<CallInFlight>();
  /** The calls that have yet to take their part of what is left. */
  private starting = 0;

  constructor(
    private readonly budget: Budget,
    private readonly spending: Spending,
    private readonly files: FileContents,
  ) {}

  /** Makes the call once there is room for it, with an answer no longer than fits. `call` counts what it used. */
  async make(
    request: ModelRequest,
    model: ResolvedModel,
    { signal, tries = 1 }: { signal: AbortSignal; tries?: number },
    call: (request: ModelRequest, ceiling?: number) => Promise<ModelReply>,
  ): Promise<ModelReply> {
    if ((this.budget.max_tokens ?? this.budget.max_cost) === undefined) return call(request);
    const { input = 0, output = 0 } = model.price ?? {};
    const prompt = await this.promptTokensOf(request, model, signal);
    const wanted = request.max_tokens ?? usualAnswer;
    const room = (sharers = 1): Room => {
      const tokens = this.left("max_tokens") / sharers / tries - prompt;
      const money = (this.left("max_cost") / sharers / tries) * 1e6 - prompt * input;
      const affordable = money < 0 ? 0 : output === 0 ? Number.POSITIVE_INFINITY : money / output;
      return {
        tokens: Math.floor(Math.min(tokens, affordable)),
        limit: tokens < affordable ? "max_tokens" : "max_cost",
      };
    };

    // Lanes that start together share the room, or the first would hold it all and the others wait.
    this.starting += 1;
    await nextTurn();
    while (room().tokens < wanted && this.inFlight.size > 0)
      await Promise.race(Array.from(this.inFlight, ({ ended }) => ended));
    const { limit, tokens: fits } = room();
    const ownPart = room(this.starting).tokens;
    this.starting -= 1;
    if (fits < Math.min(wanted, shortestAnswer)) {
      this.spending.usage.model_calls -= 1;
      throw tooDear(limit).with({ undelivered: true });
    }

    const isShortened = fits < wanted;
    const ceiling = isShortened || request.max_tokens !== undefined ? undefined : ceilingFor(ownPart);
    const answer = isShortened ? fits : (request.max_tokens ?? ceiling ?? longestAnswer);
    const made = call(isShortened ? { ...request, max_tokens: answer } : request, ceiling);
    const end = () => this.inFlight.delete(held);
    const held: CallInFlight = {
      max_tokens: tries * (prompt + answer),
      max_cost: (tries * (prompt * input + answer * output)) / 1e6,
      ended: made.then(end, end),
    };
    this.inFlight.add(held);
    const reply = await made;
    // The model's own limit may be below the ceiling.
    const metCeiling = ceiling !== undefined && (reply.output_tokens ?? 0) > ceiling - shortestAnswer;
    return reply.finish_reason === "length" && (isShortened || metCeiling) ? { ...reply, over_budget: limit } : reply;
  }

  private left(limit: Limit): number {
    let left = (this.budget[limit] ?? Number.POSITIVE_INFINITY) - amountsOf(this.spending.usage)[limit];
    for (const call of this.inFlight) left -= call[limit];
    return left;
  }

  /** Three bytes to a token is a little too many tokens for English, and about right for Chinese. */
  private async promptTokensOf({ messages, tools, schema }: ModelRequest, model: ResolvedModel, signal: AbortSignal) {
    const texts = [...messages.map(textOf), ...[tools, schema].flatMap((part) => (part ? toJson(part) : []))];
    const files = filesIn(messages);
    for (const file of files.filter(({ media_type }) => !media_type.startsWith("image/"))) {
      // Where the model needs the text, the call itself says why there is none.
      const read = await this.files.readText(file, signal).catch(() => undefined);
      texts.push(`${file.name} ${read?.text}`);
    }
    const pictures = pictureTokens * files.filter((file) => accepts(model, file)).length;
    return texts.reduce((tokens, text) => tokens + 4 + Math.ceil(Buffer.byteLength(text) / 3), pictures);
  }
}

function ceilingFor(room: number): number | undefined {
  return room >= longestAnswer ? undefined : Math.max(usualAnswer, Math.floor(room / ceilingStep) * ceilingStep);
}

export function tooDear(limit: Limit): ChainyardError {
  const needs = `budget.${limit}`;
  const message = `The run's next model call does not fit in what is left of its ${needs}.`;
  return new ChainyardError("budget_exceeded", message, { needs });
}
