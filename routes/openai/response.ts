import type { Values } from "../../schemas/json.js";
import { toJson } from "../../schemas/json-text.js";
import type { OpenAiResponse, ResponseOutputItem, ResponseRequest } from "../../schemas/openai-responses.js";
import type { Run } from "../../schemas/run.js";
import type { ChainyardError } from "../../src/base/errors.js";
import { type AnswerWriter, referencesOf } from "../answers.js";
import type { EventStream } from "../event-streams.js";
import { contentOf, type Format, finishReasonOf, secondsOf, tokensOf } from "./answer.js";
import { openAiError } from "./openai-error.js";

const incompleteReasons: Record<string, string> = { length: "max_output_tokens", content_filter: "content_filter" };

/** It names the run and the format, so that a client can send it back in place of the text. */
function messageIdOf(run: Run, format: Format): string {
  return `msg_${run.id}${format ? `_json${Number(format.wantsOutput)}` : ""}`;
}

export function readMessageId(id: string): { runId: string; format: Format } | undefined {
  const [, runId, wantsOutput] = /^msg_([0-9a-f-]{36})(?:_json([01]))?$/.exec(id) ?? [];
  return runId ? { runId, format: wantsOutput ? { wantsOutput: wantsOutput === "1" } : undefined } : undefined;
}

/** A response that has only begun. */
function headOf(run: Run, { model, instructions = null, tools, tool_choice }: ResponseRequest): OpenAiResponse {
  return {
    id: `resp_${run.id}`,
    object: "response",
    created_at: secondsOf(run.created_at),
    model,
    status: "in_progress",
    output: [],
    error: null,
    incomplete_details: null,
    instructions,
    metadata: run.metadata ?? {},
    tools: Array.isArray(tools) ? tools : [],
    tool_choice: tool_choice ?? "auto",
    parallel_tool_calls: true,
    store: false,
  };
}

export function responseOf(run: Run, request: ResponseRequest, format: Format): OpenAiResponse {
  const reason = incompleteReasons[finishReasonOf(run)];
  const status = reason ? "incomplete" : "completed";
  const text = contentOf(run, format);
  const message = { type: "message", id: messageIdOf(run, format), role: "assistant", status, content: [partOf(text)] };
  const calls = (run.tool_calls ?? []).map(({ id, ...call }) => ({
    type: "function_call",
    id: id.replace("call", "fc"),
    call_id: id,
    status,
    ...call,
  }));
  const tokens = tokensOf(run);
  return {
    ...headOf(run, request),
    status,
    incomplete_details: reason ? { reason } : null,
    output: text === "" && calls.length > 0 ? calls : [message, ...calls],
    references: referencesOf(run),
    usage: tokens && {
      input_tokens: tokens.input,
      input_tokens_details: { cached_tokens: tokens.cached ?? 0 },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: tokens.reasoning ?? 0 },
      total_tokens: tokens.total,
    },
  };
}

function partOf(text: string) {
  return { type: "output_text", text, annotations: [] };
}

/** Writes a response as its events. Each item is announced, filled and closed, and the message comes first. */
export class ResponseWriter implements AnswerWriter {
  private sent = 0;
  private hasMessage = false;
  private readonly inMessage: { item_id: string; output_index: 0; content_index: 0 };

  constructor(
    private readonly stream: EventStream,
    private readonly run: Run,
    private readonly request: ResponseRequest,
    private readonly format: Format,
  ) {
    this.inMessage = { item_id: messageIdOf(run, format), output_index: 0, content_index: 0 };
    const response = headOf(run, request);
    this.send("response.created", { response });
    this.send("response.in_progress", { response });
  }

  text(delta: string): void {
    this.openMessage();
    this.send("response.output_text.delta", { ...this.inMessage, delta, logprobs: [] });
  }

  succeeded(run: Run): void {
    const response = responseOf(run, this.request, this.format);
    for (const [output_index, item] of response.output.entries()) {
      if (item.content) this.closeText(item.content[0]?.text ?? "");
      else this.writeCall(item, output_index);
      this.send("response.output_item.done", { output_index, item });
    }
    this.send(`response.${response.status}`, { response });
  }

  /** OpenAI documents the error's fields beside `type`, but its SDKs throw only on an event that has `error`. */
  failed(thrown: ChainyardError): void {
    const { error } = openAiError(thrown);
    const { code, message, param } = error;
    this.send("error", { code, message, param, error });
    const response = { ...headOf(this.run, this.request), status: "failed", error: { code, message } };
    this.send("response.failed", { response });
  }

  private openMessage(): void {
    if (this.hasMessage) return;
    this.hasMessage = true;
    const item = { type: "message", id: this.inMessage.item_id, role: "assistant", status: "in_progress", content: [] };
    this.send("response.output_item.added", { output_index: 0, item });
    this.send("response.content_part.added", { ...this.inMessage, part: partOf("") });
  }

  private closeText(text: string): void {
    this.openMessage();
    this.send("response.output_text.done", { ...this.inMessage, text, logprobs: [] });
    this.send("response.content_part.done", { ...this.inMessage, part: partOf(text) });
  }

  private writeCall(item: ResponseOutputItem, output_index: number): void {
    const { id: item_id, name, arguments: text } = item;
    this.send("response.output_item.added", { output_index, item: { ...item, status: "in_progress", arguments: "" } });
    this.send("response.function_call_arguments.delta", { item_id, output_index, delta: text });
    this.send("response.function_call_arguments.done", { item_id, output_index, name, arguments: text });
  }

  private send(type: string, fields: Values): void {
    this.stream.send(toJson({ type, sequence_number: this.sent++, ...fields }), type);
  }
}
