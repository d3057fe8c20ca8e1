import type { SharedV3ProviderMetadata, LanguageModelV3StreamPart as StreamPart } from "@ai-sdk/provider";
import { isObject } from "../../../../schemas/json.js";
import { failureOf, ProviderFailure, tooLarge } from "../failure.js";
import { readFinishReason } from "../finish-reason.js";
import type { ReplyPart } from "../message.js";
import type { ModelReply, TextSink } from "../model.js";
import { mergeBody, type RemoteModel } from "../protocol.js";
import { ReasoningFilter } from "../reasoning-filter.js";
import { withParts } from "../reply-parts.js";
import { marks } from "./sdk-fetch.js";

const meanings = { stop: "stop", length: "length", "content-filter": "content_filter", "tool-calls": "tool_calls" };

/** Reads one try's reply from the AI SDK's stream. */
export class StreamReader {
  finish: Extract<StreamPart, { type: "finish" }> | undefined;
  private readonly answer: ReasoningFilter;
  private readonly parts: ReplyPart[] = [];
  private readonly open = new Map<string, Exclude<ReplyPart, { type: "tool_call" }>>();
  private length = 0;

  constructor(
    private readonly model: RemoteModel,
    sink: TextSink | undefined,
  ) {
    this.answer = new ReasoningFilter(sink, model.thinkTags);
  }

  /** Says whether the model got any further. */
  read(event: StreamPart): boolean {
    switch (event.type) {
      case "error":
        throw event.error;
      case "raw":
        throwException(event.rawValue);
        return false;
      case "finish":
        this.finish = event;
        return true;
      case "tool-call": {
        const { toolCallId: id, toolName: name, input } = event;
        const call: ReplyPart = { type: "tool_call", id, name, arguments: marks.unmarkText(input) };
        this.parts.push(this.withMetadata(call, event.providerMetadata));
        return true;
      }
      case "tool-input-delta":
        return this.count(event.delta);
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = event.type.startsWith("text") ? "text" : "reasoning";
        const part = this.withMetadata(this.partFor(type, event.id), event.providerMetadata);
        if (event.type.endsWith("-end")) this.open.delete(`${type} ${event.id}`);
        if (!("delta" in event)) return false;
        part.text += event.delta;
        if (type === "text") this.answer.write(event.delta);
        return this.count(event.delta);
      }
      default:
        return false;
    }
  }

  reply(): ModelReply {
    const { finishReason: { unified, raw } = { unified: "other", raw: undefined }, usage } = this.finish ?? {};
    const isVague = unified === "other" || unified === "error";
    const said = isVague || raw === "refusal" ? raw : meanings[unified];
    if (!usage || said === undefined) throw new ProviderFailure("permanent", "its stream ended before the answer did.");
    const counts = {
      input_tokens: usage.inputTokens.total,
      cached_input_tokens: usage.inputTokens.cacheRead || undefined,
      cache_write_tokens: usage.inputTokens.cacheWrite || undefined,
      output_tokens: usage.outputTokens.total,
      reasoning_tokens: usage.outputTokens.reasoning || undefined,
    };
    const reply = { text: this.answer.end(), model: this.model.name, ...readFinishReason(said), ...counts };
    const parts = this.parts.filter((part) => part.type !== "text" || part.text !== "");
    return withParts(reply, parts);
  }

  private partFor(type: "text" | "reasoning", id: string) {
    let part = this.open.get(`${type} ${id}`);
    if (!part) {
      part = type === "text" ? { type, text: "" } : { type, text: "", opaque: { model: this.model.name, data: {} } };
      this.open.set(`${type} ${id}`, part);
      this.parts.push(part);
    }
    return part;
  }

  private withMetadata<Part extends ReplyPart>(part: Part, metadata: SharedV3ProviderMetadata | undefined): Part {
    if (metadata) part.opaque = { model: this.model.name, data: mergeBody(part.opaque?.data ?? {}, metadata) };
    return part;
  }

  private count(text: string): boolean {
    const { limits } = this.model.provider;
    this.length += text.length;
    if (this.length > limits.response_bytes) throw tooLarge(limits);
    return text !== "";
  }
}

/** Bedrock names a failure in a stream, such as `throttlingException`, and its library passes on only the words. */
function throwException(chunk: unknown): void {
  for (const [type, error] of Object.entries(isObject(chunk) ? chunk : {})) {
    if (type.endsWith("Exception") && isObject(error)) throw failureOf({ ...error, type });
  }
}
