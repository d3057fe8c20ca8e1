import type { Run } from "../../schemas/run.js";
import type { Step } from "../../schemas/step.js";
import { get, getAll, request, route } from "./request.js";
import { eventsOf } from "./run-events.js";
import { problemOf, type Trouble, unreachable } from "./service-error.js";

const traceEveryMs = 250;
const lookEveryMs = 2000;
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

  /** Does something to the run, and follows it afresh. So it does after a refusal, since the run may have moved on. */
  async act(action: "resume" | "cancel", body?: object): Promise<void> {
    try {
      await request("POST", route`/runs/${this.run.id}/${action}`, body);
    } finally {
      void this.follow();
    }
  }

  /** Follows it from its start until it has ended. */
  private async follow(): Promise<void> {
    this.following?.abort();
    this.following = new AbortController();
    const signal = AbortSignal.any([this.page, this.following.signal]);
    while (!signal.aborted) {
      try {
        await this.readEvents(signal);
        if (this.run.status !== "waiting") return;
        await this.untilAnswered(signal);
      } catch (error) {
        if (signal.aborted) return;
        this.trouble = problemOf(error);
        if (this.trouble.code === "not_found") this.run = { ...this.run, status: "deleted", waiting_for: undefined };
        this.tell();
        if (!passing.test(this.trouble.code)) return;
        await pause(lookEveryMs);
      }
    }
  }

  private async readEvents(signal: AbortSignal): Promise<void> {
    const response = await request("GET", route`/runs/${this.run.id}/events`, undefined, { signal });
    // A call that starts or ends inside a step is no event.
    const looking = setInterval(() => document.hidden || this.readTrace(), lookEveryMs);
    let text = "";
    try {
      for await (const event of eventsOf(response)) {
        this.trouble = undefined;
        if ("text" in event) this.text = text = event.type === "delta" ? text + event.text : event.text;
        else void this.readTrace();
        if ("run" in event) [this.run, this.text] = [event.run, event.run.text ?? text];
        else if (this.run.status === "queued") this.run = { ...this.run, status: "running" };
        if (!event.type.startsWith("step.")) this.tell();
        if (event.type === "run.finished" || event.type === "run.waiting") return;
      }
    } finally {
      clearInterval(looking);
    }
    throw unreachable();
  }

  /** A run that waits has no stream, and may be answered or cancelled from anywhere. */
  private async untilAnswered(signal: AbortSignal): Promise<void> {
    const questionsOf = ({ waiting_for }: Run) => waiting_for?.map(({ id }) => id).join();
    while (!signal.aborted) {
      await pause(lookEveryMs);
      if (signal.aborted || document.hidden) continue;
      if (questionsOf(await get<Run>(route`/runs/${this.run.id}`)) !== questionsOf(this.run)) return;
    }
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
