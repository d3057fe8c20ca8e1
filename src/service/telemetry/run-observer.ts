import type { Run } from "../../../schemas/run.js";
import type { Entry } from "../../chains/engine/entry.js";
import type { Observer } from "../../chains/engine/observer.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import type { ChainLabels, Metrics } from "./metrics.js";
import type { RunSpans } from "./run-spans.js";
import type { Origin, Subject } from "./subject.js";

export type CameToRest = (namespace: string, run: Run, origin: Origin | undefined, traceId?: string) => void;

/** Counts what one execution does, and passes it on to its spans where there is an exporter. */
export class RunObserver implements Observer {
  private readonly labels: ChainLabels;
  private readonly startedAt = Date.now();

  constructor(
    private readonly subject: Subject,
    private readonly metrics: Metrics,
    private readonly spans: RunSpans | undefined,
    private readonly cameToRest: CameToRest,
  ) {
    this.labels = metrics.labelsOf(subject.namespace, subject.run);
  }

  stepOpened(step: StepRecord): void {
    this.spans?.openStep(step);
  }

  stepClosed(step: StepRecord): void {
    this.spans?.closeStep(step);
  }

  stepRetried(): void {
    this.metrics.countStepRetry(this.labels);
  }

  callStarted(entry: Entry): string | undefined {
    return this.spans ? this.spans.openCall(entry) : this.subject.request.origin?.traceparent;
  }

  callEnded(entry: Entry, firstTextAt: number | undefined): void {
    this.metrics.countCall(this.labels, entry);
    this.spans?.closeCall(entry, firstTextAt);
  }

  /** `run` is the run at rest, or nothing where it goes on elsewhere. `firstTextAt` is given where it was streamed. */
  ended(run: Run | undefined, firstTextAt: number | undefined): void {
    const { metrics, labels, subject, startedAt } = this;
    this.spans?.close(run);
    if (firstTextAt !== undefined && subject.entries.length === 0)
      metrics.timeFirstToken(labels, firstTextAt - startedAt);
    if (!run) return;
    this.cameToRest(subject.namespace, run, subject.request.origin, this.spans?.traceId);
    if (run.status !== "waiting") metrics.timeRun(labels, subject.activeMs + Date.now() - startedAt);
  }
}
