import type { Run } from "../../../schemas/run.js";
import { type ChainyardError, toChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { differencesOf } from "../../chains/engine/differences.js";
import { type Entry, isSettled } from "../../chains/engine/entry.js";
import { Execution } from "../../chains/engine/execution.js";
import type { Exchange } from "../../chains/engine/history.js";
import { Journal } from "../../chains/engine/journal.js";
import { Recording } from "../../chains/engine/recording.js";
import { RunClock } from "../../chains/engine/run-clock.js";
import { executeChain, type Outcome, type RestedRun, runAtRest } from "../../chains/execute-chain.js";
import { RunFiles } from "../files/run-files.js";
import type { Statement } from "../store/database.js";
import { timeOf } from "../store/time-ids.js";
import type { RunObserver } from "../telemetry/run-observer.js";
import type { Assignment } from "./assignment.js";
import { historyTexts, readHistory, successWrites, turnWrites } from "./history.js";
import { readRecordedRun, type Trace } from "./read-run.js";
import { found, runIdentityOf } from "./record.js";
import { enqueue, enqueueIfQueued, type RunDeps } from "./run-deps.js";
import { RunWriter, takenOver } from "./run-writer.js";
import { turnsOf } from "./turns.js";

/** One execution of a run in this process, from its first step until its outcome is on disk. */
export class LiveRun {
  readonly execution: Execution;
  readonly writer: RunWriter;
  readonly observer: RunObserver;

  constructor(
    private readonly deps: RunDeps,
    readonly assignment: Assignment,
    streams: boolean,
  ) {
    const { namespace, run, entries, request, tokens } = assignment;
    const { vars = {}, system, files, budget, costLimits, client, showsActions } = request;
    const resources = costLimits
      ? { ...deps.resources, models: deps.keys.costLimits.applyTo(deps.resources.models, costLimits) }
      : deps.resources;
    const identity = request.replay?.as ?? runIdentityOf(run);
    const runClock = new RunClock(assignment.activeMs);
    this.writer = new RunWriter(deps, assignment, runClock);
    this.observer = deps.telemetry.observe(assignment);
    const journal = new Journal(entries, this.writer, deps.limits.run_journal_bytes, assignment.texts);
    this.execution = new Execution(
      {
        ...request.batch,
        namespace,
        run: identity,
        vars,
        tokens,
        startedAt: timeOf(identity.id),
        system,
        files,
        budget,
        client,
        showsActions,
      },
      {
        resources,
        journal,
        streams,
        runClock,
        background: assignment.background,
        observer: this.observer,
        files: filesOf(deps, assignment),
      },
    );
  }

  /** The run as it stands now. */
  get run(): Run {
    return { ...this.assignment.run, usage: this.execution.spending.usage };
  }

  get trace(): Pick<Trace, "steps" | "entries"> {
    return { steps: this.execution.trace.steps, entries: this.execution.journal.entries };
  }

  get hasUnsafeCallInFlight(): boolean {
    return this.execution.journal.entries.some((entry) => entry.unsafe && !isSettled(entry));
  }

  /** Ends it with this error. With `interrupted`, a durable run is handed back instead. */
  abort(error: ChainyardError): void {
    this.execution.abort(error);
  }

  /** Stops it without a word to the store, where the run is no longer this execution's. */
  abandon(): void {
    this.writer.lost ??= takenOver();
    this.abort(this.writer.lost);
  }

  /** Saves the steps and the text so far, for a reader on another replica. */
  async report(): Promise<void> {
    if (this.writer.isClosing) return;
    await this.writer.report(() => {
      const { progress, answer } = this.execution;
      progress.heard ||= answer.text !== "";
      return { ...this.trace, text: answer.text };
    });
    this.deps.changes.announce(this.assignment.run.id);
  }

  /** Gives the run at rest, or nothing where it goes on elsewhere. It rejects if the outcome could not be stored. */
  async execute(chain: CheckedChain): Promise<Run | undefined> {
    const { request } = this.assignment;
    let outcome: Outcome;
    try {
      await this.loadPast(chain);
      outcome = await executeChain(chain, request.inputs, this.execution);
    } catch (thrown) {
      outcome = { status: "failed", error: toChainyardError(thrown) };
    }
    const run = runAtRest(this.assignment.run, this.execution, outcome);
    const { recording } = this.execution;
    if (recording && !request.replay?.continues)
      run.differences = await differencesOf(recording.recorded, { ...run, ...this.trace });
    if (outcome.status === "waiting") return this.wait(run, outcome.questions);
    return outcome.status === "succeeded" ? this.succeed(run, outcome.text) : this.fail(run, outcome.error);
  }

  /** Gives the execution its conversation so far, and the run that it replays. */
  private async loadPast(chain: CheckedChain): Promise<void> {
    const { conversations, runs } = this.deps;
    const { namespace, run, request, entries, texts, earlier } = this.assignment;
    if (run.conversation_id !== undefined) {
      const { history, ranges } = await readHistory(
        conversations,
        namespace,
        run.conversation_id,
        chain.windows,
        run.id,
      );
      this.writer.appender.read = ranges;
      texts.derive(() => historyTexts(history));
      this.execution.history = new Map(history);
      if (chain.usesState) this.writer.appender.state = await conversations.state(namespace, run.conversation_id);
    } else if (request.history) this.execution.history = new Map(request.history);
    this.execution.state.found = this.writer.appender.state ?? request.state ?? {};
    this.execution.shownQuestion = earlier?.questions.find((entry) => entry.request.type === "ask")?.key;
    if (request.replay && run.replay_of !== undefined) {
      const recorded =
        earlier?.replayed ??
        (await readRecordedRun(this.deps, found(await runs.whole(run.replay_of), namespace, run.replay_of), texts));
      this.execution.recording = await Recording.open(recorded, entries, request.replay);
    }
  }

  private async succeed(run: RestedRun, text: string): Promise<Run> {
    const { conversation_id: id } = run;
    if (id === undefined || run.store === false) return this.finish(run, []);
    const turns = await this.newTurns(id, text);
    // Its last message was answered by a question that has since been withdrawn.
    if (turns.length === 0) turns.push({ input: "", output: text });
    return this.finish(run, successWrites(this.execution, id, turns));
  }

  /** The run's turns that its conversation does not have yet. Each question wrote those before it. */
  private async newTurns(conversation: string, text: string): Promise<Exchange[]> {
    const { namespace, run, request, earlier } = this.assignment;
    const hasAsked = earlier?.entries.some((entry) => entry.type === "approval");
    const written = hasAsked ? await this.deps.conversations.turnsOfRun(namespace, conversation, run.id) : 0;
    return turnsOf(request, this.execution.journal.entries, text).slice(written);
  }

  private async fail(run: RestedRun, error: ChainyardError): Promise<Run | undefined> {
    const { durable } = this.assignment;
    if (error.code === "internal_error")
      this.deps.log.error({ err: error.cause, run_id: run.id }, "A run failed on a bug");
    // A sweep takes it back, which paces the tries and counts them.
    if (durable && error.code === "storage_unavailable") throw error;
    if (!durable || error.code !== "interrupted") return this.finish(run, []);
    await this.writer.handBack(this.execution.journal.takeUnsaved());
    enqueue(this.deps, run.id);
    return undefined;
  }

  private async wait(run: Run, questions: Entry[]): Promise<Run | undefined> {
    const { conversation_id: id, text } = run;
    const asking =
      id === undefined || text === undefined || run.store === false
        ? []
        : turnWrites(this.execution, id, await this.newTurns(id, text));
    // A replay keeps a copy of what it replays, since that run may be deleted while this one waits.
    await this.writer.suspend(run, { ...this.trace, questions, replayed: this.execution.recording?.recorded }, asking);
    return (await enqueueIfQueued(this.deps, run.id)) ? undefined : run;
  }

  private async finish(run: RestedRun, alongside: Statement[]): Promise<Run> {
    await this.writer.finish(run, this.trace, alongside);
    return run;
  }
}

function filesOf(deps: RunDeps, { namespace, run, intake }: Assignment): RunFiles {
  const { id, conversation_id: conversation } = run;
  const ofConversation = conversation === undefined ? [] : [{ by: "conversation_id", id: conversation } as const];
  return new RunFiles(deps, namespace, intake?.admitted, [{ by: "run_id", id }, ...ofConversation]);
}
