import { toJson } from "../../schemas/json-text.js";
import type { Completion, CompletionChunk, OpenAiUsage } from "../../schemas/openai.js";
import type { Run } from "../../schemas/run.js";
import type { AnswerWriter } from "../answers.js";
import type { EventStream } from "../event-streams.js";
import { openAiError } from "./openai-error.js";

export function completionOf(run: Run, model: string): Completion {
  const message = { role: "assistant", content: run.text ?? "", refusal: null };
  return {
    ...headOf(run, "chat.completion", model),
    choices: [{ index: 0, message, finish_reason: finishReasonOf(run) }],
    usage: usageOf(run),
  };
}

/** Writes the role, the text, the finish reason, the usage if it was asked for, and `[DONE]`. */
export function chunkWriter(stream: EventStream, run: Run, model: string, withUsage: boolean): AnswerWriter {
  const head = headOf(run, "chat.completion.chunk", model);
  const send = (chunk: CompletionChunk) => stream.send(toJson(chunk));
  const sendDelta = (delta: CompletionChunk["choices"][number]["delta"], finish_reason: string | null = null) =>
    send({ ...head, choices: [{ index: 0, delta, finish_reason }] });

  sendDelta({ role: "assistant", content: "" });
  return {
    text: (content) => sendDelta({ content }),
    succeeded(finished) {
      sendDelta({}, finishReasonOf(finished));
      const usage = withUsage && usageOf(finished);
      if (usage) send({ ...head, choices: [], usage });
      stream.send("[DONE]");
    },
    // The SDKs throw on an event with `error`. With no `[DONE]`, no other reader takes the text for a whole answer.
    failed: (error) => stream.send(toJson(openAiError(error))),
  };
}

export function secondsOf(time: string): number {
  return Math.floor(Date.parse(time) / 1000);
}

function headOf({ id, created_at }: Run, object: string, model: string) {
  return { id: `chatcmpl-${id}`, object, created: secondsOf(created_at), model };
}

function finishReasonOf({ finish_reason = "stop" }: Run): string {
  if (finish_reason === "incomplete") return "length";
  return finish_reason === "refusal" ? "content_filter" : finish_reason;
}

/** Missing usage is not zero, unless no model was called. */
function usageOf({ usage }: Run): OpenAiUsage | undefined {
  if (usage.model_calls > 0 && usage.input_tokens === undefined && usage.output_tokens === undefined) return undefined;
  const { input_tokens: prompt_tokens = 0, output_tokens: completion_tokens = 0 } = usage;
  return { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
}
