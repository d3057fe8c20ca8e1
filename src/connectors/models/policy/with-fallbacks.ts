import { ChainyardError } from "../../../base/errors.js";
import type { ChatModel, ModelReply, TextSink } from "../model.js";

/** With another model to turn to, a call waits no longer than this for a busy one. */
const patienceMs = 10_000;

const amounts = ["input_tokens", "cached_input_tokens", "output_tokens", "reasoning_tokens", "cost"] as const;

/** Tries the models in turn, until one gives an answer to use, the call is aborted, or text has reached the caller. */
export function withFallbacks(models: ChatModel[]): ChatModel {
  return {
    async complete(request, options) {
      const reasons: string[] = [];
      let unusable: ModelReply | undefined;
      for (const [index, model] of models.entries()) {
        const hasFallback = index < models.length - 1;
        const deadline = hasFallback ? Math.min(options.deadline, Date.now() + patienceMs) : options.deadline;
        const canGoOn = () => hasFallback && options.sink?.retract() !== false;
        try {
          const reply = addUsage(await model.complete(request, { ...options, deadline, hasFallback }), unusable);
          if (!reply.unusable || !canGoOn()) return reply;
          unusable = reply;
        } catch (error) {
          if (options.signal.aborted || !(error instanceof ChainyardError)) throw error;
          reasons.push(error.message);
          if (canGoOn()) continue;
          // Only a reply gets its tokens counted.
          if (unusable) return { ...unusable, unusable: [unusable.unusable, error.message].join(" Then: ") };
          throw new ChainyardError(error.code, reasons.join(" Then: "), error.details);
        }
      }
      throw new Error("There is no model to try.");
    },
  };
}

function addUsage(reply: ModelReply, earlier: ModelReply | undefined): ModelReply {
  for (const amount of amounts) if (earlier?.[amount]) reply[amount] = (reply[amount] ?? 0) + earlier[amount];
  return reply;
}

/** A sink that is troubled to retract only when something stands written, so a failed try may always ask. */
export class CountingSink implements TextSink {
  private written = false;

  constructor(private readonly sink: TextSink) {}

  write(text: string): void {
    this.written = true;
    this.sink.write(text);
  }

  retract(): boolean {
    if (this.written && this.sink.retract()) this.written = false;
    return !this.written;
  }
}
