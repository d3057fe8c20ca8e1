import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Execution } from "../../chains/engine/execution.js";
import type { Exchange } from "../../chains/engine/history.js";
import { isRunFile, mapFiles } from "../../chains/json-schema/file-type.js";
import { appendMessage, type ConversationStore, saveState } from "../store/conversations.js";
import type { Statement } from "../store/database.js";
import { passToConversation } from "../store/files.js";

/** Histories by thread, as JSON. */
export type Threads = [thread: string, exchanges: readonly Exchange[]][];

/** Some messages of a thread, up to a position. Messages never change, and outlast the runs of their conversation. */
export type HistoryRange = [thread: string, count: number, lastPosition: number];

const anyPosition = 2 ** 31 - 1;

/** The last exchanges before a run, of each history that its chain reads. They cannot change while it is that run's turn. */
export async function readHistory(
  conversations: ConversationStore,
  namespace: string,
  conversation: string,
  windows: ReadonlyMap<string, number>,
  runId: string,
): Promise<{ history: Threads; ranges: HistoryRange[] }> {
  const read = await Promise.all(
    Array.from(windows, ([thread, window]) =>
      readRange(conversations, namespace, conversation, [thread, 2 * window, anyPosition], runId),
    ),
  );
  return { history: read.map(({ exchanges }) => exchanges), ranges: read.map(({ range }) => range) };
}

/** The history as an earlier `readHistory` found it. */
export async function readRanges(
  conversations: ConversationStore,
  namespace: string,
  conversation: string,
  ranges: HistoryRange[],
): Promise<Threads> {
  const read = await Promise.all(ranges.map((range) => readRange(conversations, namespace, conversation, range)));
  return read.map(({ exchanges }) => exchanges);
}

async function readRange(
  conversations: ConversationStore,
  namespace: string,
  conversation: string,
  [thread, count, last]: HistoryRange,
  exceptRun = "",
): Promise<{ exchanges: Threads[number]; range: HistoryRange }> {
  const messages =
    count === 0 ? [] : await conversations.lastMessages({ namespace, conversation, thread }, count, last, exceptRun);
  const exchanges: Exchange[] = [];
  for (let index = messages.length - 1; index > 0; index -= 2) {
    const [asked, answer] = [messages[index], messages[index - 1]];
    const exchange = { input: asked?.content ?? "", output: answer?.content ?? "" };
    if (asked?.attached) Object.assign(exchange, fromJson(asked.attached));
    if (answer?.attached) Object.assign(exchange, fromJson(answer.attached));
    exchanges.push(exchange);
  }
  return { exchanges: [thread, exchanges], range: [thread, messages.length, messages[0]?.position ?? 0] };
}

/**
 * The history as it stands in the JSON of a prompt, as messages and as quoted text, so that a prompt can refer to it.
 * These are a stored format: where prompts come to show history in another way, add that way, and keep these.
 */
export function historyTexts(history: Threads): string[] {
  return history.flatMap(([, exchanges]) => {
    const messages = (withToolCalls: boolean) =>
      exchanges.flatMap(({ input, output, toolCalls = [] }) => [
        { role: "user", content: input },
        ...(withToolCalls ? toolCalls : []),
        { role: "assistant", content: output },
      ]);
    const lines = exchanges.map(({ input, output }) => `User: ${toJson(input)}\nAssistant: ${toJson(output)}`);
    const texts = [toJson(messages(false)), toJson(lines.join("\n"))];
    return exchanges.some(({ toolCalls }) => toolCalls) ? [...texts, toJson(messages(true))] : texts;
  });
}

/** What a run that succeeded adds to its conversation, to the memories of its chains, and to the state. */
export function successWrites(execution: Execution, conversation: string, turns: Exchange[]): Statement[] {
  const { facts, remembered, toolCalls, state } = execution;
  const exchanges = [...turns.map((turn) => ({ ...turn, thread: "" })), ...remembered.values()];
  const messages = exchanges.flatMap((exchange) => {
    const { thread } = exchange;
    // A chain in a loop adds several exchanges to its own memory, and its calls go with the last.
    const isLast = exchange === exchanges.findLast((other) => other.thread === thread);
    const calls = [...toolCalls.values()].flatMap((kept) => (isLast && kept.thread === thread ? kept.messages : []));
    return turnWrites(execution, conversation, [{ ...exchange, toolCalls: calls }], thread);
  });
  const { next } = state;
  if (!next) return messages;
  const kept: Statement[] = [];
  mapFiles(next, {}, "", (file) => isRunFile(file) && kept.push(passToConversation(facts, conversation, file)));
  return [...messages, saveState(facts.namespace, conversation, next), ...kept];
}

export function turnWrites({ facts }: Execution, conversation: string, turns: Exchange[], thread = ""): Statement[] {
  const where = { namespace: facts.namespace, conversation, thread };
  return turns.flatMap(({ input, files = [], output, toolCalls }) => [
    ...appendMessage(where, "user", input, facts.run.id, files.length > 0 ? toJson({ files }) : undefined),
    ...files.map((file) => passToConversation(facts, conversation, file)),
    ...appendMessage(where, "assistant", output, facts.run.id, toolCalls?.length ? toJson({ toolCalls }) : undefined),
  ]);
}
