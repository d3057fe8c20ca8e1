import type { RunFile } from "../../../schemas/file.js";
import type { Memory } from "../../../schemas/kinds/fields.js";
import type { Message } from "../../connectors/models/message.js";

/** What was said and answered in one turn. */
export interface Exchange {
  input: string;
  /** What came attached to the input. */
  files?: readonly RunFile[];
  output: string;
  /** The tool calls that led to the answer, with their results. */
  toolCalls?: Message[];
}

/** Earlier exchanges, oldest first, by thread: "" is the conversation's, and a name is that chain's own. */
export type History = ReadonlyMap<string, readonly Exchange[]>;

/** The part of the history that model calls see at some place in a run. */
export interface HistoryView {
  readonly thread: string;
  /** How much of that thread. With none, they see nothing. */
  readonly memory: Memory | undefined;
}

export const rootMemory: Memory = { scope: "conversation", window: 10 };

export function withoutMemory({ thread }: HistoryView): HistoryView {
  return { thread, memory: undefined };
}
