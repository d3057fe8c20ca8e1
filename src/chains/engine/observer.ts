import type { Entry } from "./entry.js";
import type { StepRecord } from "./step-trace.js";

/** Is told what one execution does, for metrics and spans. It never throws, and changes nothing in the run. */
export interface Observer {
  stepOpened(step: StepRecord): void;
  stepClosed(step: StepRecord): void;
  stepRetried(): void;
  /** Told only of calls that are really made. It gives the `traceparent` to send along, if there is one. */
  callStarted(entry: Entry): string | undefined;
  /** `firstTextAt` is given where this call streamed the answer. */
  callEnded(entry: Entry, firstTextAt: number | undefined): void;
}
