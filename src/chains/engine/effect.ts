import { type ChainyardError, toChainyardError } from "../../base/errors.js";
import type { Context } from "./context.js";
import {
  awaitsResending,
  type CallEntry,
  type Calls,
  type CallType,
  type Entry,
  isServiceFault,
  isSettled,
  outcomeUnknown,
  recordError,
  reviveError,
} from "./entry.js";
import { giveWay } from "./give-way.js";
import { nextEffectKey } from "./position.js";
import { refuseEffect, refuseSecondCall } from "./refusals.js";
import { unsafeMarkAt } from "./unsafe-calls.js";
import { Waiting } from "./waiting.js";

export interface EffectOptions {
  signal: AbortSignal;
  deadline: number;
  traceparent?: string;
  /** For a call with `resend`: what is the same at each of its tries, and whether an earlier one may have arrived. */
  callKey?: string;
  sentBefore?: boolean;
  tries?: Entry["tries"];
}

/** A call to the world outside the run. Its request and its reply are JSON, are shown in the trace, and hold no secret. */
export interface Effect<Reply, Type extends CallType = CallType> {
  type: Type;
  request: Calls[Type]["request"];
  /** Making it twice could do harm. It is on disk before it is made, and once it may have been delivered it is never made again. */
  unsafe?: boolean;
  /** Whether it may change something, even if a repeat does no harm. An evaluation refuses it as it does an unsafe one. */
  writes?(): boolean | Promise<boolean>;
  /** It is on disk before it is made, so that a try which a crash lost is counted in its `tries`. */
  counted?: boolean;
  /** Whether this reply to an unsafe call says that nothing was done, so that a retry may make a different one. */
  refused?(reply: Reply): boolean;
  /** Its reply may have been erased since, so only an offline replay takes the recorded one. */
  fresh?: boolean;
  /**
   * Given for an unsafe call whose receiver knows a repeat by its key. It is sent again after a crash, and by a retry
   * if it got no reply, or one of which this says that another may come.
   */
  resend?(reply: Reply): boolean;
  secretHeaders?: string[];
  /** Runs just before the call is really made, and may refuse it. */
  admit?(): void;
  /** Rejects with a `ChainyardError`. One that is `transient` and not `undelivered` leaves an unsafe call's outcome unknown. */
  perform(options: EffectOptions): Promise<Reply>;
}

/** The one way out of a run. The outcome comes from the journal where it is there already, and goes into it otherwise. */
export function effect<Type extends CallType, Reply extends Calls[Type]["reply"]>(
  context: Context,
  call: Effect<Reply, Type>,
): Promise<Reply> {
  const { journal, recording, resources } = context.execution;
  const key = nextEffectKey(context.position);
  const known = journal.get(key);
  if (known && awaitsResending(known)) return make(context, call, known);
  if (known) return recall(context, known);
  // The signature ties the request to its type.
  const entry = { key, type: call.type, request: call.request, started_at: Date.now() } as CallEntry;
  if (entry.type === "model") {
    const { name, id } = resources.models.resolve(entry.request.model);
    entry.model = { name, id };
  }
  if (call.secretHeaders?.length) entry.secret_headers = call.secretHeaders;
  if (call.unsafe) {
    entry.unsafe = unsafeMarkAt(context.position);
    return makeAtMostOnce(context, call, entry);
  }
  return recording && (!call.fresh || recording.rules.offline)
    ? replayOrMake(context, call, entry)
    : make(context, call, entry);
}

/** The outcome of an entry that an earlier execution recorded. */
export async function recall<Reply>(context: Context, entry: Entry): Promise<Reply> {
  context.execution.clock.moveTo(entry.started_at + (entry.duration_ms ?? 0));
  return outcomeOf(entry);
}

function outcomeOf<Reply>(entry: Entry): Reply {
  if (entry.error) throw reviveError(entry.error);
  // The entry was written for this very call, or for an identical one.
  return entry.reply as Reply;
}

/** Gives a call the outcome of another. */
export async function answerFrom<Reply>(context: Context, entry: Entry, source: Entry): Promise<Reply> {
  const { journal } = context.execution;
  Object.assign(entry, { error: source.error, duration_ms: 0 });
  const keptRequest = journal.keepRequest(entry);
  if (keptRequest) await keptRequest;
  const keptReply = journal.keep(entry, "reply", source.reply);
  if (keptReply) await keptReply;
  await journal.record(entry);
  return outcomeOf(entry);
}

async function replayOrMake<Reply>(context: Context, call: Effect<Reply>, entry: CallEntry): Promise<Reply> {
  const recorded = context.execution.recording?.take(entry);
  if (!recorded) return make(context, call, entry);
  entry.replays = recorded.key;
  entry.cut_short = recorded.cut_short;
  return answerFrom(context, entry, recorded);
}

