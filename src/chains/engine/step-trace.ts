import type { RunEvent, StepAction } from "../../../schemas/event.js";
import type { Values } from "../../../schemas/json.js";
import type { RunError } from "../../../schemas/run.js";
import type { StepStatus } from "../../../schemas/step.js";
import type { Packable } from "./packed-fields.js";
import type { Progress } from "./progress.js";
import type { ReplayClock } from "./replay-clock.js";

/** One step of the trace. It is stored as JSON, so its fields are a stored format. */
export interface StepRecord extends Packable {
  key: string;
  path: string;
  type: string;
  pointer: string | undefined;
  action?: StepAction;
  status: StepStatus;
  inputs: Values;
  outputs: Values | undefined;
  error: RunError | undefined;
  started_at: number;
  duration_ms: number | undefined;
  /** Where its two events stand among the run's step events, from 1. The event stream is rebuilt from these. */
  opened: number;
  closed: number | undefined;
}

/** The steps of one execution, in the order in which they started. */
export class StepTrace {
  readonly steps: StepRecord[] = [];

  constructor(
    private readonly progress: Progress,
    private readonly clock: ReplayClock,
  ) {}

  open(key: string, path: string, type: string, pointer: string | undefined, action?: StepAction): StepRecord {
    const step: StepRecord = {
      key,
      path,
      type,
      pointer,
      action,
      status: "running",
      inputs: {},
      outputs: undefined,
      error: undefined,
      started_at: this.clock.now(),
      duration_ms: undefined,
      opened: ++this.progress.stepEvents,
      closed: undefined,
    };
    this.steps.push(step);
    if (this.progress.hasListeners) this.progress.emit(startedEvent(step));
    return step;
  }

  close(step: StepRecord, status: StepStatus): void {
    step.status = status;
    step.duration_ms = Math.max(0, this.clock.now() - step.started_at);
    step.closed = ++this.progress.stepEvents;
    if (this.progress.hasListeners) this.progress.emit(finishedEvent(step));
  }
}

export function startedEvent({ path, type, action }: StepRecord): RunEvent {
  return { type: "step.started", path, kind: type, action };
}

export function finishedEvent({ path, type, status, duration_ms, error, action }: StepRecord): RunEvent {
  return { type: "step.finished", path, kind: type, status, duration_ms, error, action };
}
