import type { Settings } from "../../../schemas/settings.js";
import type { Entry } from "../../chains/engine/entry.js";
import type { ModelReply, ModelRequest } from "../../connectors/models/model.js";

/** A model call's entry, with the name of the model that it asked for. */
export function modelCallOf(entry: Entry, { default_model }: Settings) {
  // An entry's type says what its request and its reply are.
  const { request, reply } = entry as { request: ModelRequest; reply?: ModelReply };
  return { request, reply, asked: request.model ?? default_model ?? "default" };
}
