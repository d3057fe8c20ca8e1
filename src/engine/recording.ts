import { asText } from "../../schemas/json.js";
import { ChainyardError } from "../errors.js";
import { afterRestart, type CallType, type Entry, isSettled } from "./entry.js";

export interface ReplayRules {
  offline?: boolean;
  allow_effects?: boolean;
}

const shownAround = 80;

/** The calls of a recorded run, each of which answers one identical call of its replay. */
export class Recording {
  private readonly unused = new Map<string, Entry[]>();

  /** `used` are the replay's own entries so far. A safe call that failed is made again, unless the replay is offline. */
  constructor(
    recorded: Entry[],
    used: Entry[],
    private readonly rules: ReplayRules,
  ) {
    const usedKeys = new Set(used.map((entry) => entry.replays));
    for (const entry of recorded.map(afterRestart)) {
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
  return `${type} ${JSON.stringify(request)}`;
}
