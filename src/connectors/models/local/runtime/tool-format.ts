import {
  type ChatHistoryItem,
  type ChatModelFunctions,
  type ChatModelResponse,
  ChatWrapper,
  type ChatWrapperGenerateContextStateOptions,
  type LlamaChat,
  LlamaText,
} from "node-llama-cpp";
import { fromJson, toJson } from "../../../../../schemas/json-text.js";
import { type Message, partsOf, textOf } from "../../message.js";
import type { Tool } from "../../model.js";

/** How a model is told of tools, and how it writes calls: `opening name beforeArguments {…} (next name …)* closing`. */
export interface ToolFormat {
  /** Whether a prompt teaches it, because the model has no format of its own. */
  isTaught: boolean;
  wrapper: ChatWrapper;
  /** It ends with the model's turn, still open. */
  history: ChatHistoryItem[];
  opening: LlamaText;
  beforeArguments: string;
  /** Left out where the model makes one call at a time. */
  more?: { next: string; closing: string };
}

/** The model's own format where its chat template knows tools, and else one that a prompt teaches it. */
export function toolFormatOf(chat: LlamaChat, messages: Message[], tools: Tool[]): ToolFormat {
  const { chatWrapper, model } = chat;
  const { call, parallelism } = chatWrapper.settings.functions;
  // The library's stand-in for a format is one that no model was trained on.
  const isStandIn = call.prefix === ChatWrapper.defaultSettings.functions.call.prefix;
  if (isStandIn || !/\btools\b/.test(model.fileInfo.metadata.tokenizer?.chat_template ?? "")) {
    return {
      isTaught: true,
      wrapper: chatWrapper,
      history: taughtHistory(messages, tools),
      opening: LlamaText('<tool_call>[{"name": "'),
      beforeArguments: '", "arguments": ',
      more: { next: '}, {"name": "', closing: "}]" },
    };
  }
  // Only plain text counts, since a special token here ends the turn.
  const [sectionEnd] = LlamaText(parallelism?.call.sectionSuffix ?? "").values;
  return {
    isTaught: false,
    wrapper: tools.length > 0 ? new OfferingTools(chatWrapper, tools) : chatWrapper,
    history: nativeHistory(messages),
    opening: LlamaText(parallelism?.call.sectionPrefix ?? "", call.prefix),
    beforeArguments: call.paramsPrefix.toString(),
    more: parallelism && {
      next: LlamaText(call.suffix, parallelism.call.betweenCalls ?? "", call.prefix).toString(),
      closing: `${call.suffix}${typeof sectionEnd === "string" ? sectionEnd : ""}`,
    },
  };
}

/** Shows the model its tools without the library's own calling, whose grammar loses optional fields and unions. */
class OfferingTools extends ChatWrapper {
  readonly wrapperName = "OfferingTools";
  override readonly settings;
  private readonly functions: ChatModelFunctions;

  constructor(
    private readonly inner: ChatWrapper,
    tools: Tool[],
  ) {
    super();
    this.settings = inner.settings;
    const entries = tools.map(({ name, description, parameters }) => [
      name,
      { description, params: plain(toJson(parameters)) },
    ]);
    this.functions = Object.fromEntries(entries);
  }

  override generateContextState(options: ChatWrapperGenerateContextStateOptions) {
    return this.inner.generateContextState({
      ...options,
      availableFunctions: this.functions,
      documentFunctionParams: true,
    });
  }
}

/** The library keeps a call and its result together, inside a model's turn that goes on after them. */
function nativeHistory(messages: Message[]): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = [];
  let turn: ChatModelResponse | undefined;
  const openTurn = () => {
    if (turn) return turn;
    turn = { type: "model", response: [] };
    history.push(turn);
    return turn;
  };
  for (const [index, message] of messages.entries()) {
    if (message.role === "tool") continue;
    if (message.role !== "assistant") {
      history.push({ type: message.role, text: clean(textOf(message)) });
      turn = undefined;
      continue;
    }
    const { response } = openTurn();
    const calls = partsOf(message).filter((part) => part.type === "tool_call");
    if (textOf(message) !== "") response.push(clean(textOf(message)));
    if (calls.length === 0) turn = undefined;
    for (const [position, { id, name, arguments: given }] of calls.entries()) {
      // An id is unique only in its reply, so its result is the first that follows.
      const later = messages.slice(index).flatMap(({ role, content }) => (role === "tool" ? content : []));
      const result = plain(later.find((part) => part.id === id)?.text ?? "");
      response.push({ type: "functionCall", name, params: plain(given), result, startsNewChunk: position === 0 });
    }
  }
  openTurn();
  return history;
}

/** The form in which SmolLM2 and many other small models saw tools in training. */
function taughtHistory(messages: Message[], tools: Tool[]): ChatHistoryItem[] {
  const history = messages.map((message, index): ChatHistoryItem => {
    if (message.role === "tool") {
      const results = message.content.map(({ name, text }) => `Result of ${name}: ${text}`);
      const question = messages.slice(0, index).findLast(({ role }) => role === "user");
      const reminder = `Call another tool if you still need it. Otherwise answer: ${question ? textOf(question).slice(-longestReminder) : ""}`;
      return { type: "user", text: clean([...results, "", reminder].join("\n")) };
    }
    if (message.role !== "assistant") return { type: message.role, text: clean(textOf(message)) };
    const calls = partsOf(message).flatMap((part) =>
      part.type === "tool_call" ? `{"name": ${toJson(part.name)}, "arguments": ${part.arguments}}` : [],
    );
    const written = calls.length > 0 ? `<tool_call>[${calls.join(", ")}]</tool_call>` : "";
    return { type: "model", response: [clean(textOf(message) + written)] };
  });
  if (tools.length > 0) {
    const own = messages[0]?.role === "system" ? [clean(messages[0].content)] : [];
    history.splice(0, own.length, { type: "system", text: [...own, lessonOn(tools)].join("\n\n") });
  }
  return [...history, { type: "model", response: [] }];
}

/** After results, a small model needs the question again. */
const longestReminder = 500;

const lessonOn = (tools: Tool[]) => `You have access to the following tools:
<tools>${toJson(tools.map((tool) => ({ type: "function", function: tool })))}</tools>

To call tools, write only this:
<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>
Never guess what a tool can tell you. If no tool is needed, answer in plain words.`;

/** llama.cpp's tokenizer takes a C string. */
const clean = (text: string) => text.replaceAll("\0", "");

/** JSON as a value that the library can write again, which a bigint is not. Other text stays text. */
function plain(text: string): unknown {
  try {
    return fromJson(toJson(fromJson(text), (_, value) => (typeof value === "bigint" ? String(value) : value)));
  } catch {
    return clean(text);
  }
}
