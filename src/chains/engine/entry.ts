import type { RunError } from "../../../schemas/run.js";
import { ChainyardError, type ErrorCode } from "../../base/errors.js";

export type CallType = "model" | "http" | "search" | "code" | "command" | "mcp" | "approval";

export interface RecordedError extends RunError {
  code: ErrorCode;
  transient?: boolean;
  undelivered?: boolean;
}

/**
 * One line of the journal. It is stored as JSON, so its fields are a stored format. With neither `reply` nor `error`
 * it is a call in flight, or a question that waits for its answer.
 */
export interface Entry {
  key: string;
  /** An interruption is no call: it is the deadline or first failure that ended some work, or a deadline's clock. */
  type: CallType | "interruption";
  request?: unknown;
  reply?: unknown;
  error?: RecordedError;
  /** The call failed because the work that it was part of was ended. */
  cut_short?: boolean;
  /** The step key, action key and fan-outs of an unsafe call, by which a retry finds it. */
  unsafe?: { place: string; purpose: string; fan_outs?: string[] };
  /** The key of the call whose outcome this one was given: in this run, or in the one that it replays. */
  repeats?: string;
  replays?: string;
  started_at: number;
  duration_ms?: number;
}

export function toRunError(error: ChainyardError): RunError & { code: ErrorCode } {
  return { code: error.code, message: error.message, path: error.details.path };
}

export function recordError(error: ChainyardError): RecordedError {
  return { ...toRunError(error), transient: error.details.transient, undelivered: error.details.undelivered };
}

export function reviveError({ code, message, ...details }: RecordedError): ChainyardError {
  return new ChainyardError(code, message, details);
}

export function isSettled(entry: Entry): boolean {
  return entry.reply !== undefined || entry.error !== undefined;
}

/** Whether the call was really made, and so paid for, rather than answered from a record. */
export function wasMade(entry: Entry): boolean {
  return entry.repeats === undefined && entry.replays === undefined;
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

/** An entry as a later execution finds it: an unsafe call that was in flight will never be answered. */
export function afterRestart(entry: Entry): Entry {
  if (!entry.unsafe || isSettled(entry)) return entry;
  return { ...entry, error: recordError(outcomeUnknown("the service stopped while it was in flight.")) };
}
