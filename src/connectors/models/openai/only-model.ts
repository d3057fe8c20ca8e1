import { ChainyardError, hasCode } from "../../../base/errors.js";
import type { CallOptions, ChatModel } from "../model.js";
import { callSdk } from "./call-sdk.js";
import type { Provider } from "./provider.js";
import { remoteChat } from "./remote-chat.js";

const advice = "Set CHAINYARD_MODEL to the model to use, or give the chain a `model`.";

/** The model of a server that has just one, as llama.cpp's does. It is looked up at the first call. */
export function onlyModel(provider: Provider): ChatModel {
  let model: ChatModel | undefined;
  return {
    async complete(request, options) {
      if (!model) {
        const id = await findOnlyId(provider, options);
        model ??= remoteChat(provider, id, id);
      }
      return model.complete(request, options);
    },
  };
}

async function findOnlyId(provider: Provider, options: CallOptions): Promise<string> {
  const list = () => callSdk(provider, options.signal, async (client) => (await client.models.list()).data);
  const listed = await provider.retrying("default", { pausedUntil: 0 }, options, list).catch((error) => {
    if (!hasCode(error, "model_failed")) throw error;
    throw new ChainyardError("model_failed", `No model is named, and none could be listed. ${advice} ${error.message}`);
  });
  const ids = Array.isArray(listed) ? listed.flatMap((model) => (typeof model?.id === "string" ? model.id : [])) : [];
  if (ids.length === 1 && ids[0]) return ids[0];
  const some = ids.length > 0 ? ` (${ids.slice(0, 8).join(", ")}${ids.length > 8 ? ", …" : ""})` : "";
  throw new ChainyardError("model_failed", `No model is named, and the provider has ${ids.length}${some}. ${advice}`);
}
