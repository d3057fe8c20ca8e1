import { setMaxListeners } from "node:events";
import { asText } from "../../../schemas/json.js";
import type { Run, RunStatus } from "../../../schemas/run.js";
import { Gate } from "../../base/bounded/gate.js";
import { ChainyardError, toChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { pick } from "../../chains/compiler/declared.js";
import { Waiting } from "../../chains/engine/approval.js";
import { rootContext } from "../../chains/engine/context.js";
import { isSettled, mayHaveHadEffect, toRunError } from "../../chains/engine/entry.js";
import type { Execution } from "../../chains/engine/execution.js";
import { Journal } from "../../chains/engine/journal.js";
import { Progress } from "../../chains/engine/progress.js";
import { Recording } from "../../chains/engine/recording.js";
import { Spending } from "../../chains/engine/spending.js";
import type { Result } from "../../chains/engine/step.js";
import type { Statement } from "../store/database.js";
import { timeOf } from "../store/time-ids.js";
import type { RunObserver } from "../telemetry/run-observer.js";
import { pendingApprovalOf } from "./approvals.js";
import { historyWrites, readHistory } from "./history.js";
import { found, fullTraceOf, type Threads, type Trace } from "./record.js";
import { enqueue, enqueueIfQueued, type RunDeps } from "./run-deps.js";
import { type Assignment, RunWriter, takenOver } from "./run-writer.js";

/** One execution of a run in this process, from its first step until its outcome is on disk. */
export class LiveRun {
  readonly progress: Progress;
  readonly writer: RunWriter;
  readonly observer: RunObserver;
  private readonly journal: Journal;
  private readonly spending: Spending;
  private readonly controller = new AbortController();
  private history: Threads | undefined;
  private isReporting = false;
  /** How far it had come at its last report. */
  private reported = "";

  constructor(
    private readonly deps: RunDeps,
    readonly assignment: Assignment,
  ) {
    const { entries, request } = assignment;
    this.writer = new RunWriter(deps, assignment);
    this.observer = deps.telemetry.observe(assignment);
    this.progress = new Progress(entries[0]?.started_at);
    this.journal = new Journal(entries, this.writer, deps.limits.run_journal_bytes);
    this.spending = new Spending(
      entries.length > 0 ? this.journal.entries : entries,
      request.budget,
      deps.limits.run_model_calls,
    );
    setMaxListeners(0, this.controller.signal);
  }

  /** The run as it stands now. */
  get run(): Run {
    return { ...this.assignment.run, usage: this.spending.usage };
  }

  get trace(): Trace {
    return {
      epoch: this.assignment.epoch,
      steps: this.progress.steps,
      entries: this.journal.entries,
      questions: this.assignment.questions,
      history: this.history,
    };
  }

  get hadEffects(): boolean {
    return this.journal.entries.some(mayHaveHadEffect);
  }

  get hasUnsafeCallInFlight(): boolean {
    return this.journal.entries.some((entry) => entry.unsafe && !isSettled(entry));
  }

  /** Ends it with this error. With `interrupted`, a durable run is handed back instead. */
  abort(error: ChainyardError): void {
    this.controller.abort(error);
  }

  /** Stops it without a word to the store, where the run is no longer this execution's. */
  abandon(): void {
    this.writer.lost ??= takenOver();
    this.abort(this.writer.lost);
  }

  /** Saves the steps and the text so far, for a reader on another replica. */
  async report(): Promise<void> {
    if (this.writer.isClosing || this.isReporting) return;
    const { trace, progress } = this;
    const { steps, entries } = trace;
    const { text } = progress;
    const closed = steps.filter((step) => step.closed).length;
    const place = [steps.length, closed, entries.length, entries.filter(isSettled).length, text.length].join();
    if (place !== this.reported) {
      progress.heard ||= text !== "";
      this.isReporting = true;
      await this.writer.saveTrace({ ...trace, text }).finally(() => {
        this.isReporting = false;
      });
      this.reported = place;
    }
    this.deps.changes.announce(this.assignment.run.id);
  }

  /** Gives the run at rest, or nothing where it goes on elsewhere. It rejects if the outcome could not be stored. */
  async execute(chain: CheckedChain, streams: boolean): Promise<Run | undefined> {
    const { request, activeMs } = this.assignment;
    const allowedMs = Math.min(request.budget?.timeout_ms ?? Number.POSITIVE_INFINITY, this.deps.limits.run_ms);
    const timer = setTimeout(() => this.abort(timedOut(allowedMs, this.deps.limits.run_ms)), allowedMs - activeMs);
    let finished: { result: Result; execution: Execution };
    try {
      const execution = await this.prepare(chain, streams);
      const context = rootContext(execution, this.controller.signal, Date.now() + allowedMs - activeMs);
      finished = { result: await chain.run(pick(request.inputs, chain.inputNames), context), execution };
    } catch (thrown) {
      if (thrown instanceof Waiting) return this.wait(thrown);
      // A call that the abort cut short fails in its own way, but the run ends for the abort's reason.
      const { aborted, reason } = this.controller.signal;
      const error = toChainyardError(thrown);
      return this.fail(aborted ? toChainyardError(reason).with({ path: error.details.path }) : error);
    } finally {
      clearTimeout(timer);
    }
    return this.succeed(finished.result, finished.execution);
  }

  private async prepare(chain: CheckedChain, streams: boolean): Promise<Execution> {
    const { resources, conversations, runs, limits } = this.deps;
    const { namespace, run, request, entries } = this.assignment;
    if (run.conversation_id !== undefined)
      this.history = await readHistory(conversations, namespace, run.conversation_id, chain.windows);
    let recording: Recording | undefined;
    if (request.replay && run.replay_of !== undefined) {
      const recorded = await fullTraceOf(runs, found(await runs.whole(run.replay_of), namespace, run.replay_of));
      recording = new Recording(recorded.entries, entries, request.replay);
    }
    const identity = request.replay?.as ?? identityOf(run);
    return {
      resources,
      namespace,
      run: identity,
      vars: request.vars ?? {},
      startedAt: timeOf(identity.id),
      history: new Map(this.history ?? request.history),
      system: request.system,
      remembered: new Map(),
      streams,
      journal: this.journal,
      recording,
      progress: this.progress,
      spending: this.spending,
      gate: new Gate(limits.run_concurrency),
      observer: this.observer,
    };
  }

  private succeed({ outputs, main }: Result, execution: Execution): Promise<Run> {
    const text = asText(main);
    this.progress.complete(text);
    const { conversation_id } = this.assignment.run;
    const turn = { input: this.assignment.request.message ?? "", output: text };
    const alongside = conversation_id === undefined ? [] : historyWrites(execution, conversation_id, turn);
    return this.finish("succeeded", { text, outputs }, alongside);
  }

  private async fail(error: ChainyardError): Promise<Run | undefined> {
    const { run, durable, epoch } = this.assignment;
    if (error.code === "internal_error")
      this.deps.log.error({ err: error.cause, run_id: run.id }, "A run failed on a bug");
    // A sweep takes it back, which paces the tries and counts them.
    if (durable && error.code === "storage_unavailable") throw error;
    if (durable && error.code === "interrupted") {
      await this.writer.handBack(this.journal.takeUnsaved());
      await enqueue(this.deps, run.id, epoch + 1);
      return undefined;
    }
    const outcome = { error: toRunError(error), text: this.progress.text || undefined };
    return this.finish(error.code === "cancelled" ? "cancelled" : "failed", outcome, []);
  }

  private async wait({ questions }: Waiting): Promise<Run | undefined> {
    const run = { ...this.summary(), status: "waiting", waiting_for: questions.map(pendingApprovalOf) };
    await this.writer.suspend(run, { ...this.trace, questions }, this.journal.takeUnsaved());
    return (await enqueueIfQueued(this.deps, run.id)) ? undefined : run;
  }

  private async finish(status: RunStatus, outcome: Partial<Run>, alongside: Statement[]): Promise<Run> {
    const run = { ...this.summary(), ...outcome, status, finished_at: new Date().toISOString() };
    await this.writer.finish(run, this.trace, alongside);
    return run;
  }

  private summary(): Run {
    const { warnings, finishReason } = this.progress;
    const had_effects = this.hadEffects || undefined;
    return { ...this.assignment.run, usage: this.spending.usage, warnings, finish_reason: finishReason, had_effects };
  }
}

/** What templates read as `run`. A field that has no value is absent, so that `has` can tell. */
export function identityOf({ id, user, conversation_id }: Run): Execution["run"] {
  const identity: Execution["run"] = { id };
  if (user !== undefined) identity.user = user;
  if (conversation_id !== undefined) identity.conversation_id = conversation_id;
  return identity;
}

function timedOut(allowedMs: number, limitMs: number): ChainyardError {
  const limit = allowedMs < limitMs ? "budget.timeout_ms" : "limits.run_ms";
  return new ChainyardError("timeout", `The run did not finish within its ${limit} (${allowedMs}).`);
}
