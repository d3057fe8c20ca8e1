import type { RunEvent } from "../../../schemas/event.js";
import type { Values } from "../../../schemas/json.js";
import type { Run, RunError } from "../../../schemas/run.js";
import type { StepStatus } from "../../../schemas/step.js";
import type { TextSink } from "../../connectors/models/model.js";

/** One step of the trace. It is stored as JSON, so its fields are a stored format. */
export interface StepRecord {
  key: string;
  path: string;
  type: string;
  pointer: string | undefined;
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

/** `stepEvents` and `textLength` say how far the run has come once this event is counted. */
export type ProgressListener = (event: RunEvent, stepEvents: number, textLength: number) => void;

/** How long a run may compute before other requests get a turn. */
const turnMs = 10;

/** What an execution has done so far: its steps and its answer. Listeners are told of each change. */
export class Progress implements TextSink {
  readonly steps: StepRecord[] = [];
  text = "";
  /** Whether some of the text has reached a caller. */
  heard = false;
  /** The model calls that did not end by themselves, and how the one that wrote the answer ended. */
  warnings: Run["warnings"];
  finishReason: string | undefined;
  /** When the first of the text was written, in epoch milliseconds. */
  firstTextAt: number | undefined;
  private stepEvents = 0;
  private listeners: readonly ProgressListener[] = [];
  private turnStarted = Date.now();

  /** Given `pastTime`, the clock starts there: steps that only read the journal keep the times of their first execution. */
  constructor(private pastTime: number | undefined) {}

  listen(listener: ProgressListener): () => void {
    this.listeners = [...this.listeners, listener];
    this.heard ||= this.text !== "";
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener);
    };
  }

  openStep(key: string, path: string, type: string, pointer: string | undefined): StepRecord {
    const step: StepRecord = {
      key,
      path,
      type,
      pointer,
      status: "running",
      inputs: {},
      outputs: undefined,
      error: undefined,
      started_at: this.now(),
      duration_ms: undefined,
      opened: ++this.stepEvents,
      closed: undefined,
    };
    this.steps.push(step);
    if (this.listeners.length > 0) this.emit(startedEvent(step));
    return step;
  }

  closeStep(step: StepRecord, status: StepStatus): void {
    step.status = status;
    step.duration_ms = Math.max(0, this.now() - step.started_at);
    step.closed = ++this.stepEvents;
    if (this.listeners.length > 0) this.emit(finishedEvent(step));
  }

  write(text: string): void {
    if (text === "") return;
    this.firstTextAt ??= Date.now();
    this.text += text;
    if (this.listeners.length === 0) return;
    this.heard = true;
    this.emit({ type: "delta", text });
  }

  retract(): boolean {
    if (this.heard) return false;
    this.text = "";
    this.firstTextAt = undefined;
    this.finishReason = undefined;
    return true;
  }

  /** Writes whatever of the answer has not been streamed. */
  complete(answer: string): void {
    if (answer.startsWith(this.text)) {
      this.write(answer.slice(this.text.length));
      return;
    }
    this.text = answer;
    this.emit({ type: "text.reset", text: answer });
  }

  /** Moves the clock to a recorded time while the journal is being read again, and for good to the present after. */
  turnClockTo(time: number | undefined): void {
    if (this.pastTime !== undefined) this.pastTime = time;
  }

  /** Whether the run has so far only read its journal again. */
  get isRecalling(): boolean {
    return this.pastTime !== undefined;
  }

  /** Whether the run has had the event loop long enough. Asking starts a new turn if so. */
  turnIsOver(): boolean {
    if (Date.now() - this.turnStarted < turnMs) return false;
    this.rested();
    return true;
  }

  rested(): void {
    this.turnStarted = Date.now();
  }

  private now(): number {
    return this.pastTime ?? Date.now();
  }

  private emit(event: RunEvent): void {
    for (const listener of this.listeners) listener(event, this.stepEvents, this.text.length);
  }
}

export function startedEvent({ path, type }: StepRecord): RunEvent {
  return { type: "step.started", path, kind: type };
}

export function finishedEvent({ path, type, status, duration_ms, error }: StepRecord): RunEvent {
  return { type: "step.finished", path, kind: type, status, duration_ms, error };
}
