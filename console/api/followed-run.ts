import type { Run } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { getAll, request, route } from "./request.js";
import { eventsOf } from "./run-events.js";
import { problemOf, type Trouble, unreachable } from "./service-error.js";

const traceEveryMs = 250;
const reconnectMs = 2000;
const passing = /^(unreachable|interrupted|overloaded|rate_limited|storage_unavailable|http_5\d\d)$/;

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

/** A run as it stands now: its text from its events, and its trace, read again whenever a step starts or ends. */
export class FollowedRun {
  text: string;
  steps: Step[] = [];
  /** Why it cannot be followed at the moment, which says nothing of the run itself. */
  trouble: Trouble | undefined;
  private readonly listeners: (() => void)[] = [];
  private following: AbortController | undefined;
  private isTraceStale = false;
  private isReadingTrace = false;

  constructor(
    public run: Run,
    private readonly page: AbortSignal,
  ) {
    this.text = run.text ?? "";
    void this.follow();
  }

  get isActive(): boolean {
    return this.run.status === "queued" || this.run.status === "running";
  }

  /** Calls the listener now, and after every change. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  /** Follows it from its start until it rests. Call it again after whatever sets a resting run going. */
  async follow(): Promise<void> {
    this.following?.abort();
    this.following = new AbortController();
    const signal = AbortSignal.any([this.page, this.following.signal]);
    while (!signal.aborted) {
      try {
        return await this.readEvents(signal);
      } catch (error) {
        if (signal.aborted) return;
        this.trouble = problemOf(error);
        this.tell();
        if (!passing.test(this.trouble.code)) return;
        await pause(reconnectMs);
      }
    }
  }

  private async readEvents(signal: AbortSignal): Promise<void> {
    let text = "";
    for await (const event of eventsOf(
      await request("GET", route`/runs/${this.run.id}/events`, undefined, { signal }),
    )) {
      this.trouble = undefined;
      if ("text" in event) this.text = text = event.type === "delta" ? text + event.text : event.text;
      else void this.readTrace();
      if ("run" in event) this.run = event.run;
      else if (this.run.status === "queued") this.run = { ...this.run, status: "running" };
      if (!event.type.startsWith("step.")) this.tell();
      if (event.type === "run.finished" || event.type === "run.waiting") return;
    }
    throw unreachable();
  }

  private async readTrace(): Promise<void> {
    this.isTraceStale = true;
    if (this.isReadingTrace) return;
    this.isReadingTrace = true;
    while (this.isTraceStale && !this.page.aborted) {
      this.isTraceStale = false;
      try {
        this.steps = await getAll<Step>(route`/runs/${this.run.id}/steps`);
      } catch (error) {
        this.trouble = problemOf(error);
      }
      this.tell();
      await pause(traceEveryMs);
    }
    this.isReadingTrace = false;
  }

  private tell(): void {
    if (!this.page.aborted) for (const listener of this.listeners) listener();
  }
}
