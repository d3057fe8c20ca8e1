import { isObject } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { type Entry, mayHaveArrived } from "./entry.js";
import type { Position, RetryScope } from "./position.js";

/** An earlier call that stands in the way of a new one. An identical one answers it, and any other refuses it. */
export interface Precedent {
  entry: Entry;
  isIdentical: boolean;
}

interface Known {
  entry: Entry;
  /** Given while the call is in flight. */
  ended?: Promise<unknown>;
}

/** What the tries before one try have done. */
interface EarlierTries {
  /** Their calls that may have worked, and that this try has not come to again. */
  unrepeated: Set<Entry>;
  /** Those that this try has come to at another step than the one that made them. */
  moved: Set<Entry>;
}

/**
 * The unsafe calls of a run, which decide whether another may be made. The rule is that all the tries at some work
 * together send no more than one try could have: a try that comes to a call again gets its recorded outcome, and may
 * make a new call only once it has come to all the earlier ones.
 */
export class UnsafeCalls {
  private readonly all: Entry[] = [];
  private readonly byStep = new Map<string | undefined, Known[]>();
  /** By the key of the call that each sent again, whose place it takes. */
  private readonly resent = new Map<string, Entry>();
  private readonly earlierTries = new WeakMap<RetryScope, EarlierTries>();

  constructor(journal: Entry[]) {
    for (const entry of journal) if (entry.unsafe) this.add(entry);
  }

  /** Notes a call that is being made until `ended`, or one that was answered by the call that it `repeats`. */
  add(entry: Entry, ended?: Promise<unknown>): void {
    this.all.push(entry);
    if (entry.repeats !== undefined) return;
    if (entry.resends !== undefined) this.resent.set(entry.resends, entry);
    const known: Known = { entry };
    known.ended = ended?.then(() => {
      known.ended = undefined;
    });
    const step = entry.unsafe?.place;
    this.byStep.get(step)?.push(known) ?? this.byStep.set(step, [known]);
  }

  /** The end of a call in flight that may turn out to be this one's precedent. */
  inFlight(call: Entry): Promise<unknown> | undefined {
    const isRival = ({ entry, ended }: Known) => ended && (isSameAction(entry, call) || isIdentical(entry, call));
    return this.byStep.get(call.unsafe?.place)?.find(isRival)?.ended;
  }

  /** `wasRefused` says whether an earlier try of this very step left it free to make a different call. */
  precedentOf(call: Entry, position: Position, wasRefused: (earlier: Entry) => boolean): Precedent | undefined {
    const scopes = outwards(position.retryScope).filter(({ follows }) => follows.length > 0);
    const tries = scopes.map((scope) => this.before(scope));
    const atThisStep = (this.byStep.get(position.stepKey) ?? [])
      .map(({ entry }) => entry)
      .filter((entry) => this.stands(entry) && !tries.some(({ moved }) => moved.has(entry)));
    const unrepeatedIn = (scope: RetryScope) => this.unrepeated(scope).filter((entry) => !isBeside(entry, position));

    const identical =
      atThisStep.find((entry) => isIdentical(entry, call)) ??
      scopes.flatMap(unrepeatedIn).find((entry) => isIdentical(entry, call));
    if (identical) {
      for (const earlier of tries) noteRepeat(earlier, identical, call);
      return { entry: identical, isIdentical: true };
    }
    const other =
      atThisStep.find((entry) => isSameAction(entry, call) && !wasRefused(entry)) ??
      scopes.filter(({ isFallback }) => !isFallback).flatMap(unrepeatedIn)[0];
    return other && { entry: other, isIdentical: false };
  }

  /** The calls of earlier tries that may have worked, and that this try has not come to. */
  unrepeated(scope: RetryScope): Entry[] {
    return [...this.before(scope).unrepeated];
  }

  /** The key for a call with no precedent: that of a try which never arrived, unless another call has used it since. */
  callKeyFor(call: Entry): string {
    const tries = (this.byStep.get(call.unsafe?.place) ?? []).map(({ entry }) => entry);
    const isUnused = (key: string | undefined) =>
      !tries.some((entry) => entry.call_key === key && mayHaveArrived(entry));
    return tries.find((entry) => isIdentical(entry, call) && isUnused(entry.call_key))?.call_key ?? call.key;
  }

