import { onTestFinished, vi } from "vitest";

/** Puts the date forward for the rest of the test. Timers go on as they were. */
export function advanceClock(ms) {
  const { now } = Date;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}
