import { toJson } from "../../schemas/json-text.js";
import type { Completion, CompletionChunk, OpenAiUsage } from "../../schemas/openai.js";
import type { Run } from "../../schemas/run.js";
import { type AnswerWriter, referencesOf } from "../answers.js";
import type { EventStream } from "../event-streams.js";
import { contentOf, type Format, finishReasonOf, secondsOf, tokensOf } from "./answer.js";
import { openAiError } from "./openai-error.js";

export function completionOf(run: Run, model: string, format: Format): Completion {
  const tool_calls = toolCallsOf(run);
  const content = contentOf(run, format) || (tool_calls ? null : "");
  const message = { role: "assistant", content, refusal: null, tool_calls };
  return {
    ...headOf(run, "chat.completion", model),
    choices: [{ index: 0, message, finish_reason: finishReasonOf(run) }],
    references: referencesOf(run),
    usage: usageOf(run),
  };
}

/** Writes the role, the text, the tool calls, the finish reason, the usage if it was asked for, and `[DONE]`. */
export function chunkWriter(stream: EventStream, run: Run, model: string, withUsage: boolean): AnswerWriter {
  const head = headOf(run, "chat.completion.chunk", model);
  const send = (chunk: CompletionChunk) => stream.send(toJson(chunk));
  const sendDelta = (delta: CompletionChunk["choices"][number]["delta"]) =>
    send({ ...head, choices: [{ index: 0, delta, finish_reason: null }] });

  sendDelta({ role: "assistant", content: "" });
  return {
    text: (content) => sendDelta({ content }),
    succeeded(finished) {
      for (const [index, call] of toolCallsOf(finished)?.entries() ?? [])
        sendDelta({ tool_calls: [{ index, ...call }] });
      const choices = [{ index: 0, delta: {}, finish_reason: finishReasonOf(finished) }];
      send({ ...head, choices, references: referencesOf(finished) });
      const usage = withUsage && usageOf(finished);
      if (usage) send({ ...head, choices: [], usage });
      stream.send("[DONE]");
    },
    // The SDKs throw on an event with `error`. With no `[DONE]`, no other reader takes the text for a whole answer.
    failed: (error) => stream.send(toJson(openAiError(error))),
  };
}

function headOf({ id, created_at }: Run, object: string, model: string) {
  return { id: `chatcmpl-${id}`, object, created: secondsOf(created_at), model };
}

function toolCallsOf({ tool_calls }: Run) {
  return tool_calls?.map(({ id, ...called }) => ({ id, type: "function", function: called }));
}

function usageOf(run: Run): OpenAiUsage | undefined {
  const tokens = tokensOf(run);
  if (!tokens) return undefined;
  const { input, output, total, cached, reasoning } = tokens;
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: total,
    prompt_tokens_details: cached === undefined ? undefined : { cached_tokens: cached },
    completion_tokens_details: reasoning === undefined ? undefined : { reasoning_tokens: reasoning },
  };
}
