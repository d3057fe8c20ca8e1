import { digestOfValue } from "../../base/digest.js";
import { partsOf } from "../../connectors/models/message.js";
import type { Message } from "../../connectors/models/model.js";
import type { CallEntry } from "./entry.js";

/**
 * The same for two calls that ask the same of the same receiver. The order of keys and the fields that are left out
 * make no difference, so a recorded call keeps its identity when a request's type gains fields.
 */
export function identityOf(call: CallEntry): string {
  if (call.type !== "model") return digestOfValue([call.type, call.request]);
  const { request, model } = call;
  const messages = request.messages.map(canonical);
  return digestOfValue([call.type, { ...request, model: model ?? { named: request.model }, messages }]);
}

function canonical(message: Message): object {
  return { ...message, content: partsOf(message) };
}

/** The identity that the call has in a journal of version 1, which knows only the model that the request named. */
export function unresolvedIdentityOf(call: CallEntry<"model">): string {
  return identityOf({ ...call, model: undefined });
}
