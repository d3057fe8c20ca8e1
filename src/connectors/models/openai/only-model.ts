import { ChainyardError, hasCode } from "../../../base/errors.js";
import type { CallOptions, ChatModel } from "../model.js";
import { withRetries } from "../policy/with-retries.js";
import type { RemoteModel } from "../protocol.js";

const advice = "Set CHAINYARD_MODEL to the model to use, or give the chain a `model`.";

/** The model of a server that has just one, as llama.cpp's does. It is looked up at the first call. */
export function onlyModel(unnamed: RemoteModel, named: (id: string) => ChatModel): ChatModel {
  let model: ChatModel | undefined;
  return {
    async complete(request, options) {
      if (!model) {
        const id = await findOnlyId(unnamed, options);
        model ??= named(id);
      }
      return model.complete(request, options);
    },
  };
}

async function findOnlyId(unnamed: RemoteModel, options: CallOptions): Promise<string> {
  const { provider } = unnamed;
  if (!provider.settings.protocol.startsWith("openai")) {
    throw new ChainyardError("model_failed", `No model is named. ${advice}`);
  }
  const { listModels } = await import("./sdk-client.js");
  const ids = await withRetries(unnamed, options, () => listModels(provider, options.signal)).catch((error) => {
    if (!hasCode(error, "model_failed")) throw error;
    throw new ChainyardError("model_failed", `No model is named, and none could be listed. ${advice} ${error.message}`);
  });
  if (ids.length === 1 && ids[0]) return ids[0];
  const some = ids.length > 0 ? ` (${ids.slice(0, 8).join(", ")}${ids.length > 8 ? ", …" : ""})` : "";
  throw new ChainyardError("model_failed", `No model is named, and the provider has ${ids.length}${some}. ${advice}`);
}
