import { estimateTokenCount } from "tokenx";
import { textOf } from "../message.js";
import type { ChatModel, ModelReply, ModelRequest } from "../model.js";

/** No window is smaller, so a lower count has another cause. */
const smallestWindow = 500;
const sampleLength = 8000;

/** Marks a reply that is not what it seems. */
export function withChecks(model: ChatModel): ChatModel {
  return {
    async complete(request, options) {
      const reply = await model.complete(request, options);
      checkAnswer(request, reply);
      checkPromptLength(request, reply);
      return reply;
    },
  };
}

function checkAnswer(request: ModelRequest, reply: ModelReply): void {
  const mayCall = Boolean(request.tools?.length) && request.tool_choice !== "none";
  if (reply.parts && mayCall) return;
  const isBlank = reply.text.trim() === "";
  if (reply.parts) delete reply.parts;
  if (reply.finish_reason === "tool_calls") {
    reply.finish_reason = "stop";
    const fault = mayCall ? "said that it calls a tool, but named none" : "called a tool that it was not offered";
    if (isBlank) reply.unusable = `wrote no text, and ${fault}.`;
    else warn(reply, "ignored_tool_call", `The model ${fault}.`);
  } else if (isBlank && reply.finish_reason === "length") {
    reply.unusable = "reached its token limit before it wrote any text. Raise max_tokens, or lower reasoning_effort.";
  } else if (isBlank && reply.finish_reason === "incomplete") {
    reply.unusable = "was stopped by its provider before it wrote any text.";
  } else if (isBlank && reply.finish_reason === "stop") warn(reply, "empty_answer", "The model's answer is empty.");
}

/** Ollama cuts a prompt to its window and reports no error. Only its count of tokens shows it. */
function checkPromptLength({ messages }: ModelRequest, reply: ModelReply): void {
  const counted = reply.input_tokens ?? 0;
  if (counted < smallestWindow) return;
  const text = messages.map(textOf).join("\n");
  if (text.length < counted * 2) return;
  // A sample from all over the text keeps the work small.
  const stride = Math.ceil(text.length / sampleLength) * 200;
  let sample = "";
  for (let at = 0; at < text.length; at += stride) sample += text.slice(at, at + 200);
  const estimate = Math.round((estimateTokenCount(sample) * text.length) / sample.length);
  if (estimate < counted * 2) return;
  const counts = `The prompt has about ${estimate} tokens, and the server read ${counted}`;
  warn(reply, "prompt_truncated", `${counts}, so it may have cut the prompt. Raise the server's context length.`);
}

function warn(reply: ModelReply, code: string, message: string): void {
  reply.warnings = [...(reply.warnings ?? []), { code, message }];
}
