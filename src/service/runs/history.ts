import type { Execution } from "../../chains/engine/execution.js";
import type { Exchange } from "../../chains/engine/history.js";
import { appendMessage, type ConversationStore } from "../store/conversations.js";
import type { Statement } from "../store/database.js";
import type { Threads } from "./record.js";

/** The last exchanges of each history that a chain reads. They cannot change while it is this run's turn. */
export function readHistory(
  conversations: ConversationStore,
  namespace: string,
  conversation: string,
  windows: ReadonlyMap<string, number>,
): Promise<Threads> {
  const read = async ([thread, window]: [string, number]): Promise<Threads[number]> => {
    const messages =
      window === 0 ? [] : await conversations.lastMessages({ namespace, conversation, thread }, 2 * window);
    const exchanges: Exchange[] = [];
    for (let index = messages.length - 1; index > 0; index -= 2) {
      exchanges.push({ input: messages[index]?.content ?? "", output: messages[index - 1]?.content ?? "" });
    }
    return [thread, exchanges];
  };
  return Promise.all(Array.from(windows, read));
}

/** What a run that succeeded adds to its conversation, and to the memories of its chains. */
export function historyWrites(
  { facts: { namespace, run }, remembered }: Execution,
  conversation: string,
  turn: Exchange,
): Statement[] {
  return [{ thread: "", ...turn }, ...remembered.values()].flatMap(({ thread, input, output }) => [
    appendMessage({ namespace, conversation, thread }, "user", input, run.id),
    appendMessage({ namespace, conversation, thread }, "assistant", output, run.id),
  ]);
}
