import type { GivenFile } from "../../schemas/file.js";
import { paragraphs } from "../../src/chains/prompts/form.js";
import type { Message, ToolCallPart, ToolResultPart } from "../../src/connectors/models/message.js";
import type { ChatOrder, OfferedTurn } from "../../src/service/runs/chat-order.js";
import { refusal } from "../foreign-request.js";

/** No chain's memory has a wider window, so older exchanges are not worth storing with the run. */
const mostExchanges = 1000;

/** A message of either OpenAI endpoint. */
export interface Said {
  role: "system" | "user" | "assistant" | "tool";
  text: string;
  files?: GivenFile[];
  calls?: Omit<ToolCallPart, "type">[];
  /** The id of the call that a tool's message answers. */
  answers?: string;
}

interface Turn {
  input: string;
  output: string;
  files?: GivenFile[];
  toolCalls?: Message[];
}

type Asked = Pick<ChatOrder, "message" | "files" | "history" | "system">;

/**
 * A caller's messages as a run takes them. Messages of one side that follow each other are one turn. Tool calls, with
 * their results, are quoted after the question that led to them. With `keepsCalls` that holds only for those that are
 * not properly answered, which no provider would take.
 */
export function readMessages(messages: Said[], path: string, keepsCalls = false): [Asked, toolCalls: Message[]] {
  const exchanges: Turn[] = [];
  let system = "";
  let open: Turn = { input: "", output: "" };
  const hear = (text: string, files: GivenFile[] = []) => {
    if (open.output !== "" || open.toolCalls) {
      exchanges.push(open);
      open = { input: "", output: "" };
    }
    open.input = joined(open.input, text);
    for (const file of files) {
      open.files ??= [];
      open.files.push(file);
    }
  };

  let unread = 0;
  for (const [index, { role, text, files, calls = [], answers }] of messages.entries()) {
    if (index < unread) continue;
    const round = keepsCalls && open.output === "" && roundAt(messages, index);
    if (round) {
      open.toolCalls ??= [];
      open.toolCalls.push(...round);
      unread = index + 1 + calls.length;
    } else if (role === "system") system = joined(system, text);
    else if (role === "user") hear(text, files);
    else if (role === "tool") hear(`Tool result (${answers}): ${text}`);
    else if (calls.length === 0) open.output = joined(open.output, text);
    else {
      const quoted = calls.map((call) => `Tool call (${call.id}): ${call.name} ${call.arguments}`);
      hear(paragraphs(text && `Assistant: ${text}`, quoted.join("\n")));
    }
  }

  const { input, output, files, toolCalls = [] } = open;
  if (output !== "")
    throw refusal(path, "ends with the assistant's, which a chain cannot continue. End with the user's.");
  if (input === "" && !messages.some(({ role }) => role === "user")) {
    if (system === "") throw refusal(path, "holds no text. Add a message with the role user.");
    return [{ message: system }, toolCalls];
  }
  const history: Asked["history"] = exchanges.length > 0 ? [["", exchanges.slice(-mostExchanges)]] : undefined;
  return [{ message: input, files, system: system || undefined, history }, toolCalls];
}

/** What has come since the assistant's last message, if that one called tools. */
export function answersIn(messages: Said[]): OfferedTurn["answers"] {
  const last = messages.findLastIndex(({ role, text, calls }) => role === "assistant" && (text || calls?.length));
  const calls = messages[last]?.calls;
  if (!calls?.length) return undefined;
  const since = messages.slice(last + 1);
  const fromUser = since.filter(({ role }) => role === "user");
  return {
    callIds: calls.map(({ id }) => id),
    results: new Map(since.flatMap(({ answers, text }) => (answers === undefined ? [] : [[answers, text]]))),
    said: fromUser.map(({ text }) => text).reduce(joined, "") || undefined,
    hasFiles: fromUser.some(({ files }) => files?.length),
  };
}

/** A message that calls tools and the results that follow it, where each call has exactly one. */
function roundAt(messages: Said[], index: number): Message[] | undefined {
  const { text, calls = [] } = messages[index] ?? {};
  const texts = new Map(messages.slice(index + 1, index + 1 + calls.length).map((each) => [each.answers, each.text]));
  const results = calls.flatMap(({ id, name }): ToolResultPart[] => {
    const result = texts.get(id);
    texts.delete(id);
    return result === undefined ? [] : [{ type: "tool_result", id, name, text: result }];
  });
  if (calls.length === 0 || results.length < calls.length) return undefined;
  const parts = calls.map((call): ToolCallPart => ({ type: "tool_call", ...call, arguments: call.arguments || "{}" }));
  return [
    { role: "assistant", content: text ? [{ type: "text", text }, ...parts] : parts },
    { role: "tool", content: results },
  ];
}

/** Unlike joining a list, this does not copy the text so far, however many messages add to it. */
function joined(before: string, text: string): string {
  return before && text ? `${before}\n\n${text}` : before || text;
}
