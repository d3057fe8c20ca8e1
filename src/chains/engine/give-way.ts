import { setTimeout as sleep } from "node:timers/promises";
import { yieldIfDue } from "../../base/bounded/time-slice.js";
import type { Context } from "./context.js";

/**
 * Lets other requests have the event loop if it is their turn, and a deadline fire if computing has kept it from that.
 * It gives nothing where the run may go straight on, and rejects where the run has been ended meanwhile.
 */
export function giveWay({ execution, deadline, signal }: Context): Promise<void> | undefined {
  const pause = Date.now() > deadline || execution.runClock.leftMs < 0 ? sleep(1) : yieldIfDue(execution.facts.run);
  return pause?.then(() => signal.throwIfAborted());
}
