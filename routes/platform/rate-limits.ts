import type { Rights } from "../../schemas/rights.js";
import { ChainyardError } from "../../src/base/errors.js";

const minuteMs = 60_000;

/** Counts each key's requests to this process, in minutes that begin with its first. */
export class RateLimits {
  /** Keys of the settings may share a name, so those go by their rights. */
  private readonly minutes = new Map<unknown, { requests: number; endsAt: number }>();
  private nextSweep = 0;

  /** Throws once the key's minute is used up. */
  count(rights: Rights): void {
    const most = rights.requestsPerMinute;
    if (most === undefined) return;
    const now = Date.now();
    if (now >= this.nextSweep) this.sweep(now);
    const key = rights.isStored ? rights.id : rights;
    let minute = this.minutes.get(key);
    if (!minute || minute.endsAt <= now) {
      minute = { requests: 0, endsAt: now + minuteMs };
      this.minutes.set(key, minute);
    }
    if (++minute.requests <= most) return;
    const retryAfterMs = minute.endsAt - now;
    const message = `This key may make ${most} requests a minute (requests_per_minute). Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
    throw new ChainyardError("rate_limited", message, { retryAfterMs });
  }

  private sweep(now: number): void {
    for (const [key, { endsAt }] of this.minutes) if (endsAt <= now) this.minutes.delete(key);
    this.nextSweep = now + minuteMs;
  }
}
