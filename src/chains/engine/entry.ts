import type { RunFile } from "../../../schemas/file.js";
import type { Values } from "../../../schemas/json.js";
import type { Reference, Search } from "../../../schemas/knowledge.js";
import type { RunError } from "../../../schemas/run.js";
import { ChainyardError, type ErrorCode } from "../../base/errors.js";
import type { DocumentText } from "../../connectors/documents/document.js";
import type { OutboundRequest } from "../../connectors/http/request.js";
import type { McpCall } from "../../connectors/mcp/mcp-clients.js";
import type { FilePart } from "../../connectors/models/message.js";
import type { ModelReply, ModelRequest, ResolvedModel } from "../../connectors/models/model.js";
import type { CommandCall, CommandResult } from "../../connectors/sandbox/run-program.js";
import type { CodeCall } from "../../connectors/sandbox/sandbox.js";
import { changed, type Packable } from "./packed-fields.js";
import type { FoundExample } from "./resources.js";

export interface Question {
  /** Marks a question to the user. An approval has none. */
  type?: "ask";
  path: string;
  message: string;
  /** `{name: JSON Schema}`; a `default` is the prefilled value. */
  outputs: Values;
}

export interface Decision {
  approved: boolean;
  outputs: Values;
  /** What came attached to a user's reply. */
  files?: RunFile[];
  /** The name of the key that answered. */
  by?: string;
}

/** What each type of call asks, and what it is answered. */
export interface Calls {
  model: { request: ModelRequest; reply: ModelReply };
  /** A `fetch` is answered with the text that it read, and any other request with its response. */
  http: { request: OutboundRequest; reply: unknown };
  search: { request: Search; reply: Reference[] };
  /** A search for the nearest examples, in a data set or else among the spec's own. */
  examples: { request: { dataset?: string; query: string; top_k: number }; reply: FoundExample[] };
  read: { request: FilePart; reply: DocumentText };
  code: { request: CodeCall; reply: unknown };
  command: { request: CommandCall; reply: CommandResult };
  mcp: { request: McpCall; reply: unknown };
  approval: { request: Question; reply: Decision };
}

export type CallType = keyof Calls;

export interface RecordedError extends RunError {
  code: ErrorCode;
  transient?: boolean;
  undelivered?: boolean;
}

interface EntryFields extends Packable {
  key: string;
  error?: RecordedError;
  /** The call failed because the work that it was part of was ended. */
  cut_short?: boolean;
  /** The step key, action key and fan-outs of an unsafe call, by which a retry finds it. */
  unsafe?: { place: string; purpose: string; fan_outs?: string[] };
  /** Of an unsafe call whose receiver knows a repeat: what all its tries have in common, and the try that it sends again. */
  call_key?: string;
  resends?: string;
  /** Of a model call under a strict budget: how often it was begun. Each but the last was lost when its run stopped. */
  tries?: number;
  /** The headers of an HTTP call that are not shown. */
  secret_headers?: string[];
  /** The key of the call whose outcome this one was given: in this run, or in the one that it replays. */
  repeats?: string;
  replays?: string;
  /** The model that a model call's name led to. A journal of version 1 does not have it. */
  model?: Pick<ResolvedModel, "name" | "id">;
  started_at: number;
  duration_ms?: number;
}

export type CallEntry<Type extends CallType = CallType> = {
  [Each in Type]: EntryFields & { type: Each; request: Calls[Each]["request"]; reply?: Calls[Each]["reply"] };
}[Type];

/** No call, but the deadline or first failure that ended some work, or a deadline's clock. */
export interface Interruption extends EntryFields {
  type: "interruption";
  request?: undefined;
  reply?: "in time";
}

/**
 * One line of the journal. It is stored as JSON, so its fields are a stored format. With neither `reply` nor `error`
 * it is a call in flight, or a question that waits for its answer.
 */
export type Entry = CallEntry | Interruption;

export function toRunError(error: ChainyardError): RunError & { code: ErrorCode } {
  const { code, message, details } = error;
  const waitMs = code === "budget_exceeded" ? details.retryAfterMs : undefined;
  const renewal = waitMs !== undefined && { retry_at: new Date(Date.now() + waitMs).toISOString() };
  return { code, message, path: details.path, needs: details.needs, ...renewal };
}

export function recordError(error: ChainyardError): RecordedError {
  return { ...toRunError(error), transient: error.details.transient, undelivered: error.details.undelivered };
}

export function reviveError({ code, message, ...details }: RecordedError): ChainyardError {
  return new ChainyardError(code, message, details);
}

export function isSettled(entry: Entry): boolean {
  return entry.error !== undefined || entry.packed?.reply !== undefined || entry.reply !== undefined;
}

/** Whether a later execution goes on from it. A safe call that was in flight is made again, and a question asked again. */
export function isRecorded(entry: Entry): boolean {
  if (isServiceFault(entry.error)) return mayHaveArrived(entry);
  return entry.type === "interruption" || entry.unsafe !== undefined || isSettled(entry) || awaitsResending(entry);
}

/** The key of a call's step, which its own extends. Where a crash lost that step, it is the nearest one around it. */
export function stepKeyOf({ key }: Entry, steps: { has(key: string): boolean }): string {
  let stepKey = key;
  while (stepKey !== "" && !steps.has(stepKey)) stepKey = stepKey.slice(0, stepKey.lastIndexOf("/"));
  return stepKey;
}

/** Whether the call was really made, and so paid for, rather than answered from a record. */
export function wasMade(entry: Entry): boolean {
  const wasUnaffordable = entry.error?.code === "budget_exceeded" && entry.error.undelivered;
  return entry.repeats === undefined && entry.replays === undefined && !wasUnaffordable;
}

/** Whether it is an unsafe call that may have reached its receiver, from this run or from the one that it replays. */
export function mayHaveArrived(entry: Entry): boolean {
  return entry.unsafe !== undefined && entry.repeats === undefined && entry.error?.undelivered !== true;
}

export function mayHaveHadEffect(entry: Entry): boolean {
  return mayHaveArrived(entry) && wasMade(entry);
}

/** Whether this failure was the service's own. A durable run goes on after one, and makes the call again. */
export function isServiceFault(error: { code: string } | undefined): boolean {
  return error?.code === "interrupted" || error?.code === "storage_unavailable";
}

export function outcomeUnknown(why: string): ChainyardError {
  return new ChainyardError(
    "outcome_unknown",
    `An unsafe call was sent and no answer came, so it may or may not have had its effect, and it is not made again: ${why}`,
  );
}

/** Whether it was in flight when its execution stopped, and may be sent again. */
export function awaitsResending(entry: Entry): entry is CallEntry {
  return (entry.call_key ?? entry.tries) !== undefined && !isSettled(entry);
}

/** An entry as a later execution finds it: an unsafe call that was in flight will never be answered. */
export function afterRestart(entry: Entry): Entry {
  if (!entry.unsafe || isSettled(entry)) return entry;
  return changed(entry, { error: recordError(outcomeUnknown("the service stopped while it was in flight.")) });
}
