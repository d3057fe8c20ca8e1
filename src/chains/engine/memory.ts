import { estimateTokenCount } from "tokenx";
import type { RunFile } from "../../../schemas/file.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Memory } from "../../../schemas/kinds/fields.js";
import type { Message } from "../../connectors/models/model.js";
import type { Context } from "./context.js";
import { userMessage } from "./files.js";
import { type Exchange, withoutMemory } from "./history.js";

/** The context inside a chain that declares `memory`. */
export function withMemory(context: Context, memory: Memory, name: string): Context {
  if (memory.scope === "none") return { ...context, history: withoutMemory(context.history) };
  return { ...context, history: { memory, thread: memory.scope === "own" ? name : context.history.thread } };
}

/** The earlier exchanges that model calls see here, oldest first. */
function historyAt({ execution, history: { thread, memory } }: Context): readonly Exchange[] {
  const all = execution.history.get(thread);
  if (!all || !memory || memory.window === 0) return [];
  const recent = all.slice(-memory.window);
  if (memory.max_tokens === undefined) return recent;
  let room = memory.max_tokens;
  const lastDropped = recent.findLastIndex(({ input, output, toolCalls }) => {
    room -= tokensIn(input, room) + tokensIn(output, room) + (toolCalls ? tokensIn(toJson(toolCalls), room) : 0);
    return room < 0;
  });
  return recent.slice(lastDropped + 1);
}

/** Has these tool calls kept with the turn, if this step takes part in a conversation and the run succeeds. */
export function keepToolCalls({ execution, history, position }: Context, messages: Message[]): void {
  if (history.memory)
    execution.toolCalls.set(position.stepKey + position.actionKey, { thread: history.thread, messages });
}

/** No tokenizer has tokens this long on average, so a longer text needs no counting. */
const mostCharactersInAToken = 16;

/** An estimate, since each model has a tokenizer of its own. */
function tokensIn(text: string, room: number): number {
  return text.length > room * mostCharactersInAToken ? room + 1 : estimateTokenCount(text);
}

/** The history as quoted text, for a call that must not take it for its own turns. It is empty where there is none. */
export function quotedHistory(context: Context): string {
  const lines = historyAt(context).flatMap(({ input, output }) => [
    `User: ${toJson(input)}`,
    `Assistant: ${toJson(output)}`,
  ]);
  return lines.join("\n");
}

function seesCaller({ history }: Context): boolean {
  return history.memory !== undefined && history.thread === "";
}

/** A step's own files, and those of the user's message if the step sees the conversation. */
function withMessageFiles(context: Context, own: readonly RunFile[]): readonly RunFile[] {
  return seesCaller(context) ? [...own, ...context.execution.messageFiles] : own;
}

/** All the files that a call sees here. One that quotes the history sends them with its one message. */
export function filesInView(context: Context, own: readonly RunFile[]): readonly RunFile[] {
  return [...historyAt(context).flatMap(({ files = [] }) => files), ...withMessageFiles(context, own)];
}

/** The user's message for a call that must not take the history for its own turns. */
export function messageAfterQuotedHistory(context: Context, text: string, files: readonly RunFile[]): Message {
  const history = quotedHistory(context);
  const content = history ? `The conversation so far:\n${history}\n\nThe new message:\n${text}` : text;
  return userMessage(content, filesInView(context, files));
}

export interface Prompt {
  system?: string;
  examples?: readonly Message[];
  prompt: string;
  files: readonly RunFile[];
  /** Whether earlier turns come with their tool calls, which only a call that offers tools may be shown. */
  withToolCalls?: boolean;
}

/** The messages of a call that takes part in the conversation: system text, examples, history and prompt. */
export function conversationMessages(
  context: Context,
  { system, examples, prompt, files, withToolCalls }: Prompt,
): Message[] {
  const { clientTools, facts } = context.execution;
  const callers = seesCaller(context) ? (clientTools?.request ?? facts).system : undefined;
  const instructions = system && callers ? `${system}\n\n${callers}` : system || callers;
  const messages: Message[] = instructions ? [{ role: "system", content: instructions }] : [];
  if (examples) for (const example of examples) messages.push(example);
  for (const { input, files: earlier, output, toolCalls } of historyAt(context)) {
    // A caller's own history may start with a greeting, or hold a message that got no answer.
    if (input !== "" || output === "" || earlier) messages.push(userMessage(input, earlier));
    if (withToolCalls && toolCalls) messages.push(...toolCalls);
    if (output !== "") messages.push({ role: "assistant", content: output });
  }
  messages.push(userMessage(prompt, withMessageFiles(context, files)));
  return messages;
}
