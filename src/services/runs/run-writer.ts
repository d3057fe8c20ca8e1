import { setTimeout as sleep } from "node:timers/promises";
import type { Run, RunStatus } from "../../../schemas/run.js";
import { type Entry, isSettled, mayHaveHadEffect } from "../../engine/entry.js";
import type { JournalStore } from "../../engine/journal.js";
import { ChainyardError, hasCode, toChainyardError } from "../../errors.js";
import type { Statement } from "../../store/database.js";
import * as writes from "../../store/run-writes.js";
import type { RunParts } from "./parts.js";
import type { RunRequest, Trace } from "./record.js";

/** A run that this process is about to execute. */
export interface Assignment {
  namespace: string;
  run: Run;
  request: RunRequest;
  epoch: number;
  durable: boolean;
  /** Whether it has a row yet. A plain blocking run gets one only at its end. */
  stored: boolean;
  /** From its earlier executions. */
  entries: Entry[];
  activeMs: number;
  answers: number;
}

export function newRunOf(
  { namespace, run, request, epoch, durable }: Assignment,
  more: Partial<Pick<writes.NewRun, "idempotency" | "owner" | "trace">>,
): writes.NewRun {
  return {
    id: run.id,
    namespace,
    // The service sets only these.
    status: run.status as RunStatus,
    chain: run.chain,
    user: run.user,
    conversation: run.conversation_id,
    metadata: run.metadata,
    durable,
    epoch,
    run: JSON.stringify(run),
    request: JSON.stringify(request),
    idempotency: more.idempotency,
    owner: more.owner,
    trace: more.trace,
  };
}

const retryPauseMs = 200;

/** Writes one execution of a run, in order. Once a write has failed, or the run is another's, it writes no more. */
export class RunWriter implements JournalStore {
  readonly durable: boolean;
  stored: boolean;
  /** Whether its last write has been asked for. */
  isClosing = false;
  /** Why this execution can record nothing more. */
  lost: ChainyardError | undefined;
  private readonly tenure: writes.Tenure;
  private readonly startedAt = Date.now();
  private hasJournal: boolean;
  private hadEffects: boolean;
  private last: Promise<unknown> | undefined;

  constructor(
    private readonly parts: RunParts,
    private readonly assignment: Assignment,
  ) {
    this.durable = assignment.durable;
    this.stored = assignment.stored;
    this.tenure = { id: assignment.run.id, epoch: assignment.epoch };
    this.hasJournal = assignment.entries.length > 0;
    this.hadEffects = assignment.entries.some(mayHaveHadEffect);
  }

  save(entries: Entry[]): Promise<void> {
    return this.write(this.journalling(entries));
  }

  saveTrace(trace: Trace): Promise<void> {
    return this.write([writes.saveTrace(this.tenure, JSON.stringify(trace))]);
  }

  suspend(run: Run, trace: Trace, entries: Entry[]): Promise<void> {
    const suspend = writes.suspendRun(this.tenure, JSON.stringify(run), JSON.stringify(trace), this.assignment.answers);
    return this.close([...this.journalling(entries), suspend]);
  }

  /** Leaves the run to whichever replica takes it next. */
  handBack(entries: Entry[]): Promise<void> {
    return this.close([...this.journalling(entries), writes.requeueRun(this.tenure, 0)]);
  }

  /** `alongside` is written in the same commit. */
  finish(run: Run & { status: RunStatus }, trace: Trace, alongside: Statement[]): Promise<void> {
    const text = JSON.stringify(trace);
    if (!this.stored)
      return this.close([...writes.insertRun(newRunOf({ ...this.assignment, run }, { trace: text })), ...alongside]);
    const ending = { status: run.status, run: JSON.stringify(run), trace: text, hadEffects: run.had_effects ?? false };
    const tidying = this.hasJournal ? [writes.dropJournal(run.id)] : [];
    return this.close([writes.finishRun(this.tenure, ending), ...tidying, ...alongside]);
  }

  private journalling(entries: Entry[]): Statement[] {
    const { namespace, run, activeMs } = this.assignment;
    const row = this.stored
      ? []
      : writes.insertRun(newRunOf(this.assignment, { owner: this.parts.store.cluster.replica }));
    this.stored = true;
    this.hasJournal ||= entries.length > 0;
    this.hadEffects ||= entries.some(mayHaveHadEffect);
    return [
      ...row,
      writes.noteProgress(
        this.tenure,
        activeMs + Date.now() - this.startedAt,
        this.hadEffects,
        entries.some(isSettled),
      ),
      ...entries.map((entry) => writes.saveEntry(namespace, run.id, entry.key, JSON.stringify(entry))),
    ];
  }

  private close(statements: Statement[]): Promise<void> {
    this.isClosing = true;
    return this.write(statements);
  }

  private write(statements: Statement[]): Promise<void> {
    const commit = () => this.commit(statements);
    const written = this.last ? this.last.then(commit, commit) : commit();
    this.last = written;
    return written;
  }

  /** A durable run outwaits a short outage, since an answer that it cannot record would have to count as unknown. */
  private async commit(statements: Statement[]): Promise<void> {
    const giveUpAt = Date.now() + (this.durable ? this.parts.limits.takeover_ms : 0);
    while (!this.lost) {
      try {
        if ((await this.parts.store.database.commit(statements)) === undefined) return;
        this.lost = takenOver();
      } catch (error) {
        if (hasCode(error, "storage_unavailable") && Date.now() < giveUpAt) await sleep(retryPauseMs);
        else this.lost = toChainyardError(error);
      }
    }
    throw this.lost;
  }
}

export function takenOver(): ChainyardError {
  return new ChainyardError("interrupted", "The run was ended, deleted or taken over elsewhere.");
}
