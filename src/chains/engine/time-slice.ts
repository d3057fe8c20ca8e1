/** How long a run may compute before other requests get a turn. */
const sliceMs = 10;

/** A run's share of the event loop. */
export class TimeSlice {
  private startedAt = Date.now();

  /** Whether the run has had the event loop long enough. Asking starts a new slice if so. */
  isOver(): boolean {
    if (Date.now() - this.startedAt < sliceMs) return false;
    this.restart();
    return true;
  }

  restart(): void {
    this.startedAt = Date.now();
  }
}
