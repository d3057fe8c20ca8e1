import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Execution } from "../../chains/engine/execution.js";
import type { Exchange } from "../../chains/engine/history.js";
import { appendMessage, type ConversationStore } from "../store/conversations.js";
import type { Statement } from "../store/database.js";

/** Histories by thread, as JSON. */
export type Threads = [thread: string, exchanges: readonly Exchange[]][];

/** Some messages of a thread, up to a position. Messages never change, and outlast the runs of their conversation. */
export type HistoryRange = [thread: string, count: number, lastPosition: number];

const anyPosition = 2 ** 31 - 1;

/** The last exchanges of each history that a chain reads. They cannot change while it is this run's turn. */
export async function readHistory(
  conversations: ConversationStore,
  namespace: string,
  conversation: string,
  windows: ReadonlyMap<string, number>,
): Promise<{ history: Threads; ranges: HistoryRange[] }> {
  const read = await Promise.all(
    Array.from(windows, ([thread, window]) =>
      readRange(conversations, namespace, conversation, [thread, 2 * window, anyPosition]),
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
): Promise<{ exchanges: Threads[number]; range: HistoryRange }> {
  const messages =
    count === 0 ? [] : await conversations.lastMessages({ namespace, conversation, thread }, count, last);
  const exchanges: Exchange[] = [];
  for (let index = messages.length - 1; index > 0; index -= 2) {
    const [asked, answer] = [messages[index], messages[index - 1]];
    const attached = answer?.attached && fromJson<Pick<Exchange, "toolCalls">>(answer.attached);
    exchanges.push({ input: asked?.content ?? "", output: answer?.content ?? "", ...attached });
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

/** What a run that succeeded adds to its conversation, and to the memories of its chains. */
export function historyWrites(
  { facts: { namespace, run }, remembered, toolCalls }: Execution,
  conversation: string,
  turn: Exchange,
): Statement[] {
  const exchanges = [{ thread: "", ...turn }, ...remembered.values()];
  return exchanges.flatMap((exchange) => {
    const { thread, input, output } = exchange;
    // A chain in a loop adds several exchanges to its own memory, and its calls go with the last.
    const isLast = exchange === exchanges.findLast((other) => other.thread === thread);
    const calls = [...toolCalls.values()].flatMap((kept) => (isLast && kept.thread === thread ? kept.messages : []));
    const attached = calls.length > 0 ? toJson({ toolCalls: calls }) : undefined;
    return [
      ...appendMessage({ namespace, conversation, thread }, "user", input, run.id),
      ...appendMessage({ namespace, conversation, thread }, "assistant", output, run.id, attached),
    ];
  });
}
