import { randomInt } from "node:crypto";
import { LlamaChat, type LlamaModel, LlamaText, SpecialTokensText } from "node-llama-cpp";
import { ChainyardError } from "../../../../base/errors.js";
import { type Message, partsOf, type ToolCallPart, textOf } from "../../message.js";
import type { ModelRequest } from "../../model.js";
import { grammarOf, quoted } from "./json-grammar.js";
import type { Generated } from "./messages.js";
import { markerOf, writeCalls } from "./tool-calls.js";
import { toolFormatOf } from "./tool-format.js";

const defaultContextSize = 8192;
/** Small models sometimes never stop. */
const defaultMaxTokens = 1024;
/** Kept free, because a full context would make the library drop the start of the prompt without a word. */
const spareTokens = 8;
/** Tokenizing cannot be stopped, so a prompt with more characters than this for each token is refused unread. */
const mostCharactersPerToken = 8;

export async function openChat(
  model: LlamaModel,
  contextSize: number | undefined,
  threads: number,
): Promise<LlamaChat> {
  if (model.architecture.includes("bert")) throw new Error("it is an embedding model, and cannot chat");
  const context = await model.createContext({ contextSize: contextSize ?? { max: defaultContextSize }, threads });
  return new LlamaChat({ contextSequence: context.getSequence() });
}

/** Answers one call: text until the model begins to call tools, and then the calls. The chat must not be in use. */
export async function generate(
  base: LlamaChat,
  name: string,
  request: ModelRequest,
  signal: AbortSignal,
  onText: (text: string) => void,
): Promise<Generated> {
  const {
    sequence,
    model,
    context: { contextSize },
  } = base;
  const characters = request.messages.reduce((sum, message) => sum + textOf(message).length + 1, 0);
  if (characters > contextSize * mostCharactersPerToken) throw tooLong(name, `${characters} characters`, contextSize);
  const { tool_choice: choice, tools: offered = [] } = request;
  const tools =
    choice === "none" ? [] : offered.filter((tool) => typeof choice !== "object" || tool.name === choice.name);
  const format = toolFormatOf(base, request.messages, tools);
  let { history } = format;
  const promptNow = () => format.wrapper.generateContextState({ chatHistory: history }).contextText;
  const input_tokens = promptNow().tokenize(model.tokenizer).length;
  const room = contextSize - input_tokens - spareTokens;
  if (room < 1) throw tooLong(name, `${input_tokens} tokens`, contextSize);

  const before = sequence.tokenMeter.usedOutputTokens;
  const usage = () => ({ input_tokens, output_tokens: sequence.tokenMeter.usedOutputTokens - before });
  const maxTokens = Math.min(room, request.max_tokens ?? defaultMaxTokens);
  // The library's own seed is the clock's second, which would make a comparison's attempts all alike.
  const seed = (request.seed ?? randomInt(2 ** 31)) >>> 0;
  const options = { signal, maxTokens, temperature: request.temperature, topP: request.top_p, seed };

  const mustCall = tools.length > 0 && choice !== undefined;
  if (!mustCall) {
    const marker = offered.length > 0 ? markerOf(format) : undefined;
    const source = textGrammar(request, marker, tools.length > 0);
    const grammar = source === undefined ? undefined : await model.llama.createGrammar({ grammar: source });
    const markers = marker ? [marker, LlamaText(new SpecialTokensText(marker))] : [];
    const chat = new LlamaChat({ contextSequence: sequence, chatWrapper: format.wrapper });
    const { metadata, lastEvaluation } = await chat
      .generateResponse(history, {
        ...options,
        grammar,
        // JSON and calls repeat their punctuation and copy from the prompt, and must not be penalised for it.
        repeatPenalty: request.schema || marker ? false : undefined,
        customStopTriggers: [...markers, ...(request.stop?.filter(Boolean) ?? [])],
        contextShift: { size: 1 },
        onTextChunk: onText,
      })
      .finally(() => chat.dispose());
    const trigger = metadata.stopReason === "customStopTrigger" ? metadata.customStopTrigger : [];
    const stoppedAt = trigger
      .map((piece) => (typeof piece === "string" ? piece : model.detokenize([piece], true)))
      .join("");
    if (tools.length === 0 || stoppedAt !== marker) {
      return { finish_reason: metadata.stopReason === "maxTokens" ? "length" : "stop", ...usage() };
    }
    history = lastEvaluation.cleanHistory;
  }

  const left = maxTokens - usage().output_tokens;
  const calls = await writeCalls(sequence, promptNow(), format, tools, { ...options, maxTokens: left });
  if (format.isTaught && !mustCall && calls.length > 0 && calls.every((call) => isAnswered(call, request.messages))) {
    // A model that was only taught tools often makes its last call again when it has what it needs.
    const answer = await generate(base, name, { ...request, tool_choice: "none" }, signal, onText);
    return { ...answer, ...usage() };
  }
  return calls.length > 0
    ? { finish_reason: "tool_calls", calls, ...usage() }
    : { finish_reason: "length", ...usage() };
}

/** Whether the same call has had a result, and no error, since the user last spoke. */
function isAnswered(call: ToolCallPart, messages: Message[]): boolean {
  const parts = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1).flatMap(partsOf);
  const same = parts.findLast(
    (part) => part.type === "tool_call" && part.name === call.name && part.arguments === call.arguments,
  );
  return parts.some(
    (part) => part.type === "tool_result" && same?.type === "tool_call" && part.id === same.id && !part.is_error,
  );
}

/** What holds the text: its schema, and where a call is forbidden, that it does not start as one. */
function textGrammar({ schema }: ModelRequest, marker: string | undefined, mayCall: boolean): string | undefined {
  if (schema)
    return grammarOf((ruleFor) => (marker && mayCall ? `${ruleFor(schema)} | ${quoted(marker)}` : ruleFor(schema)));
  if (!marker || mayCall) return undefined;
  return String.raw`root ::= [^\x${marker.charCodeAt(0).toString(16)} \n] .*`;
}

function tooLong(name: string, size: string, contextSize: number): ChainyardError {
  const advice = "Shorten the prompt, or raise the model's `context_size`.";
  const message = `The prompt has ${size}, and the local model "${name}" holds ${contextSize} tokens. ${advice}`;
  return new ChainyardError("context_too_long", message);
}
