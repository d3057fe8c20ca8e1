import type { ModelSettings } from "../../../../schemas/model-settings.js";
import type { ChatModel } from "../model.js";

/** Gives each reply its cost, where its server reports usage. */
export function withPrice(model: ChatModel, price: ModelSettings["price"]): ChatModel {
  if (!price) return model;
  const { input, output, cached_input = input, cache_write = input } = price;
  return {
    async complete(request, options) {
      const reply = await model.complete(request, options);
      if (reply.input_tokens === undefined && reply.output_tokens === undefined) return reply;
      const { input_tokens = 0, cached_input_tokens: read = 0, cache_write_tokens: written = 0 } = reply;
      const inputCost =
        Math.max(0, input_tokens - read - written) * input + read * cached_input + written * cache_write;
      reply.cost = (inputCost + (reply.output_tokens ?? 0) * output) / 1e6;
      return reply;
    },
  };
}
