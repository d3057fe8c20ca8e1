import type { Logger } from "pino";
import { toJson } from "../../../schemas/json-text.js";
import type { CostLimit } from "../../../schemas/rights.js";
import type { Settings } from "../../../schemas/settings.js";
import { untilAborted } from "../../base/bounded/until-aborted.js";
import { ChainyardError } from "../../base/errors.js";
import type { CallOptions, ModelReply, ModelRequest, Models, TextSink } from "../../connectors/models/model.js";
import type { SpendingStore } from "../store/key-spending.js";
import { forbidden } from "./rights.js";

interface CallInFlight {
  /** About the most that it can cost. */
  reserved: number;
  ended: Promise<void>;
}

const charactersInAToken = 4;
const usualMaxTokens = 4096;

/** Holds keys to their `max_cost`. The store has what they have spent, so it holds on all replicas together. */
export class CostLimits {
  /** This process's calls under each limit, oldest first. */
  private readonly inFlight = new Map<string, Set<CallInFlight>>();

  constructor(
    readonly store: SpendingStore,
    private readonly settings: Pick<Settings, "models">,
    private readonly log: Logger,
  ) {}

  /** What is left of each limit. It throws where one is spent. */
  requireLeft(limits: readonly CostLimit[]): Promise<number[]> {
    return Promise.all(
      limits.map(async (limit) => {
        const left = limit.amount - (await this.store.spent(limit));
        if (left > 0) return left;
        throw spent(limit);
      }),
    );
  }

  /** The models, with each call checked against the limits before it is made, and counted before it is answered. */
  applyTo(models: Models, limits: readonly CostLimit[]): Models {
    return { ...models, complete: (request, options) => this.complete(models, limits, request, options) };
  }

  private async complete(
    models: Models,
    limits: readonly CostLimit[],
    request: ModelRequest,
    options: CallOptions,
  ): Promise<ModelReply> {
    const price = this.priceOf(models.resolve(request.model).name);
    const promptCost = (toJson(request).length / charactersInAToken) * price.input;
    const estimate = (tokens: number) => (promptCost + tokens * price.output) / 1e6;
    let end = () => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const call = { reserved: estimate(request.max_tokens ?? usualMaxTokens), ended };
    for (const { id } of limits) this.inFlight.set(id, (this.inFlight.get(id) ?? new Set()).add(call));

    let [cost, written] = [0, 0];
    const { sink, signal } = options;
    const counting: TextSink | undefined = sink && {
      write(text) {
        written += text.length;
        sink.write(text);
      },
      retract: () => sink.retract(),
    };
    try {
      await this.awaitRoom(limits, call, signal);
      const reply = await models.complete(request, { ...options, sink: counting }).catch((error: unknown) => {
        // The provider charges for a call that is hung up on, and never says how much.
        if (signal.aborted || written > 0) cost = estimate(written / charactersInAToken);
        throw error;
      });
      cost = reply.cost ?? estimate(reply.text.length / charactersInAToken);
      return reply;
    } finally {
      if (cost > 0) await this.charge(limits, cost);
      for (const { id } of limits) {
        const calls = this.inFlight.get(id);
        if (calls?.delete(call) && calls.size === 0) this.inFlight.delete(id);
      }
      end();
    }
  }

  /** A cost is known only after its call, so near a limit a call waits for those ahead of it, which may use it up. */
  private async awaitRoom(limits: readonly CostLimit[], call: CallInFlight, signal: AbortSignal): Promise<void> {
    for (;;) {
      const ahead = limits.map(({ id }) => {
        const calls = [...(this.inFlight.get(id) ?? [])];
        return calls.slice(0, calls.indexOf(call));
      });
      const left = await this.requireLeft(limits);
      const crowded = ahead.find(
        (calls, at) => calls.reduce((sum, { reserved }) => sum + reserved, 0) >= (left[at] ?? 0),
      );
      if (!crowded?.[0]) return;
      await untilAborted(crowded[0].ended, signal);
    }
  }

  /** An answer that has been paid for is not thrown away because its cost could not be written. */
  private charge(limits: readonly CostLimit[], cost: number): Promise<void> {
    return this.store
      .add(limits, cost)
      .catch((err: unknown) => this.log.error({ err, cost, key_id: limits[0]?.id }, "A key's spending was not stored"));
  }

  /** A fallback may answer in the model's place, so it needs a price too. */
  private priceOf(name: string): { input: number; output: number } {
    const { models } = this.settings;
    const { price, fallbacks = [] } = models[name] ?? {};
    const unpriced = price ? fallbacks.find((fallback) => !models[fallback]?.price) : name;
    if (price && unpriced === undefined) return price;
    const message = `This key has a max_cost, so it cannot call the model "${unpriced}", which has no \`price\` in the settings.`;
    throw forbidden(message).with({ undelivered: true });
  }
}

function spent({ amount, per }: CostLimit): ChainyardError {
  const now = new Date();
  const [year, month] = [now.getUTCFullYear(), now.getUTCMonth()];
  const renewal = per === "day" ? Date.UTC(year, month, now.getUTCDate() + 1) : Date.UTC(year, month + 1);
  const message = `This key has spent its max_cost of ${amount} a ${per}. It can run again at ${new Date(renewal).toISOString()}.`;
  return new ChainyardError("budget_exceeded", message, { retryAfterMs: renewal - now.getTime(), undelivered: true });
}