  private stands(entry: Entry): boolean {
    const successor = this.resent.get(entry.key);
    return mayHaveArrived(entry) && !(successor && mayHaveArrived(successor));
  }

  private before(scope: RetryScope): EarlierTries {
    const known = this.earlierTries.get(scope);
    if (known) return known;
    const own = this.under([scope.key]);
    const originOf = (entry: Entry) => entry.repeats ?? entry.key;
    const earlier = new Set(
      this.under(scope.follows)
        .filter((entry) => !isUnder(entry, scope.key))
        .map(originOf),
    );
    for (const entry of this.under(scope.completedBy ?? [])) earlier.delete(originOf(entry));
    // A fallback for a call that failed may be the spec's own way to send it again.
    const counts = (entry: Entry) => (scope.isFallback ? outcomeOf(entry) === "done" : outcomeOf(entry) !== "declined");
    const made = this.all.filter((entry) => earlier.has(entry.key) && this.stands(entry) && counts(entry));
    const tries: EarlierTries = { unrepeated: new Set(made), moved: new Set() };
    // After a recovery, the journal says which of them this try has come to already.
    const byKey = new Map(made.map((entry) => [entry.key, entry]));
    for (const repeat of own) {
      const entry = byKey.get(repeat.repeats ?? "");
      if (entry) noteRepeat(tries, entry, repeat);
    }
    this.earlierTries.set(scope, tries);
    return tries;
  }

  private under(keys: readonly string[]): Entry[] {
    return keys.length === 0 ? [] : this.all.filter((entry) => keys.some((key) => isUnder(entry, key)));
  }
}

/** How an unsafe call at this position is marked in the journal. */
export function unsafeMarkAt({ stepKey, actionKey, fanOut }: Position): NonNullable<Entry["unsafe"]> {
  return { place: stepKey, purpose: actionKey, fan_outs: fanOut && outwards(fanOut).map((step) => step.digest()) };
}

function noteRepeat({ unrepeated, moved }: EarlierTries, entry: Entry, repeat: Entry): void {
  if (unrepeated.delete(entry) && entry.unsafe?.place !== repeat.unsafe?.place) moved.add(entry);
}

/**
 * Whether the call was made in another lane of a step that was given the same values then as now. Such lanes do not
 * depend on each other, so one may go on before the others have caught up.
 */
function isBeside({ unsafe }: Entry, { stepKey, fanOut }: Position): boolean {
  const place = unsafe?.place ?? "";
  return outwards(fanOut).some((step) => {
    const laneOf = (key: string) => key.slice(step.stepKey.length).split("/", 2)[1];
    const isOtherLane = place.startsWith(`${step.stepKey}/`) && laneOf(place) !== laneOf(stepKey);
    // The first release kept no digests.
    return isOtherLane && (unsafe?.fan_outs?.includes(step.digest()) ?? true);
  });
}

/** What the receiver said of a call that reached it. */
function outcomeOf({ type, reply, error }: Entry): "done" | "declined" | "unknown" {
  if (error) return type === "mcp" && error.code === "tool_failed" ? "declined" : "unknown";
  if (!isObject(reply) || type === "mcp") return reply === undefined ? "unknown" : "done";
  if (type === "command") return reply.exit_code === 0 ? "done" : "declined";
  const status = Number(reply.status);
  if (status >= 500) return "unknown";
  return status >= 400 ? "declined" : "done";
}

function isIdentical(a: Entry, b: Entry): boolean {
  return a.type === b.type && toJson(a.request) === toJson(b.request);
}

function isSameAction(a: Entry, b: Entry): boolean {
  return a.unsafe?.purpose === b.unsafe?.purpose;
}

function isUnder(entry: Entry, key: string): boolean {
  return entry.key.startsWith(`${key}/`);
}

function outwards<Link extends { outer: Link | undefined }>(innermost: Link | undefined): Link[] {
  return innermost ? [innermost, ...outwards(innermost.outer)] : [];
}
