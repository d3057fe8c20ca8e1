import type { RunFile } from "../../../schemas/file.js";
import { asText } from "../../../schemas/json.js";
import { type CallEntry, type Entry, isSettled } from "../../chains/engine/entry.js";
import type { Exchange } from "../../chains/engine/history.js";
import type { RunRequest } from "./record.js";

// A run that asks the user questions spans several turns of its conversation: its message and each reply begin one.

/** The questions that the user has answered, in the order of the answers. */
function answeredIn(entries: readonly Entry[]): CallEntry<"approval">[] {
  const answeredAt = ({ started_at, duration_ms = 0 }: Entry) => started_at + duration_ms;
  return entries
    .filter((entry) => entry.type === "approval")
    .filter((entry) => entry.request.type === "ask" && isSettled(entry) && entry.reply?.approved)
    .sort((a, b) => answeredAt(a) - answeredAt(b));
}

type Said = Pick<Exchange, "input"> & { files?: RunFile[] };
type Opening = Pick<RunRequest, "message" | "files">;

/** All that the user has said to a run. */
export function messagesTo({ message = "", files }: Opening, entries: readonly Entry[]): Said[] {
  const replies = answeredIn(entries).map(({ reply }) => ({
    input: asText(reply?.outputs.output),
    files: reply?.files,
  }));
  return [{ input: message, files }, ...replies];
}

/** The run's turns, of which the last ends with `text`: its answer, or its next question. */
export function turnsOf(opening: Opening, entries: readonly Entry[], text: string): Exchange[] {
  const outputs = answeredIn(entries).map(({ request }) => request.message);
  return messagesTo(opening, entries).map((said, index) => ({ ...said, output: outputs[index] ?? text }));
}
