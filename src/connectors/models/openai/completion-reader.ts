import { createParser, type EventSourceParser } from "eventsource-parser";
import type { ChatCompletion } from "openai/resources/chat/completions";
import type { CompletionUsage } from "openai/resources/completions";
import { isObject } from "../../../../schemas/json.js";
import { toJson } from "../../../../schemas/json-text.js";
import type { Limits } from "../../../../schemas/limits.js";
import type { ModelReply, TextSink } from "../model.js";
import { ReasoningFilter } from "../reasoning-filter.js";
import { type EventReader, type ProviderResponse, tooLarge } from "./exchange.js";
import { errorIn, failureOf, ProviderFailure, parseJson, readPayload } from "./failure.js";

type Said = Partial<Record<"content" | "refusal" | "reasoning" | "reasoning_content", unknown>>;

/** A completion or a chunk of one, as servers really send it: any part may be missing or null. */
interface Payload {
  choices?: ({
    delta?: Said;
    message?: Said;
    finish_reason?: ChatCompletion.Choice["finish_reason"] | "error";
  } | null)[];
  usage?: Partial<CompletionUsage> | null;
}

/** Reads one try's reply, streamed or whole. */
export class CompletionReader implements EventReader {
  state: EventReader["state"] = "open";
  private readonly answer: ReasoningFilter;
  private parser?: EventSourceParser;
  private finishReason: ModelReply["finish_reason"] = "stop";
  private usage: Payload["usage"];
  private unwritten = "";
  private progressed = false;
  private answerLength = 0;
  private unparsedLength = 0;

  constructor(
    private readonly limits: Limits,
    sink: TextSink | undefined,
  ) {
    this.answer = new ReasoningFilter(sink);
  }

  feed(text: string): boolean {
    this.parser ??= createParser({
      onEvent: ({ event, data }) => this.readEvent(event, data),
      // Some servers report a failure in a field of their own, or as a bare line of JSON.
      onError: ({ field, value, line }) => {
        if (field === "error") this.readEvent(field, value ?? "");
        else if (line && errorIn(parseJson(line))) this.readEvent("error", line);
      },
    });
    this.progressed = false;
    this.unparsedLength += text.length;
    this.parser.feed(text);
    if (this.answerLength + this.unparsedLength > this.limits.response_bytes) throw tooLarge(this.limits);
    this.flush();
    return this.progressed;
  }

  reply(response: ProviderResponse, model: string): ModelReply {
    if (response.streamed) this.endStream();
    else this.readWhole(readPayload(response));
    const reply: ModelReply = { text: this.answer.end(), model, finish_reason: this.finishReason };
    if (isCount(this.usage?.prompt_tokens)) reply.input_tokens = this.usage.prompt_tokens;
    if (isCount(this.usage?.completion_tokens)) reply.output_tokens = this.usage.completion_tokens;
    return reply;
  }

  private readWhole(payload: unknown): void {
    if (!isObject(payload) || !Array.isArray(payload.choices) || !isObject(payload.choices[0])) {
      throw new ProviderFailure("permanent", `its reply holds no completion: ${toJson(payload).slice(0, 2000)}`);
    }
    this.readChoice(payload);
    this.flush();
  }

  private endStream(): void {
    // The last event may lack its blank line.
    if (this.state === "open") this.feed("\n\n");
    if (this.state === "open") throw new ProviderFailure("permanent", "its stream ended before the answer did.");
  }

  private readEvent(name: string | undefined, data: string): void {
    this.unparsedLength = 0;
    if (this.state === "done") return;
    if (data.startsWith("[DONE]")) {
      this.state = "done";
      return;
    }
    const payload = parseJson(data);
    const error = errorIn(payload);
    if (error || name === "error") throw failureOf(error ?? (isObject(payload) ? payload : { message: data }));
    if (isObject(payload)) this.readChoice(payload);
    // Skipping a broken chunk would lose a piece of the answer silently. Other data is a keep-alive.
    else if (data.startsWith("{"))
      throw new ProviderFailure("permanent", "its stream holds a chunk that is cut or not JSON.");
  }

  private readChoice({ choices, usage }: Payload): void {
    if (usage) this.usage = usage;
    const choice = choices?.[0];
    if (!choice) return;
    const said = choice.delta ?? choice.message;
    if (said) {
      if (said.refusal) this.finishReason = "refusal";
      const text = textOf(said.content) || textOf(said.refusal);
      this.unwritten += text;
      this.answerLength += text.length;
      if (said.content || text || said.reasoning || said.reasoning_content) this.progressed = true;
    }
    const reason = choice.finish_reason;
    if (!reason) return;
    if (reason === "error") throw failureOf(errorIn(choice) ?? { message: "it stopped with an error." });
    if (reason === "length" || reason === "content_filter") this.finishReason = reason;
    this.state = "finished";
  }

  private flush(): void {
    const text = this.unwritten;
    this.unwritten = "";
    if (text) this.answer.write(text);
  }
}

/** Content is a string, or a list of parts of which some are reasoning (Mistral). */
function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((part) => (part?.type === "text" && typeof part.text === "string" ? part.text : "")).join("");
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}
