import { createParser, type EventSourceParser } from "eventsource-parser";
import type { CompletionUsage } from "openai/resources/completions";
import { isObject, type Values } from "../../../../schemas/json.js";
import { fromJson, fromJsonRounded, toJson } from "../../../../schemas/json-text.js";
import { errorIn, failureOf, jsonOrNothing, ProviderFailure, readPayload, tooLarge } from "../failure.js";
import { readFinishReason } from "../finish-reason.js";
import type { ModelReply, ModelUsage, TextSink } from "../model.js";
import type { RemoteModel } from "../protocol.js";
import { ReasoningFilter } from "../reasoning-filter.js";
import { withParts } from "../reply-parts.js";
import type { EventReader, ProviderResponse } from "./exchange.js";
import { PartsReader } from "./parts-reader.js";

/** A completion or a chunk of one, as servers really send it: any part may be missing or null. */
interface Payload {
  choices?: ({ delta?: Values; message?: Values; finish_reason?: unknown } | null)[];
  /** DeepSeek names its cached tokens in its own way. */
  usage?: (Partial<CompletionUsage> & { prompt_cache_hit_tokens?: number }) | null;
}

/** Reads one try's reply, streamed or whole. */
export class CompletionReader implements EventReader {
  state: EventReader["state"] = "open";
  private readonly answer: ReasoningFilter;
  private parser?: EventSourceParser;
  private parts?: PartsReader;
  private finishReason = "stop";
  private refused = false;
  private usage: Payload["usage"];
  private unwritten = "";
  private progressed = false;
  private answerLength = 0;
  private unparsedLength = 0;

  constructor(
    private readonly model: RemoteModel,
    sink: TextSink | undefined,
  ) {
    this.answer = new ReasoningFilter(sink, model.thinkTags);
  }

  feed(text: string): boolean {
    this.parser ??= createParser({
      onEvent: ({ event, data }) => this.readEvent(event, data),
      // Some servers report a failure in a field of their own, or as a bare line of JSON.
      onError: ({ field, value, line }) => {
        if (field === "error") this.readEvent(field, value ?? "");
        else if (line && errorIn(jsonOrNothing(line))) this.readEvent("error", line);
      },
    });
    this.progressed = false;
    this.unparsedLength += text.length;
    this.parser.feed(text);
    const { limits } = this.model.provider;
    if (this.answerLength + this.unparsedLength > limits.response_bytes) throw tooLarge(limits);
    this.flush();
    return this.progressed;
  }

  reply(response: ProviderResponse): ModelReply {
    if (response.streamed) this.endStream();
    else this.readWhole(readPayload(response));
    const ending = readFinishReason(this.refused && this.finishReason === "stop" ? "refusal" : this.finishReason);
    const reply = { text: this.answer.end(), model: this.model.name, ...ending, ...usageOf(this.usage) };
    return this.parts ? withParts(reply, this.parts.parts(reply.text)) : reply;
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
    const payload = jsonOrNothing(data, fromJsonRounded);
    const error = errorIn(payload);
    if (error || name === "error") throw failureOf(error ?? (isObject(payload) ? payload : { message: data }));
    if (isObject(payload)) this.readChoice(callsTools(payload) ? fromJson(data) : payload);
    // Skipping a broken chunk would lose a piece of the answer silently. Other data is a keep-alive.
    else if (data.startsWith("{"))
      throw new ProviderFailure("permanent", "its stream holds a chunk that is cut or not JSON.");
  }

  private readChoice({ choices, usage }: Payload): void {
    if (usage) this.usage = usage;
    const choice = choices?.[0];
    if (!choice) return;
    const said = choice.delta ?? choice.message;
    if (said) this.readSaid(said);
    const reason = choice.finish_reason;
    if (!reason) return;
    if (reason === "error") throw failureOf(errorIn(choice) ?? { message: "it stopped with an error." });
    // A later `stop`, which some gateways add to the chunk with the usage, does not undo an earlier reason.
    if (reason !== "stop") this.finishReason = String(reason);
    this.state = "finished";
  }

  private readSaid(said: Values): void {
    if (said.refusal) this.refused = true;
    const text = textOf(said.content) || textOf(said.refusal);
    this.unwritten += text;
    let length = text.length;
    if (said.tool_calls || said.reasoning_content || said.reasoning || said.reasoning_details) {
      this.parts ??= new PartsReader(this.model.name);
      length += this.parts.read(said);
    }
    this.answerLength += length;
    if (said.content || length > 0) this.progressed = true;
  }

  private flush(): void {
    const text = this.unwritten;
    this.unwritten = "";
    if (text) this.answer.write(text);
  }
}

/** Some servers send a call's arguments as an object, whose integers must keep their digits. */
function callsTools({ choices }: Payload): boolean {
  return Boolean((choices?.[0]?.delta ?? choices?.[0]?.message)?.tool_calls);
}

/** Content is a string, or a list of parts of which some are reasoning (Mistral). */
function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((part) => (part?.type === "text" && typeof part.text === "string" ? part.text : "")).join("");
}

function usageOf(usage: Payload["usage"]): ModelUsage {
  const counts: ModelUsage = {};
  if (!usage) return counts;
  const { prompt_tokens: input, completion_tokens: written, total_tokens: total } = usage;
  const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens;
  // Gemini and xAI count reasoning in the total alone.
  const beyondInput = isCount(total) && isCount(input) && total > input ? total - input : undefined;
  const output = isCount(written) ? Math.max(written, beyondInput ?? 0) : beyondInput;
  const reasoning = usage.completion_tokens_details?.reasoning_tokens || (output ?? 0) - (written ?? output ?? 0);
  if (isCount(input)) counts.input_tokens = input;
  if (isCount(cached) && cached > 0) counts.cached_input_tokens = cached;
  if (output !== undefined) counts.output_tokens = output;
  if (isCount(reasoning) && reasoning > 0) counts.reasoning_tokens = reasoning;
  return counts;
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}
