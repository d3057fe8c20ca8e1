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
  /** The results of the caller's own tools by their calls' ids, and what the user said after them. */
  fromClient?: { results: Map<string, string>; said: string | undefined };
}

/** The fields that stand for a result which is in the datapipe. */
type InPlaceOfStored = (note: Note) => Values;

/** The rounds so far, as the next call repeats them. */
export function transcriptOf(rounds: ToolRound[], notebook: Notebook, inPlaceOfStored: InPlaceOfStored): Message[] {
  return rounds.flatMap((round) => {
    const content = toolCallsOf(round.reply).map((call) => resultOf(call, round, notebook, inPlaceOfStored));
    const messages: Message[] = [asMessage(round.reply), { role: "tool", content }];
    if (round.fromClient?.said) messages.push({ role: "user", content: round.fromClient.said });
    return messages;
  });
}

/** What the caller has sent since the request, as one line of JSON each, for a call that has no tools. */
export function quoteClient(reported: Message[], rounds: ToolRound[]): string[] {
  const earlier = reported.flatMap(({ role, content }) => (role === "tool" ? content : []));
  const since = rounds.flatMap(({ reply, fromClient }) => [
    ...toolCallsOf(reply)
      .filter(({ id }) => fromClient?.results.has(id))
      .map(({ id, name, arguments: inputs }) => ({ tool: name, inputs, result: fromClient?.results.get(id) })),
    ...(fromClient?.said ? [{ user: fromClient.said }] : []),
  ]);
  return [...earlier.map(({ name, text }) => ({ tool: name, result: text })), ...since].map((line) => toJson(line));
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
  { notes, fromClient }: ToolRound,
  notebook: Notebook,
  inPlaceOfStored: InPlaceOfStored,
): ToolResultPart {
  const given = fromClient?.results.get(id);
  if (given !== undefined) return { type: "tool_result", id, name, text: given };
  const note = notes.find((each) => each.id === id);
  // Only the call that opens the stored results is no action.
  if (!note)
    return { type: "tool_result", id, name, text: "The stored results now stand above, in place of their keys." };
  const outcome = outcomeOf(note, notebook, inPlaceOfStored);
  const isBare = typeof outcome.result === "string" && outcome.other_outputs === undefined;
  const text = isBare ? String(outcome.result) : toJson(outcome);
  return { type: "tool_result", id, name, text, ...(note.error && { is_error: true }) };
}
