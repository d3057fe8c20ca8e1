import type { RunEvent } from "../../../schemas/event.js";

/** `stepEvents` and `textLength` say how far the run has come once this event is counted. */
export type ProgressListener = (event: RunEvent, stepEvents: number, textLength: number) => void;

/** How far an execution has come, and who is told of each change. Its steps and its answer both report here. */
export class Progress {
  stepEvents = 0;
  textLength = 0;
  /** Whether some of the answer has reached a caller. */
  heard = false;
  private listeners: readonly ProgressListener[] = [];

  get hasListeners(): boolean {
    return this.listeners.length > 0;
  }

  listen(listener: ProgressListener): () => void {
    this.listeners = [...this.listeners, listener];
    this.heard ||= this.textLength > 0;
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener);
    };
  }

  emit(event: RunEvent): void {
    for (const listener of this.listeners) listener(event, this.stepEvents, this.textLength);
  }
}
