import type { JsonSchema } from "../../../schemas/json.js";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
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
  /** The object to answer with. The caller describes it in the prompt too, and validates the answer. */
  schema?: JsonSchema;
}

export interface ModelReply {
  /** The answer without reasoning text. Given a sink, it equals what stands written there. */
  text: string;
  /** The name of the model that answered, which may be a fallback. */
  model: string;
  finish_reason: "stop" | "length" | "content_filter" | "refusal";
  /** Left out where the server did not say: missing usage is not zero. */
  input_tokens?: number;
  output_tokens?: number;
  cost?: number;
}

/** Where an answer goes as it is written. */
export interface TextSink {
  write(text: string): void;
  /** Withdraws all that was written, and says whether it could: text that has reached a caller stays. */
  retract(): boolean;
}

export interface CallOptions {
  /** When it aborts, the call is dropped and rejects with the signal's reason. */
  signal: AbortSignal;
  /** When the signal will abort at the latest, in epoch milliseconds: no retry waits beyond it. */
  deadline: number;
  /** Given one, the answer is streamed. */
  sink?: TextSink;
  /** The W3C trace context to send along. */
  traceparent?: string;
}

export interface ChatModel {
  complete(request: ModelRequest, options: CallOptions): Promise<ModelReply>;
}

export interface EmbeddingModel {
  /** One vector for each text, in order, all of one length. */
  embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]>;
}

/** All the configured models, by name. */
export interface Models extends ChatModel {
  /** The names that a spec may use, or nothing while any name goes to the default provider. */
  readonly names: readonly string[] | undefined;
  embedder(name: string): EmbeddingModel;
  close(): Promise<void>;
}
