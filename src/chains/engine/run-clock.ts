/** A run's active time, over all of its executions, and the alarm that ends the run when that is used up. */
export class RunClock {
  private countsFrom: number;
  private stoppedAt: number | undefined;
  private waits = 0;
  private alarm: { allowedMs: number; ring(): void } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(earlierMs = 0) {
    this.countsFrom = Date.now() - earlierMs;
  }

  get activeMs(): number {
    return (this.stoppedAt ?? Date.now()) - this.countsFrom;
  }

  get leftMs(): number {
    return (this.alarm?.allowedMs ?? Number.POSITIVE_INFINITY) - this.activeMs;
  }

  setAlarm(alarm: RunClock["alarm"]): void {
    this.alarm = alarm;
    clearTimeout(this.timer);
    if (alarm && this.waits === 0) this.timer = setTimeout(alarm.ring, this.leftMs);
  }

  /** No time passes while any such wait lasts. */
  async standStill<Value>(wait: Promise<Value>): Promise<Value> {
    this.waits += 1;
    this.stoppedAt ??= Date.now();
    if (this.leftMs > 0) clearTimeout(this.timer);
    try {
      return await wait;
    } finally {
      if (--this.waits === 0) {
        this.countsFrom = Date.now() - this.activeMs;
        this.stoppedAt = undefined;
        this.setAlarm(this.alarm);
      }
    }
  }
}
