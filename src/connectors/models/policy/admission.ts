import type { PaceSettings } from "../../../../schemas/model-settings.js";
import type { ModelCaller } from "../model.js";
import { Pace, type Sending } from "./pace.js";

interface Waiter {
  /** Its place among the calls of its line, which a call keeps when it is tried again. */
  since: number;
  signal: AbortSignal;
  admit(sending: Sending): void;
}

/** By namespace and then by model. Each map is in the order of the next turns, and holds no empty entry. */
type Lines = Map<string, Map<Pace, Waiter[]>>;

/**
 * Lets the calls to one provider start as its own pace and their models' allow. Callers who are waiting go before
 * background work, namespaces take turns, and a model that must wait holds up no other.
 */
export class Admission {
  private readonly pace: Pace;
  private readonly foreground: Lines = new Map();
  private readonly background: Lines = new Map();
  private timer: NodeJS.Timeout | undefined;

  constructor(settings: PaceSettings) {
    this.pace = new Pace(settings);
  }

  /** Gives nothing to wait for where the call may start. Whoever is let in ends the call at `model`, and then leaves. */
  enter(model: Pace, caller: ModelCaller | undefined, since: number, signal: AbortSignal): Sending | Promise<Sending> {
    signal.throwIfAborted();
    const now = Date.now();
    const inBackground = caller?.background ?? false;
    if (this.isIdle && this.readyAt(model, inBackground) <= now) return this.start(model, now);

    const lines = inBackground ? this.background : this.foreground;
    const namespace = caller?.namespace ?? "";
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        remove(lines, namespace, model, waiter);
        reject(signal.reason);
        if (this.isIdle) clearTimeout(this.timer);
      };
      const admit = (sending: Sending) => {
        signal.removeEventListener("abort", giveUp);
        resolve(sending);
      };
      const waiter = { since, signal, admit };
      signal.addEventListener("abort", giveUp, { once: true });
      add(lines, namespace, model, waiter);
      this.admitWaiters();
    });
  }

  leave(): void {
    this.pace.end();
    if (!this.isIdle) this.admitWaiters();
  }

  private get isIdle(): boolean {
    return this.foreground.size === 0 && this.background.size === 0;
  }

  private readyAt(model: Pace, inBackground: boolean): number {
    return Math.max(this.pace.readyAt(inBackground), model.readyAt(inBackground));
  }

  private start(model: Pace, now: number): Sending {
    this.pace.start(now);
    return model.start(now);
  }

  private admitWaiters(): void {
    clearTimeout(this.timer);
    const now = Date.now();
    let nextAt = now;
    while (nextAt <= now) nextAt = this.admitOne(now);
    if (!this.isIdle && Number.isFinite(nextAt)) this.timer = setTimeout(() => this.admitWaiters(), nextAt - now);
  }

  /** Gives the time at which to look again. */
  private admitOne(now: number): number {
    let nextAt = Number.POSITIVE_INFINITY;
    for (const lines of [this.foreground, this.background]) {
      for (const [namespace, models] of lines) {
        for (const [model, [waiter]] of models) {
          nextAt = Math.min(nextAt, this.readyAt(model, lines === this.background));
          if (nextAt > now || !waiter) continue;
          toBack(lines, namespace);
          toBack(models, model);
          remove(lines, namespace, model, waiter);
          // A waiter whose signal has aborted may not have been told yet.
          if (!waiter.signal.aborted) waiter.admit(this.start(model, now));
          return now;
        }
      }
    }
    return nextAt;
  }
}

function add(lines: Lines, namespace: string, model: Pace, waiter: Waiter): void {
  const models = lines.get(namespace) ?? new Map<Pace, Waiter[]>();
  const line = models.get(model) ?? [];
  line.splice(line.findLastIndex(({ since }) => since <= waiter.since) + 1, 0, waiter);
  lines.set(namespace, models.set(model, line));
}

function remove(lines: Lines, namespace: string, model: Pace, waiter: Waiter): void {
  const models = lines.get(namespace);
  const line = models?.get(model) ?? [];
  const place = line.indexOf(waiter);
  if (place >= 0) line.splice(place, 1);
  if (line.length === 0) models?.delete(model);
  if (models?.size === 0) lines.delete(namespace);
}

function toBack<Key, Value>(map: Map<Key, Value>, key: Key): void {
  const value = map.get(key);
  if (value !== undefined && map.delete(key)) map.set(key, value);
}
