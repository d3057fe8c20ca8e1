import type { PaceSettings } from "../../../../schemas/model-settings.js";

/** What a pace knew when a call was sent. */
export interface Sending {
  round: number;
  /** The calls in flight, with this one. */
  level: number;
  /** It went beyond what the server is known to take. */
  isProbe: boolean;
}

const shortestPauseMs = 50;
const longestOwnPauseMs = 8000;
const longestWaitMs = 60_000;
const shortestHoldMs = 2000;
const doublingMs = 100;
/** A late timer may be made up for by this much, so that a high rate is still reached. */
const slackMs = 10;

/**
 * When the next call to a model or a provider may start: within its settings, and within what 429s have shown.
 *
 * A round is the calls sent between two refusals. After one, as many calls may be in flight as the server was serving,
 * and that number then doubles with time. Where the server refused more at once than it had ever served, the number is
 * first held for ten times the pause, so that probing costs a tenth of the capacity at most.
 */
export class Pace {
  /** The calls that were answered so far. */
  answered = 0;
  pausedUntil = 0;
  private inFlight = 0;
  private nextStart = 0;
  private limit = Number.POSITIVE_INFINITY;
  private growsFrom = 0;
  /** The most calls at once that the server has served, since it last took fewer. */
  private proven = 0;
  /** When the refusals began that no answer has followed. */
  private refusingSince: number | undefined;
  private round = { number: 0, taken: 0, isOver: false };
  /** The server took nothing of the last round, so one call at a time finds out when it does again. */
  private isScouting = false;

  constructor(private readonly settings: PaceSettings = {}) {}

  /**
   * In epoch milliseconds, and infinite while only the end of another call can make room. A caller who is waiting does
   * not queue behind scouts, since it has few tries and had better learn soon that they fail.
   */
  readyAt(inBackground: boolean): number {
    if (this.inFlight >= (this.settings.max_concurrency ?? Number.POSITIVE_INFINITY)) return Number.POSITIVE_INFINITY;
    const shortfall = this.isScouting && !inBackground ? 0 : (this.inFlight + 1) / this.limit;
    const grownAt = shortfall > 1 ? this.growsFrom + doublingMs * Math.log2(shortfall) : 0;
    return Math.max(this.pausedUntil, this.nextStart, grownAt);
  }

  start(now: number): Sending {
    if (this.round.isOver) {
      if (this.round.taken > 0) this.proven = Math.min(this.proven, this.limit);
      this.round = { number: this.round.number + 1, taken: 0, isOver: false };
    }
    const { requests_per_minute } = this.settings;
    if (requests_per_minute) this.nextStart = Math.max(this.nextStart, now - slackMs) + 60_000 / requests_per_minute;
    this.round.taken += 1;
    this.inFlight += 1;
    return { round: this.round.number, level: this.inFlight, isProbe: this.inFlight > this.proven };
  }

  /** Ends a call that tells nothing of the server's capacity. */
  end(): void {
    this.inFlight -= 1;
  }

  endAnswered({ round, level }: Sending): void {
    this.end();
    this.answered += 1;
    this.refusingSince = undefined;
    if (this.isScouting) this.limit = Math.max(1, this.proven);
    this.isScouting = false;
    // In a round with refusals, a call's level counts calls that were never served.
    if (round === this.round.number && !this.round.isOver) this.proven = Math.max(this.proven, level);
  }

  /** Ends a call that got a 429, which may say how long to wait. */
  endRefused(sending: Sending, now: number, askedMs: number | undefined): void {
    this.end();
    const { round, inFlight } = this;
    round.isOver = true;
    if (sending.round === round.number) round.taken -= 1;
    this.isScouting = inFlight === 0 && round.taken === 0;
    this.limit = Math.max(1, inFlight, Math.min(round.taken, this.proven));

    this.refusingSince ??= now;
    const isFull = inFlight >= this.limit;
    const ownMs = Math.min(longestOwnPauseMs, Math.max(shortestPauseMs, (now - this.refusingSince) / 5));
    // A server that asks for no wait, as by a date that has passed, would otherwise be called without a pause.
    const pauseMs = Math.min(longestWaitMs, askedMs || (isFull ? 0 : ownMs));
    this.pausedUntil = Math.max(this.pausedUntil, now + pauseMs);
    const holdMs = sending.isProbe && isFull ? Math.min(longestWaitMs, Math.max(shortestHoldMs, 10 * pauseMs)) : 0;
    this.growsFrom = Math.max(inFlight > 0 ? this.growsFrom : 0, this.pausedUntil + holdMs);
  }
}
