import { asText } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";
import { afterRestart, type CallType, type Entry, isSettled, reviveError } from "./entry.js";

export interface ReplayRules {
  offline?: boolean;
  allow_effects?: boolean;
}

const shownAround = 80;

/** The calls of a recorded run, each of which answers one identical call of its replay. */
export class Recording {
  private readonly unused = new Map<string, Entry[]>();
  private readonly interruptions = new Map<string, Entry>();
  /** The work now going that was ended early in the recorded run, outermost first. */
  private doomed: { scope: string; end(): void }[] = [];

  /** `used` are the replay's own entries so far. A safe call that failed is made again, unless the replay is offline. */
  constructor(
    recorded: Entry[],
    used: Entry[],
    private readonly rules: ReplayRules,
  ) {
    const usedKeys = new Set(used.map((entry) => entry.replays));
    for (const entry of recorded.map(afterRestart)) {
      if (entry.type === "interruption") this.interruptions.set(entry.key, entry);
      if (entry.type === "interruption" || !isSettled(entry) || usedKeys.has(entry.key)) continue;
      // The replay's own retries are answered from its own first try.
      if (entry.repeats !== undefined) continue;
      const worthRepeating = !entry.error || rules.offline || (entry.unsafe && !entry.error.undelivered);
      if (!worthRepeating) continue;
      const identity = identityOf(entry.type, entry.request);
      const same = this.unused.get(identity);
      if (same) same.push(entry);
      else this.unused.set(identity, [entry]);
    }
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

  /** The recorded call that answers this one, or nothing where it may be made. Otherwise the replay has diverged. */
  take(type: CallType, request: unknown, key: string, unsafe: boolean): Entry | undefined {
    const same = this.unused.get(identityOf(type, request)) ?? [];
    // Of identical calls, such as samples, each gets the reply of the one that stood in its own place.
    const [entry] = same.splice(
      Math.max(
        0,
        same.findIndex((recorded) => recorded.key === key),
      ),
      1,
    );
    if (entry?.cut_short) this.doomed.findLast(({ scope }) => key.startsWith(scope))?.end();
    if (entry || !(this.rules.offline || (unsafe && !this.rules.allow_effects))) return entry;
    const why = this.rules.offline ? "the replay is offline" : "it is unsafe and allow_effects is not set";
    throw new ChainyardError(
      "replay_diverged",
      `This ${type} call was not recorded, and ${why}. ${this.difference(type, request, key)}`,
    );
  }

  private difference(type: CallType, request: unknown, key: string): string {
    const candidates = [...this.unused.values()].flat().filter((entry) => entry.type === type);
    const nearest = candidates.find((entry) => entry.key === key) ?? candidates[0];
    const now = asText(request);
    if (!nearest) return `No recorded one is left, and this one is ${now.slice(0, 4 * shownAround)}`;
    const before = asText(nearest.request);
    let same = 0;
    while (same < now.length && now[same] === before[same]) same += 1;
    const around = (text: string) => `…${text.slice(Math.max(0, same - shownAround), same + shownAround)}…`;
    return `Recorded: ${around(before)} Now: ${around(now)}`;
  }
}

function identityOf(type: string, request: unknown): string {
  return `${type} ${toJson(request)}`;
}
