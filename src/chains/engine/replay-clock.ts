/** The time that steps are stamped with. Those that only read the journal keep the times of their first execution. */
export class ReplayClock {
  /** `pastTime` is when the journal's first entry started, if it has one. */
  constructor(private pastTime: number | undefined) {}

  /** Whether the run has so far only read its journal again. */
  get isInThePast(): boolean {
    return this.pastTime !== undefined;
  }

  now(): number {
    return this.pastTime ?? Date.now();
  }

  /** Moves to a recorded time, unless the present has been reached. */
  moveTo(time: number): void {
    if (this.pastTime !== undefined) this.pastTime = time;
  }

  reachPresent(): void {
    this.pastTime = undefined;
  }
}
