import { setMaxListeners } from "node:events";
import type { RunFile } from "../../../schemas/file.js";
import type { Values } from "../../../schemas/json.js";
import type { Run, RunError } from "../../../schemas/run.js";
import type { Budget, Tokens } from "../../../schemas/run-request.js";
import { Gate } from "../../base/bounded/gate.js";
import type { ChainyardError } from "../../base/errors.js";
import type { Message } from "../../connectors/models/message.js";
import type { ModelCaller } from "../../connectors/models/model.js";
import { Answer } from "./answer.js";
import { ClientTools, type ClientTurn } from "./client-tools.js";
import { ConversationState } from "./conversation-state.js";
import { mayHaveHadEffect } from "./entry.js";
import { type FileContents, noFiles } from "./files.js";
import type { Exchange, History } from "./history.js";
import type { Journal } from "./journal.js";
import type { Observer } from "./observer.js";
import { Progress } from "./progress.js";
import type { Recording } from "./recording.js";
import { ReplayClock } from "./replay-clock.js";
import type { Resources } from "./resources.js";
import { RunClock } from "./run-clock.js";
import { Spending } from "./spending.js";
import { StepTrace } from "./step-trace.js";
import { StrictBudget } from "./strict-budget.js";
import { UnsafeCalls } from "./unsafe-calls.js";
import { WindDown } from "./wind-down.js";

/** What a batch changes about a run of its own. */
export interface BatchFacts {
  /** Stands in for the default model. */
  defaultModel?: string;
  /** The run ends where it would make an unsafe call. */
  refusesEffects?: boolean;
  /** It makes no call that might pass its budget, and counts those that a crash lost. */
  hasStrictBudget?: boolean;
  /** The case that the run is scored on, which must not be among its own examples. */
  evaluatedCase?: { inputs: Values };
}

/** What a run was asked, besides its inputs. It is the same at each execution of the run. */
export interface RunFacts extends BatchFacts {
  namespace: string;
  /** What templates read as `run` and `vars`. */
  run: { id: string; user?: string; conversation_id?: string };
  vars: Values;
  /** The caller's bearer tokens. A later execution may have fresh ones. */
  tokens?: Tokens;
  /** When the run, or the run that it replays, was created. Templates' clock stands still there. */
  startedAt: number;
  /** A caller's system text, for the calls that see the conversation. */
  system?: string;
  /** The files of its message, likewise. */
  files?: readonly RunFile[];
  budget?: Budget;
  client?: ClientTurn;
  /** Whether the events of a tool's step say what it was given and gave. */
  showsActions?: boolean;
}

export interface ExecutionOptions {
  resources: Resources;
  /** What earlier executions recorded. A new run's is empty. */
  journal: Journal;
  /** Whether someone may read the answer while it is written. */
  streams: boolean;
  /** Whether no caller is waiting for it. */
  background?: boolean;
  /** Has the time that earlier executions used. */
  runClock?: RunClock;
  observer?: Observer;
  files?: FileContents;
}

const noHistory: History = new Map();

/** The state of one pass over a run, from its start until it ends or waits. A run that is recovered or resumed has several. */
export class Execution {
  readonly resources: Resources;
  readonly journal: Journal;
  readonly streams: boolean;
  readonly caller: ModelCaller;
  readonly observer: Observer | undefined;
  readonly files: FileContents;
  /** The files of the run's message, and of the replies that it has taken in. */
  readonly messageFiles: RunFile[];
  readonly progress = new Progress();
  readonly answer = new Answer(this.progress);
  readonly windDown = new WindDown();
  readonly clock: ReplayClock;
  readonly runClock: RunClock;
  readonly trace: StepTrace;
  readonly spending: Spending;
  readonly strictBudget: StrictBudget | undefined;
  readonly unsafeCalls: UnsafeCalls;
  readonly gate: Gate;
  readonly clientTools: ClientTools | undefined;
  /** What chains with their own memory add to it if the run succeeds, by step, so that a retry replaces its last try. */
  readonly remembered = new Map<string, Exchange & { thread: string }>();
  /** The tool calls that later turns of a thread will see, by step likewise. */
  readonly toolCalls = new Map<string, { thread: string; messages: Message[] }>();
  readonly state = new ConversationState();
  /** The key of the question that the user was last shown. It is set before the first step. */
  shownQuestion: string | undefined;
  /** How many replies of the user it has taken in. Each begins a new turn. */
  replies = 0;
  /** The conversation so far, and the calls of the run that this one replays. They are set before the first step. */
  history = noHistory;
  recording: Recording | undefined;
  private warnings: RunError[] | undefined;
  private readonly controller = new AbortController();

  constructor(
    readonly facts: RunFacts,
    {
      resources,
      journal,
      streams,
      background = false,
      runClock = new RunClock(),
      observer,
      files = noFiles,
    }: ExecutionOptions,
  ) {
    const { entries } = journal;
    this.resources = resources;
    this.journal = journal;
    this.streams = streams;
    this.runClock = runClock;
    // A caller who waits, or who has set a time, wants an answer by then, whatever the provider does.
    const isPatient = background && facts.budget?.timeout_ms === undefined;
    const clock = isPatient ? runClock : undefined;
    this.caller = { namespace: facts.namespace, background, durable: journal.isDurable, clock };
    this.observer = observer;
    this.files = files;
    this.messageFiles = [...(facts.files ?? [])];
    this.clock = new ReplayClock(entries[0]?.started_at);
    this.trace = new StepTrace(this.progress, this.clock);
    this.spending = new Spending(entries, facts.budget, resources.limits.run_model_calls);
    this.strictBudget =
      facts.hasStrictBudget && facts.budget ? new StrictBudget(facts.budget, this.spending, files) : undefined;
    this.unsafeCalls = new UnsafeCalls(entries);
    this.gate = new Gate(resources.limits.run_concurrency);
    this.clientTools = facts.client && new ClientTools(facts.client);
    setMaxListeners(0, this.controller.signal);
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get hadEffects(): boolean {
    return this.journal.entries.some(mayHaveHadEffect);
  }

  /** What a run shows of this execution, however it ends. */
  get summary(): Pick<Run, "usage" | "warnings" | "finish_reason" | "had_effects"> {
    return {
      usage: this.spending.usage,
      warnings: this.warnings,
      finish_reason: this.answer.finishReason,
      had_effects: this.hadEffects || undefined,
    };
  }

  /** Adds to the run's `warnings`. */
  warn(warning: RunError): void {
    this.warnings ??= [];
    this.warnings.push(warning);
  }

  abort(error: ChainyardError): void {
    this.controller.abort(error);
  }
}
