import { randomBytes } from "node:crypto";
import type { ReplyPart } from "./message.js";
import type { ModelReply } from "./model.js";

/** Gives a reply the parts that were read, if they call tools, and mends what servers leave out of those calls. */
export function withParts(reply: ModelReply, parts: ReplyPart[]): ModelReply {
  const calls = parts.filter((part) => part.type === "tool_call");
  if (calls.length === 0) return reply;
  const finish_reason = reply.finish_reason === "stop" ? "tool_calls" : reply.finish_reason;
  const ids = new Set<string>();
  for (const call of calls) {
    // Mistral takes only ids of nine letters and digits.
    if (call.id === "" || ids.has(call.id)) call.id = randomBytes(5).toString("hex").slice(1);
    ids.add(call.id);
    // A call that was cut before its arguments is not a call with none.
    if (finish_reason === "tool_calls" && /^\s*(null\s*)?$/.test(call.arguments)) call.arguments = "{}";
  }
  return { ...reply, finish_reason, parts };
}
