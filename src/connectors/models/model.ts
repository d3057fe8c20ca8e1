import type { JsonSchema } from "../../../schemas/json.js";
import type { ModelFields } from "../../../schemas/kinds/fields.js";
import type { FileKind, ModelSettings } from "../../../schemas/model-settings.js";
import type { ChainyardError } from "../../base/errors.js";
import type { FilePart, Message, ReplyPart, ToolCallPart } from "./message.js";

export type { Message };

export interface Tool {
  /** Every protocol takes a name that matches `^[A-Za-z_][\w-]{0,63}$`. */
  name: string;
  description?: string;
  /** The schema of its arguments, which are an object. */
  parameters: JsonSchema;
}

/** One call, as plain data: it is journalled as it stands. A field that is left out is not sent. */
export interface ModelRequest {
  /** A configured model's name. Left out, it is the default model. */
  model?: string;
  messages: Message[];
  temperature?: number;
  top_p?: number;
  max_tokens?: number;
  stop?: string[];
  seed?: number;
  reasoning_effort?: ModelFields["reasoning_effort"];
  /** The object to answer with. The caller describes it in the prompt too, and validates the answer. */
  schema?: JsonSchema;
  tools?: Tool[];
  /** Left out, the model decides. To forbid calls after some were made, keep the tools and say `none`. */
  tool_choice?: "none" | "required" | { name: string };
}

/** A count is left out where the server did not say: missing usage is not zero. */
export interface ModelUsage {
  input_tokens?: number;
  /** The part of `input_tokens` that was read from the provider's cache. */
  cached_input_tokens?: number;
  /** The part of `input_tokens` that was written to that cache, where the provider bills it apart. */
  cache_write_tokens?: number;
  output_tokens?: number;
  /** The part of `output_tokens` that was spent on reasoning. */
  reasoning_tokens?: number;
  cost?: number;
}

/** `incomplete` is any other reason for which the provider stopped, such as its own lack of capacity. */
export type FinishReason = "stop" | "tool_calls" | "length" | "content_filter" | "refusal" | "incomplete";

export interface ModelReply extends ModelUsage {
  /** The answer without reasoning text. Given a sink, it equals what stands written there. */
  text: string;
  /** Given when it calls tools: all that it said, in order, its text included. */
  parts?: ReplyPart[];
  /** The name of the model that answered, which may be a fallback. */
  model: string;
  finish_reason: FinishReason;
  /** Why there is no answer to use, said of the model. It is a reply all the same, since its tokens were paid for. */
  unusable?: string;
  /** This limit of its run's budget cut it short, so it is no answer to the request as the chain wrote it. */
  over_budget?: "max_tokens" | "max_cost";
  /**
   * Version 0.1 recorded it. That version took only exact JSON and had its own words for sending an answer back, and its
   * runs go on, or replay, only if they make the same calls again.
   */
  released?: boolean;
  /** What the run's caller should know about this call. */
  warnings?: { code: string; message: string }[];
}

export function toolCallsOf({ parts = [] }: ModelReply): ToolCallPart[] {
  return parts.filter((part) => part.type === "tool_call");
}

/** A reply as the next request repeats it, with the reasoning that its provider wants back. */
export function asMessage({ text, parts }: ModelReply): Message {
  return { role: "assistant", content: parts ?? text };
}

/** Where an answer goes as it is written. */
export interface TextSink {
  write(text: string): void;
  /** Withdraws all that was written, and says whether it could: text that has reached a caller stays. */
  retract(): boolean;
}

/** Whose call it is, which decides its turn at a busy provider. */
export interface ModelCaller {
  namespace: string;
  /** Nobody is waiting for the answer. */
  background: boolean;
  /** Its run must not be lost, so it waits out a rate limit. */
  durable: boolean;
  /** Given where the time that it waits for a provider does not count against its run. */
  clock?: { standStill<Value>(wait: Promise<Value>): Promise<Value> };
}

export interface CallOptions {
  /** When it aborts, the call is dropped and rejects with the signal's reason. */
  signal: AbortSignal;
  /** When the signal will abort at the latest, in epoch milliseconds: no retry waits beyond it. */
  deadline: number;
  caller?: ModelCaller;
  /** Another model follows this one, so `deadline` is when to stop waiting for a turn. */
  hasFallback?: boolean;
  /** The most tokens that a budget allows the answer, where the request has no `max_tokens`. A local model stops sooner. */
  ceiling?: number;
  /** Given one, the answer is streamed. */
  sink?: TextSink;
  /** The W3C trace context to send along. */
  traceparent?: string;
  /** Gives the bytes of a file that the request refers to. A request with files needs it. */
  readFile?(file: FilePart): Promise<Uint8Array>;
  /** Gives its text, for a model that does not take it as it is. */
  readText?(file: FilePart, signal: AbortSignal): Promise<{ text: string; warnings: string[] }>;
}

export interface ChatModel {
  complete(request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export interface EmbeddingModel {
  /** One vector for each text, in order, all of one length. */
  embed(texts: string[], signal: AbortSignal, caller?: ModelCaller): Promise<Float32Array[]>;
}

/** The model that a name leads to, as far as the settings tell. */
export interface ResolvedModel {
  /** Its configured name, or `default` for a provider's only model. */
  name: string;
  /** The provider's name for it, or a local model's source. */
  id: string;
  /** The files that it takes as they are. */
  accepts: readonly FileKind[];
  price?: ModelSettings["price"];
}

/** All the configured models, by name. */
export interface Models extends ChatModel {
  /** The names that a spec may use, or nothing while any name goes to the default provider. */
  readonly names: readonly string[] | undefined;
  /** What every call fails with, where the settings name no provider and no local model. */
  readonly noModelError?: ChainyardError;
  /** With no name, the default model. It throws for a name that is not among `names`. */
  resolve(name?: string): ResolvedModel;
  embedder(name: string): EmbeddingModel;
  close(): Promise<void>;
}
