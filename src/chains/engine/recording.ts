import type { Run } from "../../../schemas/run.js";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import { ChainyardError } from "../../base/errors.js";
import { contrast, excerpt } from "../../base/text/contrast.js";
import { identityOf, unresolvedIdentityOf } from "./call-identity.js";
import { shownRequest } from "./call-secrets.js";
import { afterRestart, type CallEntry, type Entry, isSettled, reviveError } from "./entry.js";
import type { StepRecord } from "./step-trace.js";

export interface ReplayRules {
  offline?: boolean;
  allow_effects?: boolean;
  /** It takes the recorded run further: these rules hold until `reachEnd`, and after that any call may be made. */
  continues?: boolean;
}

/** What a replay needs of the run that it replays. A replay that waits stores it, so its fields are a stored format. */
export interface RecordedRun extends Pick<Run, "status" | "outputs" | "error"> {
  entries: Entry[];
  steps: Pick<StepRecord, "key" | "path" | "status">[];
}

/** The calls of a recorded run, each of which answers one identical call of its replay. */
export class Recording {
  private readonly unused = new Map<string, CallEntry[]>();
  private readonly interruptions = new Map<string, Entry>();
  private readonly hasUnresolvedModels: boolean;
  /** The work now going that was ended early in the recorded run, outermost first. */
  private doomed: { scope: string; end(): void }[] = [];

  private constructor(
    readonly recorded: RecordedRun,
    public rules: ReplayRules,
  ) {
    this.hasUnresolvedModels = recorded.entries.some(({ type, model }) => type === "model" && !model);
  }

  /** `used` are the replay's own entries so far. A safe call that failed is made again, unless the replay is offline. */
  static async open(recorded: RecordedRun, used: Entry[], rules: ReplayRules): Promise<Recording> {
    const recording = new Recording(recorded, rules);
    const usedKeys = new Set(used.map((entry) => entry.replays));
    for (const entry of recorded.entries.map(afterRestart)) {
      if (entry.type === "interruption") recording.interruptions.set(entry.key, entry);
      if (entry.type === "interruption" || !isSettled(entry) || usedKeys.has(entry.key)) continue;
      // The replay's own retries are answered from its own first try.
      if (entry.repeats !== undefined) continue;
      const hasFailed = entry.error || (entry.type === "model" && entry.reply?.over_budget);
      const worthRepeating = !hasFailed || rules.offline || (entry.unsafe && !entry.error?.undelivered);
      if (!worthRepeating) continue;
      await yieldIfDue();
      const identity = identityOf(entry);
      const same = recording.unused.get(identity);
      if (same) same.push(entry);
      else recording.unused.set(identity, [entry]);
    }
    return recording;
  }

  /**
   * Offline no deadline has time to fire, and branches race otherwise. So work that was ended early is ended again, for
   * the same reason, when it reaches a call that was cut short. Call what this gives once the work under `scope` is over.
   */
  follow(key: string, scope: string, interrupt: (error: ChainyardError) => void): (() => void) | undefined {
    const error = this.interruptions.get(key)?.error;
    if (!error || !this.rules.offline) return undefined;
    const work = { scope: `${scope}/`, end: () => interrupt(reviveError(error)) };
    this.doomed.push(work);
    return () => {
      this.doomed = this.doomed.filter((other) => other !== work);
    };
  }

  /** Says that the place where the recorded run stopped has been reached. */
  reachEnd(): void {
    if (this.rules.continues) this.rules = { allow_effects: true };
  }

  /** The recorded call that answers this one, or nothing where it may be made. Otherwise the replay has diverged. */
  take(call: CallEntry): CallEntry | undefined {
    const lists = [this.unused.get(identityOf(call)) ?? [], this.withUnresolvedModel(call)];
    // Of identical calls, such as samples, each gets the reply of the one that stood in its own place.
    const isInPlace = (recorded: CallEntry) => recorded.key === call.key;
    const same = lists.find((list) => list.some(isInPlace)) ?? lists.find((list) => list.length > 0) ?? [];
    const [entry] = same.splice(Math.max(0, same.findIndex(isInPlace)), 1);
    if (entry?.cut_short) this.doomed.findLast(({ scope }) => call.key.startsWith(scope))?.end();
    if (entry || !(this.rules.offline || (call.unsafe && !this.rules.allow_effects))) return entry;
    let why = this.rules.offline ? "the replay is offline" : "it is unsafe and allow_effects is not set";
    if (this.rules.continues) why = "the run that called the tools cannot go on without it. Send a new message";
    throw new ChainyardError(
      "replay_diverged",
      `This ${call.type} call was not recorded, and ${why}. ${this.contrastWithNearest(call)}`,
    );
  }

  /**
   * A journal of version 1 does not say what the default model was, only which model answered, and that may have been
   * a fallback. So its reply stands offline, and otherwise unless the default has a name and another model answered.
   */
  private withUnresolvedModel(call: CallEntry): CallEntry[] {
    if (call.type !== "model" || !this.hasUnresolvedModels) return [];
    const same = this.unused.get(unresolvedIdentityOf(call)) ?? [];
    const name = call.model?.name;
    if (this.rules.offline || call.request.model !== undefined || name === "default") return same;
    return same.some((recorded) => recorded.type === "model" && recorded.reply?.model === name) ? same : [];
  }

  private contrastWithNearest(call: CallEntry): string {
    const candidates = [...this.unused.values()].flat().filter((entry) => entry.type === call.type);
    const nearest = candidates.find((entry) => entry.key === call.key) ?? candidates[0];
    return nearest
      ? contrastCalls(nearest, call)
      : `No recorded one is left, and this one is ${excerpt(shownRequest(call))}`;
  }
}

/** Shows where two calls part. */
export function contrastCalls(recorded: CallEntry, now: CallEntry): string {
  const modelOf = (call: CallEntry) => ({ model: call.model });
  const changesModel =
    recorded.model && (recorded.model.name !== now.model?.name || recorded.model.id !== now.model.id);
  return changesModel
    ? contrast(modelOf(recorded), modelOf(now))
    : contrast(shownRequest(recorded, now), shownRequest(now, recorded));
}
