import type { FinishReason, ModelReply } from "./model.js";

/** Servers have words of their own, and some add a detail: `content_filter: RECITATION`, `model_length`. */
const meanings: [RegExp, FinishReason][] = [
  [/filter|safety|recitation|blocklist|prohibited|spii|guardrail|sensitive/i, "content_filter"],
  [/length|max_?(output_)?tokens|token_limit|context_window/i, "length"],
  [/^refusal$/i, "refusal"],
  [/^(stop(_sequence)?|eos(_token)?|end(_turn)?|complete|normal)$/i, "stop"],
  [/^(tool_calls?|tool_use|function_call)$/i, "tool_calls"],
  [/abort|insufficient|cancel|time_?(out|limit)|error|malformed|repetition|pause|^other$/i, "incomplete"],
];

/** What a server's reason for stopping means. An unknown one leaves the answer standing, with a warning. */
export function readFinishReason(said: string): Pick<ModelReply, "finish_reason" | "warnings"> {
  const finish_reason = said === "stop" ? said : meanings.find(([words]) => words.test(said))?.[1];
  if (finish_reason) return { finish_reason };
  const message = `The provider ended the answer for the unknown reason "${said.slice(0, 80)}", so it may be incomplete.`;
  return { finish_reason: "stop", warnings: [{ code: "unknown_finish_reason", message }] };
}
