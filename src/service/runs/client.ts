import type { Rights } from "../../../schemas/rights.js";
import type { Origin } from "../telemetry/subject.js";

/** Whoever waits for a run's answer. They may leave at any time. */
export interface Client {
  readonly gone: boolean;
  /** What ties a run that they start to their request, in logs and spans. */
  readonly origin?: Origin;
  /** What they may start, and be shown. The service's own work has no key. */
  readonly key?: Rights;
  /** Calls the listener once when they leave, unless the function that it gives has been called first. */
  onGone(listener: () => void): () => void;
}

/** A client that never leaves. */
export const patientClient: Client = { gone: false, onGone: () => () => {} };

/** A client that leaves when the signal aborts. */
export function clientUntil(signal: AbortSignal): Client {
  return {
    get gone() {
      return signal.aborted;
    },
    onGone(listener) {
      signal.addEventListener("abort", listener);
      return () => signal.removeEventListener("abort", listener);
    },
  };
}
