import { setTimeout as sleep } from "node:timers/promises";
import { toJson } from "../../../schemas/json-text.js";
import type { Run, RunStatus } from "../../../schemas/run.js";
import { ChainyardError, hasCode, toChainyardError } from "../../base/errors.js";
import { type Entry, isServiceFault, isSettled, mayHaveHadEffect } from "../../chains/engine/entry.js";
import type { JournalStore } from "../../chains/engine/journal.js";
import type { Statement } from "../store/database.js";
import * as writes from "../store/run-writes.js";
import { addWebhook } from "../store/webhooks.js";
import type { RunRequest, Trace } from "./record.js";
import type { RunDeps } from "./run-deps.js";

/** A run that this process is about to execute. */
export interface Assignment {
  namespace: string;
  run: Run;
  request: RunRequest;
  epoch: number;
  durable: boolean;
  /** It was taken from the queue. */
  background?: boolean;
  /** Whether it has a row yet. A plain blocking run gets one only at its end. */
  stored: boolean;
  /** From its earlier executions. */
  entries: Entry[];
  questions?: Entry[];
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
    run: toJson(run),
    request: toJson(request),
    idempotency: more.idempotency,
    owner: more.owner,
    trace: more.trace,
  };
}

const retryPauseMs = 200;

/** Writes one execution of a run, in order. Once a write has failed, or the run is another's, it writes no more. */
export class RunWriter implements JournalStore {
  readonly durable: boolean;
  /** Whether the run has a row, so that its id may be told. */
  isOnDisk: boolean;
  /** Whether its last write has been asked for. */
  isClosing = false;
  /** Why this execution can record nothing more. */
  lost: ChainyardError | undefined;
  private readonly lease: writes.RunLease;
  private readonly startedAt = Date.now();
  /** Whether the row has been asked for. */
  private hasRow: boolean;
  private hasJournal: boolean;
  private hadEffects: boolean;
  private last: Promise<unknown> | undefined;

  constructor(
    private readonly deps: RunDeps,
    private readonly assignment: Assignment,
  ) {
    this.durable = assignment.durable;
    this.isOnDisk = assignment.stored;
    this.hasRow = assignment.stored;
    this.lease = { id: assignment.run.id, epoch: assignment.epoch };
    this.hasJournal = assignment.entries.length > 0;
    this.hadEffects = assignment.entries.some(mayHaveHadEffect);
  }

  save(entries: Entry[]): Promise<void> {
    return this.write(this.journalling(entries));
  }

  /** This is for readers, so it neither delays the run's own writes nor ends the run if it fails. */
  async saveTrace(trace: Trace): Promise<void> {
    await this.deps.store.database.commit([writes.saveTrace(this.lease, toJson(trace))]);
  }

  suspend(run: Run, trace: Trace, entries: Entry[]): Promise<void> {
    const suspend = writes.suspendRun(this.lease, toJson(run), toJson(trace), this.assignment.answers);
    return this.close([...this.journalling(entries), suspend], run);
  }

  /** Leaves the run to whichever replica takes it next. */
  handBack(entries: Entry[]): Promise<void> {
    return this.close([...this.journalling(entries), writes.requeueRun(this.lease, 0)]);
  }

  /** `alongside` is written in the same commit. */
  finish(run: Run & { status: RunStatus }, trace: Trace, alongside: Statement[]): Promise<void> {
    const text = toJson(trace);
    if (!this.hasRow)
      return this.close(
        [...writes.insertRun(newRunOf({ ...this.assignment, run }, { trace: text })), ...alongside],
        run,
      );
    const ending = { status: run.status, run: toJson(run), trace: text, hadEffects: run.had_effects ?? false };
    const tidying = this.hasJournal ? [writes.dropJournal(run.id)] : [];
    return this.close([writes.finishRun(this.lease, ending), ...tidying, ...alongside], run);
  }

  private journalling(entries: Entry[]): Statement[] {
    const { namespace, run, activeMs } = this.assignment;
    const row = this.hasRow
      ? []
      : writes.insertRun(newRunOf(this.assignment, { owner: this.deps.store.cluster.replica }));
    this.hasRow = true;
    this.hasJournal ||= entries.length > 0;
    this.hadEffects ||= entries.some(mayHaveHadEffect);
    return [
      ...row,
      writes.noteProgress(
        this.lease,
        activeMs + Date.now() - this.startedAt,
        this.hadEffects,
        entries.some((entry) => isSettled(entry) && !isServiceFault(entry.error)),
      ),
      ...entries.map((entry) => writes.saveEntry(namespace, run.id, entry.key, toJson(entry))),
    ];
  }

  /** A run that comes to rest is put in the outbox by the same commit. */
  private close(statements: Statement[], rested?: Run): Promise<void> {
    const { webhook } = this.assignment.request;
    this.isClosing = true;
    if (!webhook || !rested) return this.write(statements);
    return this.write([...statements, addWebhook(webhook, rested)]).then(() => this.deps.webhooks.wake());
  }

  private write(statements: Statement[]): Promise<void> {
    const commit = () => this.commit(statements);
    const written = this.last ? this.last.then(commit, commit) : commit();
    this.last = written;
    return written;
  }

  /** A durable run outwaits a short outage, since an answer that it cannot record would have to count as unknown. */
  private async commit(statements: Statement[]): Promise<void> {
    const giveUpAt = Date.now() + (this.durable ? this.deps.limits.takeover_ms : 0);
    while (!this.lost) {
      try {
        const unmet = await this.deps.store.database.commit(statements);
        this.isOnDisk = true;
        if (unmet === undefined) return;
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
