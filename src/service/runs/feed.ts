import type { RunEvent } from "../../../schemas/event.js";
import { isAtRest, type Run } from "../../../schemas/run.js";
import { digestOfValue } from "../../base/digest.js";
import { finishedEvent, type StepRecord, startedEvent } from "../../chains/engine/step-trace.js";

/** Takes a run's events. Giving `id` back as the last one seen resumes the stream after that event. */
export type RunReader = (event: RunEvent, id: string) => void;

/**
 * One reader's place in a run's events. No event is stored: a place is an execution, a count of its step events and
 * a length of its text, and whatever lies beyond it is rebuilt from the steps and the text.
 */
export class Feed {
  private stepEvents = 0;
  private textLength = 0;
  private isOpen = false;

  constructor(
    private readonly reader: RunReader,
    lastEventId: string | undefined,
    private epoch = 0,
  ) {
    const place = /^(\d{1,9})\.(\d{1,9})\.(\d{1,9})(\.|$)/.exec(lastEventId ?? "");
    if (!place) return;
    [this.epoch, this.stepEvents, this.textLength] = [Number(place[1]), Number(place[2]), Number(place[3])];
    this.isOpen = true;
  }

  open(run: Run): void {
    if (!this.isOpen) this.send({ type: "run.started", run });
    this.isOpen = true;
  }

  /** Sends what an execution has done beyond this place. An earlier execution's steps and text do not carry over. */
  catchUp(epoch: number, steps: readonly StepRecord[], text: string): void {
    if (epoch < this.epoch) return;
    if (epoch > this.epoch) {
      [this.epoch, this.stepEvents] = [epoch, 0];
      if (this.textLength > 0) this.pass({ type: "text.reset", text: "" }, 0, 0);
    }
    const events = steps
      .flatMap((step) => [
        { at: step.opened, event: startedEvent(step) },
        { at: step.closed ?? 0, event: finishedEvent(step) },
      ])
      .filter(({ at }) => at > this.stepEvents)
      .sort((a, b) => a.at - b.at);
    // The step that writes the answer is the last to start, so the text belongs before the closing run of ends.
    const beforeText = events.findLastIndex(({ event }) => event.type === "step.started") + 1;
    for (const { at, event } of events.slice(0, beforeText)) this.pass(event, at, this.textLength);
    if (text.length > this.textLength)
      this.pass({ type: "delta", text: text.slice(this.textLength) }, this.stepEvents, text.length);
    for (const { at, event } of events.slice(beforeText)) this.pass(event, at, this.textLength);
  }

  /** Sends an event of the execution that it has caught up with. */
  readonly pass = (event: RunEvent, stepEvents: number, textLength: number): void => {
    this.stepEvents = stepEvents;
    this.textLength = textLength;
    this.send(event);
  };

  close(run: Run): void {
    const text = run.text ?? "";
    if (text.length !== this.textLength) this.pass({ type: "text.reset", text }, this.stepEvents, text.length);
    this.send({ type: run.status === "waiting" ? "run.waiting" : "run.finished", run }, restMarkOf(run));
  }

  private send(event: RunEvent, mark = ""): void {
    this.reader(event, `${this.epoch}.${this.stepEvents}.${this.textLength}${mark}`);
  }
}

/** Whether a reader has had the run's last event, so that there is nothing more to send. */
export function hasHadLastEvent(run: Run, lastEventId: string | undefined): boolean {
  return isAtRest(run.status) && lastEventId?.endsWith(restMarkOf(run)) === true;
}

/** Ends the id of a stream's last event, and tells one wait from the next. */
function restMarkOf({ waiting_for }: Run): string {
  return waiting_for ? `.wait-${digestOfValue(waiting_for.map(({ id }) => id)).slice(0, 8)}` : ".end";
}
