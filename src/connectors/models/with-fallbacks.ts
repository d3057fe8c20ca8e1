import { ChainyardError } from "../../base/errors.js";
import type { ChatModel, TextSink } from "./model.js";

/** With another model to turn to, a call waits no longer than this for a busy one. */
const patienceMs = 10_000;

/** Tries the models in turn, until one answers, the call is aborted, or text has reached the caller. */
export function withFallbacks(models: ChatModel[]): ChatModel {
  return {
    async complete(request, options) {
      const errors: ChainyardError[] = [];
      for (const model of models) {
        const last = errors.length === models.length - 1;
        const deadline = last ? options.deadline : Math.min(options.deadline, Date.now() + patienceMs);
        try {
          return await model.complete(request, { ...options, deadline });
        } catch (error) {
          if (options.signal.aborted || !(error instanceof ChainyardError)) throw error;
          errors.push(error);
          if (last || options.sink?.retract() === false) {
            throw new ChainyardError(error.code, errors.map(({ message }) => message).join(" Then: "), error.details);
          }
        }
      }
      throw new Error("There is no model to try.");
    },
  };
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
