import { ProviderFailure } from "../failure.js";
import type { ChatModel } from "../model.js";

/** Sends a call's `ceiling` as its `max_tokens`. A model that refuses so high a limit cannot reach it, and is sent none. */
export function withCeiling(model: ChatModel): ChatModel {
  let leastRefused = Number.POSITIVE_INFINITY;
  const completeUnder = async (ceiling: number, ...[request, options]: Parameters<ChatModel["complete"]>) => {
    try {
      return await model.complete({ ...request, max_tokens: ceiling }, options);
    } catch (error) {
      if (!mayBeTooHigh(error) || options.sink?.retract() === false) throw error;
      const reply = await model.complete(request, options);
      leastRefused = Math.min(leastRefused, ceiling);
      return reply;
    }
  };
  return {
    complete: (request, options) =>
      options.ceiling !== undefined && options.ceiling < leastRefused
        ? completeUnder(options.ceiling, request, options)
        : model.complete(request, options),
  };
}

function mayBeTooHigh(error: unknown): boolean {
  if (!(error instanceof ProviderFailure)) return false;
  const { status = 400, param = "" } = error.particulars;
  return error.kind === "overflow" || ([400, 402, 413, 422].includes(status) && /token/i.test(param + error.message));
}
