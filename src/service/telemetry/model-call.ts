import type { Settings } from "../../../schemas/settings.js";
import type { CallEntry } from "../../chains/engine/entry.js";

/** A model call's entry, with the name of the model that it asked for. */
export function modelCallOf({ request, reply }: CallEntry<"model">, { default_model }: Settings) {
  return { request, reply, asked: request.model ?? default_model ?? "default" };
}
