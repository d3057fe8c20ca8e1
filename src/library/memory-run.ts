import type { RunEvent } from "../../schemas/event.js";
import type { Values } from "../../schemas/json.js";
import type { Run } from "../../schemas/run.js";
import type { Budget, ResumeRequest, Tokens } from "../../schemas/run-request.js";
import type { Step } from "../../schemas/step.js";
import { ChainyardError } from "../base/errors.js";
import { admitTokens } from "../chains/compiler/tokens.js";
import { decideApproval } from "../chains/decide-approval.js";
import type { CallEntry, Entry } from "../chains/engine/entry.js";
import { Execution } from "../chains/engine/execution.js";
import { Journal, type JournalStore } from "../chains/engine/journal.js";
import type { Resources } from "../chains/engine/resources.js";
import { RunClock } from "../chains/engine/run-clock.js";
import { usageOf } from "../chains/engine/spending.js";
import { executeChain, type Outcome, runAtRest } from "../chains/execute-chain.js";
import type { Runnable } from "../service/catalog/catalog.js";
import {
  type AdmittedParts,
  admitFiles,
  type GivenExchange,
  type GivenFiles,
  type GivenParts,
  withoutFiles,
} from "../service/files/admit-files.js";
import { RunFiles, textCache } from "../service/files/run-files.js";
import { inputsOf } from "../service/runs/order.js";
import { runIdentityOf } from "../service/runs/record.js";
import { showStep, stepsOf } from "../service/runs/steps.js";
import { newId, timeOf } from "../service/store/time-ids.js";
import { asJson } from "./named-chains.js";

/** The namespace of whatever runs with no server. */
export const localNamespace = "default";

export interface MemoryRunRequest {
  inputs?: Values;
  /** Goes to the chain's main input. */
  message?: string;
  /** Attached to the message. */
  files?: GivenFiles;
  /** Values that the caller vouches for. */
  vars?: Values;
  /** Bearer tokens, for the credentials with `bearer: caller`. */
  tokens?: Tokens;
  user?: string;
  budget?: Budget;
  /** The conversation so far, oldest first. */
  history?: readonly GivenExchange[];
  /** What the conversation has remembered so far. */
  state?: Values;
  /** When it aborts, the run is cancelled. */
  signal?: AbortSignal;
  /** Is given the events of a streamed run. */
  onEvent?(event: RunEvent): void;
}

const nowhere: JournalStore = { durable: false, save: async () => {} };

const aborted = () => new ChainyardError("cancelled", "The run was cancelled: its signal aborted.");

/** A run that lives only in this object. It can wait for a person and go on, but it does not survive its process. */
export class MemoryRun {
  private readonly run: Run;
  private readonly inputs: Values;
  private execution: Execution | undefined;
  private entries: Entry[] = [];
  private questions: CallEntry<"approval">[] = [];
  private activeMs = 0;

  /** Rejects where the request lacks an input, or gives one that does not fit. */
  static async start(runnable: Runnable, request: MemoryRunRequest, resources: Resources): Promise<MemoryRun> {
    const { chain } = runnable;
    const deps = { resources, fileTexts: textCache() };
    const given: GivenParts = { inputs: request.inputs, files: request.files };
    if (request.history) given.history = [["", request.history]];
    const parts = withoutFiles(given, chain) ?? (await admitFiles(deps, { namespace: localNamespace }, given, chain));
    return new MemoryRun(
      runnable,
      request,
      resources,
      parts,
      new RunFiles(deps, localNamespace, parts.intake?.admitted),
    );
  }

  private constructor(
    private readonly runnable: Runnable,
    private readonly request: MemoryRunRequest,
    private readonly resources: Resources,
    private readonly parts: AdmittedParts,
    private readonly files: RunFiles,
  ) {
    this.inputs = inputsOf({ inputs: asJson(parts.inputs ?? {}, "inputs"), message: request.message }, runnable.chain);
    runnable.chain.admit(this.inputs, request.vars ?? {});
    admitTokens(runnable.chain, request.tokens);
    const id = newId();
    const created_at = new Date(timeOf(id)).toISOString();
    this.run = { id, chain: runnable.stored, status: "running", user: request.user, usage: usageOf([]), created_at };
  }

  /** The trace of its last execution. */
  get steps(): Step[] {
    return stepsOf({ steps: this.execution?.trace.steps ?? [], entries: this.entries }).map(showStep);
  }

  /** What the conversation remembers, if the run has succeeded. */
  get state(): Values {
    return this.execution?.state.next ?? this.request.state ?? {};
  }

  /** Gives the run once it has ended or waits. One that waits goes on from there, after `answer`. */
  async execute(): Promise<Run> {
    const { signal } = this.request;
    // One that is cancelled while it waits keeps the trace that it has.
    if (signal?.aborted && this.execution) return this.rest(this.execution, { status: "failed", error: aborted() });
    const execution = this.nextExecution();
    const cancel = () => execution.abort(aborted());
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    const outcome = await executeChain(this.runnable.chain, this.inputs, execution);
    signal?.removeEventListener("abort", cancel);
    this.activeMs = execution.runClock.activeMs;
    this.entries = execution.journal.entries;
    return this.rest(execution, outcome);
  }

  /** Answers an approval that it waits for, or throws why the answer does not fit. */
  answer(answer: ResumeRequest): void {
    const answered = decideApproval({ entries: this.entries, questions: this.questions }, answer, undefined);
    this.entries = this.entries.map((entry) => (entry.key === answered.key ? answered : entry));
  }

  private rest(execution: Execution, outcome: Outcome): Run {
    this.questions = outcome.status === "waiting" ? outcome.questions : [];
    const run = runAtRest(this.run, execution, outcome);
    this.request.onEvent?.({ type: run.status === "waiting" ? "run.waiting" : "run.finished", run });
    return run;
  }

  private nextExecution(): Execution {
    const { run, resources } = this;
    const { tokens, budget, onEvent } = this.request;
    const vars = asJson(this.request.vars ?? {}, "vars");
    const { files, history } = this.parts;
    if (!this.execution) onEvent?.({ type: "run.started", run });
    else if (this.execution.answer.text !== "") onEvent?.({ type: "text.reset", text: "" });
    const journal = new Journal(
      this.entries,
      nowhere,
      resources.limits.run_journal_bytes,
      this.execution?.journal.texts,
    );
    this.execution = new Execution(
      { namespace: localNamespace, run: runIdentityOf(run), vars, tokens, startedAt: timeOf(run.id), files, budget },
      { resources, journal, streams: !!onEvent, files: this.files, runClock: new RunClock(this.activeMs) },
    );
    this.execution.state.found = this.request.state ?? {};
    if (history) this.execution.history = new Map(history);
    if (onEvent) this.execution.progress.listen((event) => onEvent(event));
    return this.execution;
  }
}
