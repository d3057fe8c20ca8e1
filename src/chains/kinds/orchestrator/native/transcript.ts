import type { Values } from "../../../../../schemas/json.js";
import { toJson } from "../../../../../schemas/json-text.js";
import type { Message, ToolCallPart, ToolResultPart } from "../../../../connectors/models/message.js";
import { asMessage, type ModelReply, toolCallsOf } from "../../../../connectors/models/model.js";
import { hideKeys } from "../hide-keys.js";
import type { Note, Notebook } from "../notebook.js";
import { outcomeOf } from "../quote-notes.js";

/** A reply that called tools, and how each of its calls ended. */
export interface ToolRound {
  reply: ModelReply;
  notes: Note[];
}

/** The fields that stand for a result which is in the datapipe. */
type InPlaceOfStored = (note: Note) => Values;

/** The rounds so far, as the next call repeats them. */
export function transcriptOf(rounds: ToolRound[], notebook: Notebook, inPlaceOfStored: InPlaceOfStored): Message[] {
  return rounds.flatMap(({ reply, notes }): Message[] => [
    asMessage(reply),
    { role: "tool", content: toolCallsOf(reply).map((call) => resultOf(call, notes, notebook, inPlaceOfStored)) },
  ]);
}

/**
 * A transcript as later turns see it. The text is in the turn's answer already, a provider wants its reasoning back
 * only within the turn, and the datapipe's keys mean nothing outside the run.
 */
export function forLaterTurns(transcript: Message[]): Message[] {
  return transcript.map((message): Message => {
    if (message.role === "tool")
      return { ...message, content: message.content.map((result) => ({ ...result, text: hideKeys(result.text) })) };
    if (message.role !== "assistant" || typeof message.content === "string") return message;
    const calls = message.content.filter((part) => part.type === "tool_call");
    return {
      ...message,
      content: calls.map(({ opaque, ...call }) => ({ ...call, arguments: hideKeys(call.arguments) })),
    };
  });
}

function resultOf(
  { id, name }: ToolCallPart,
  notes: Note[],
  notebook: Notebook,
  inPlaceOfStored: InPlaceOfStored,
): ToolResultPart {
  const note = notes.find((each) => each.id === id);
  // Only the call that opens the stored results is no action.
  if (!note)
    return { type: "tool_result", id, name, text: "The stored results now stand above, in place of their keys." };
  const outcome = outcomeOf(note, notebook, inPlaceOfStored);
  const isBare = typeof outcome.result === "string" && outcome.other_outputs === undefined;
  const text = isBare ? String(outcome.result) : toJson(outcome);
  return { type: "tool_result", id, name, text, ...(note.error && { is_error: true }) };
}