async function makeAtMostOnce<Reply>(context: Context, call: Effect<Reply>, entry: CallEntry): Promise<Reply> {
  const { unsafeCalls } = context.execution;
  for (let rival = unsafeCalls.inFlight(entry); rival; rival = unsafeCalls.inFlight(entry)) {
    await rival;
    context.signal.throwIfAborted();
  }
  const wasRefused = (earlier: Entry) => !earlier.error && (call.refused?.(outcomeOf(earlier)) ?? false);
  const precedent = unsafeCalls.precedentOf(entry, context.position, wasRefused);
  if (precedent && !precedent.isIdentical) throw refuseSecondCall(context, entry);
  if (precedent && !isWorthResending(call, precedent.entry)) {
    entry.repeats = precedent.entry.key;
    unsafeCalls.add(entry);
    return answerFrom(context, entry, precedent.entry);
  }
  if (call.resend) {
    entry.call_key = precedent?.entry.call_key ?? unsafeCalls.callKeyFor(entry);
    entry.resends = precedent?.entry.key;
  }
  const made = replayOrMake(context, call, entry);
  unsafeCalls.add(
    entry,
    made.catch((error) => {
      // With no duration it never left. With one it did, whatever has failed since.
      if (entry.duration_ms === undefined && !isSettled(entry))
        entry.error = recordError(toChainyardError(error).with({ undelivered: true }));
    }),
  );
  return made;
}

function isWorthResending<Reply>({ resend }: Effect<Reply>, earlier: Entry): boolean {
  if (!resend || earlier.call_key === undefined) return false;
  return !isSettled(earlier) || earlier.error !== undefined || resend(outcomeOf(earlier));
}

async function make<Reply>(context: Context, call: Effect<Reply>, entry: CallEntry): Promise<Reply> {
  const { journal, gate, clock, answer, windDown, observer } = context.execution;
  const { signal, deadline } = context;
  const isRecovered = journal.get(entry.key) === entry;
  const turn = gate.enter(signal);
  if (turn) await turn;
  let failure: ChainyardError | undefined;
  try {
    if (context.execution.facts.refusesEffects && (call.unsafe || (await call.writes?.()))) refuseEffect(context);
    signal.throwIfAborted();
    // Like a wait for a person, this cancels no other lane, and nothing retries it.
    if (windDown.withholds(call.unsafe ?? false)) throw new Waiting([]);
    const kept = isRecovered ? undefined : journal.keepRequest(entry);
    if (kept) await kept;
    call.admit?.();
    clock.reachPresent();
    if (call.counted) entry.tries = (entry.tries ?? 0) + 1;
    if (call.unsafe || call.counted) await journal.record(entry);
    else journal.show(entry);
    entry.started_at = Date.now();
    failure = await attempt(call, entry, {
      signal,
      deadline,
      traceparent: observer?.callStarted(entry),
      callKey: entry.call_key,
      tries: entry.tries,
      sentBefore: isRecovered || entry.resends !== undefined,
    });
  } finally {
    gate.leave();
  }
  entry.duration_ms = Date.now() - entry.started_at;
  observer?.callEnded(entry, context.streamsAnswer ? answer.firstTextAt : undefined);
  try {
    if (failure) throw failure;
    const kept = journal.keep(entry, "reply", entry.reply);
    if (kept) await kept;
  } finally {
    const saved = journal.record(entry);
    if (saved) await saved;
  }
  const nextTurn = giveWay(context);
  if (nextTurn) await nextTurn;
  return outcomeOf(entry);
}

/** Makes the call, writes its outcome into the entry, and gives its failure if it had one. */
async function attempt(
  call: Effect<unknown>,
  entry: Entry,
  options: EffectOptions,
): Promise<ChainyardError | undefined> {
  let failure: ChainyardError;
  if (options.signal.aborted) failure = toChainyardError(options.signal.reason).with({ undelivered: true });
  else {
    try {
      entry.reply = (await call.perform(options)) ?? null;
      return undefined;
    } catch (error) {
      failure = toChainyardError(error);
      const { transient, undelivered } = failure.details;
      if (call.unsafe && !call.resend && !undelivered && (transient || options.signal.aborted))
        failure = outcomeUnknown(failure.message);
    }
  }
  if (options.sentBefore) failure = failure.with({ undelivered: undefined });
  // It stays in flight, for the next execution to send again.
  if (awaitsResending(entry) && isServiceFault(failure) && !failure.details.undelivered) return failure;
  entry.error = recordError(failure);
  if (options.signal.aborted) entry.cut_short = true;
  return failure;
}
