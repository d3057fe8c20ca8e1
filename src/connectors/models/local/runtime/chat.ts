import { randomInt } from "node:crypto";
import type { ChatHistoryItem, LlamaChat, LlamaModel } from "node-llama-cpp";
import { ChainyardError } from "../../../../base/errors.js";
import { type Message, textOf } from "../../message.js";
import type { ModelRequest } from "../../model.js";
import { jsonGrammar } from "./json-grammar.js";
import type { Generated } from "./messages.js";

const defaultContextSize = 8192;
/** Small models sometimes never stop. */
const defaultMaxTokens = 1024;
/** Kept free, because a full context would make the library drop the start of the prompt without a word. */
const spareTokens = 8;
/** Tokenizing cannot be stopped, so a prompt with more characters than this for each token is refused unread. */
const mostCharactersPerToken = 8;

export async function openChat(model: LlamaModel, contextSize: number | undefined): Promise<LlamaChat> {
  if (model.architecture.includes("bert")) throw new Error("it is an embedding model, and cannot chat");
  const { LlamaChat } = await import("node-llama-cpp");
  const context = await model.createContext({ contextSize: contextSize ?? { max: defaultContextSize } });
  return new LlamaChat({ contextSequence: context.getSequence() });
}

/** Answers one call. The chat must not be in use. */
export async function generate(
  chat: LlamaChat,
  name: string,
  request: ModelRequest,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<Generated> {
  const history = historyOf(request.messages);
  const { contextSize } = chat.context;
  const characters = request.messages.reduce((sum, message) => sum + textOf(message).length + 1, 0);
  if (characters > contextSize * mostCharactersPerToken) throw tooLong(name, `${characters} characters`, contextSize);
  const prompt = chat.chatWrapper.generateContextState({ chatHistory: history }).contextText;
  const inputTokens = prompt.tokenize(chat.model.tokenizer).length;
  const room = contextSize - inputTokens - spareTokens;
  if (room < 1) throw tooLong(name, `${inputTokens} tokens`, contextSize);

  const grammar = request.schema && (await chat.model.llama.createGrammar({ grammar: jsonGrammar(request.schema) }));
  const before = chat.sequence.tokenMeter.usedOutputTokens;
  const { metadata } = await chat.generateResponse(history, {
    signal,
    grammar,
    maxTokens: Math.min(room, request.max_tokens ?? defaultMaxTokens),
    temperature: request.temperature,
    topP: request.top_p,
    // The library's own seed is the clock's second, which would make a comparison's attempts all alike.
    seed: (request.seed ?? randomInt(2 ** 31)) >>> 0,
    // JSON repeats its punctuation and copies from the prompt, and must not be penalised for it.
    repeatPenalty: grammar ? false : undefined,
    customStopTriggers: request.stop?.filter(Boolean),
    contextShift: { size: 1 },
    onTextChunk: onText,
  });
  return {
    finish_reason: metadata.stopReason === "maxTokens" ? "length" : "stop",
    input_tokens: inputTokens,
    output_tokens: chat.sequence.tokenMeter.usedOutputTokens - before,
  };
}

function historyOf(messages: Message[]): ChatHistoryItem[] {
  const history = messages.map((message): ChatHistoryItem => {
    const text = textOf(message).replaceAll("\0", "");
    if (message.role === "assistant") return { type: "model", response: [text] };
    return { type: message.role === "system" ? "system" : "user", text };
  });
  return [...history, { type: "model", response: [] }];
}

function tooLong(name: string, size: string, contextSize: number): ChainyardError {
  const advice = "Shorten the prompt, or raise the model's `context_size`.";
  const message = `The prompt has ${size}, and the local model "${name}" holds ${contextSize} tokens. ${advice}`;
  return new ChainyardError("context_too_long", message);
}
