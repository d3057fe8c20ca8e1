import { type Context, ROOT_CONTEXT, type Span, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";
import type { Run } from "../../../schemas/run.js";
import type { Settings } from "../../../schemas/settings.js";
import type { Entry } from "../../chains/engine/entry.js";
import type { StepRecord } from "../../chains/engine/step-trace.js";
import { describeCall, describeReply, describeRun, describeStep, type SpanDescription } from "./describe-spans.js";
import { retracedBy } from "./retraced.js";
import type { Subject } from "./subject.js";
import { formatTraceparent } from "./traceparent.js";

interface OpenSpan {
  span: Span;
  parent?: OpenSpan;
  /** The step that had this key before: a chain may run another in its own place. */
  shadows?: OpenSpan;
  /** Whether a span inside it has been sent. */
  hasChild?: boolean;
}

/** The spans of one execution: the run's, one for each step inside it, and one for each call inside those. */
export class RunSpans {
  private readonly root: OpenSpan;
  /** By the keys of steps and of calls. A key begins with that of the step around it. */
  private readonly open = new Map<string, OpenSpan>();
  private readonly isRetraced: (step: StepRecord) => boolean;

  constructor(
    private readonly tracer: Tracer,
    caller: Context,
    private readonly subject: Subject,
    private readonly settings: Settings,
  ) {
    const { name, ...options } = describeRun(subject);
    this.root = { span: tracer.startSpan(name, options, caller) };
    this.isRetraced = retracedBy(subject.entries);
  }

  get traceId(): string {
    return this.root.span.spanContext().traceId;
  }

  openStep(step: StepRecord): void {
    if (this.root.span.isRecording()) this.start(step.key, describeStep(step));
  }

  closeStep(step: StepRecord): void {
    const open = this.take(step.key);
    // A span that is never ended is never sent.
    if (!open || (!open.hasChild && this.isRetraced(step))) return;
    open.span.setAttribute("chainyard.step.status", step.status);
    end(open, step.error?.code);
  }

  /** Gives the call's `traceparent`. */
  openCall(entry: Entry): string {
    const { span } = this.root.span.isRecording()
      ? this.start(entry.key, describeCall(entry, this.subject.run, this.settings))
      : this.root;
    return formatTraceparent(span.spanContext());
  }

  closeCall(entry: Entry, firstTextAt: number | undefined): void {
    const open = this.take(entry.key);
    if (!open) return;
    const { attributes, errorType = entry.error?.code } = describeReply(
      entry,
      this.subject.run,
      firstTextAt,
      this.settings,
    );
    open.span.setAttributes(attributes);
    end(open, errorType);
  }

  close(run: Run | undefined): void {
    this.root.span.setAttribute("chainyard.run.status", run?.status ?? "interrupted");
    end(this.root, run?.status === "failed" ? run.error?.code : undefined);
  }

  private start(key: string, { name, ...options }: SpanDescription): OpenSpan {
    const parent = this.around(key);
    const span = this.tracer.startSpan(name, options, trace.setSpan(ROOT_CONTEXT, parent.span));
    const open = { span, parent, shadows: this.open.get(key) };
    this.open.set(key, open);
    return open;
  }

  private around(key: string): OpenSpan {
    for (let length = key.length; length > 0; length = key.lastIndexOf("/", length - 1)) {
      const open = this.open.get(key.slice(0, length));
      if (open) return open;
    }
    return this.open.get("") ?? this.root;
  }

  private take(key: string): OpenSpan | undefined {
    const open = this.open.get(key);
    if (open?.shadows) this.open.set(key, open.shadows);
    else this.open.delete(key);
    return open;
  }
}

/** An error is told by its code alone, since its message may quote a prompt or an answer. */
function end({ span, parent }: OpenSpan, errorType: string | undefined): void {
  if (errorType !== undefined) span.setAttribute("error.type", errorType).setStatus({ code: SpanStatusCode.ERROR });
  if (parent) parent.hasChild = true;
  span.end();
}
