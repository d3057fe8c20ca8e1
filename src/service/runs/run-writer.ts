import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { toJson } from "../../../schemas/json-text.js";
import type { Run, RunStatus } from "../../../schemas/run.js";
import { ChainyardError, hasCode, toChainyardError } from "../../base/errors.js";
import { toJsonInSlices } from "../../base/text/write-json.js";
import { type Entry, isServiceFault, isSettled, mayHaveHadEffect } from "../../chains/engine/entry.js";
import type { JournalStore } from "../../chains/engine/journal.js";
import type { RunClock } from "../../chains/engine/run-clock.js";
import type { Statement } from "../store/database.js";
import * as writes from "../store/run-writes.js";
import { addWebhook } from "../store/webhooks.js";
import { runUsageOf } from "../usage/run-usage.js";
import { type Assignment, insertionOf } from "./assignment.js";
import type { RunDeps } from "./run-deps.js";
import { type Addition, type Snapshot, TraceAppender } from "./trace-appender.js";
import { droppedRequest, withoutContent } from "./unstored.js";

const retryPauseMs = 200;

/** A longer `waiting_for` stays out of the run's row, which each answer writes several times. */
const mostQuestionBytesInRow = 4096;

/** Writes one execution of a run, in order. Once a write has failed, or the run is another's, it writes no more. */
export class RunWriter implements JournalStore {
  readonly durable: boolean;
  /** Whether the run has a row, so that its id may be told. */
  isOnDisk: boolean;
  /** Whether its last write has been asked for. */
  isClosing = false;
  /** Why this execution can record nothing more. */
  lost: ChainyardError | undefined;
  readonly appender: TraceAppender;
  private readonly lease: writes.RunLease;
  /** Whether the row has been asked for. */
  private hasRow: boolean;
  private hadEffects: boolean;
  private last: Promise<unknown> | undefined;
  /** The save that has not started yet, which takes along the entries that come meanwhile. */
  private nextSave: { entries: Entry[]; done: Promise<void> } | undefined;
  private nextReport: Promise<void> | undefined;

  constructor(
    private readonly deps: RunDeps,
    private readonly assignment: Assignment,
    private readonly clock: RunClock,
  ) {
    this.durable = assignment.durable;
    this.isOnDisk = assignment.stored;
    this.hasRow = assignment.stored;
    this.lease = { id: assignment.run.id, epoch: assignment.epoch };
    const { namespace, run, epoch, texts, earlier } = assignment;
    this.appender = new TraceAppender({ namespace, run: run.id, epoch }, texts, earlier);
    this.hadEffects = assignment.entries.some(mayHaveHadEffect);
  }

  save(entries: Entry[]): Promise<void> {
    this.nextSave ??= {
      entries: [],
      done: this.inOrder(async () => {
        // Calls that end in the same turn of the event loop share a commit.
        await nextTurn();
        const gathered = this.nextSave?.entries ?? [];
        this.nextSave = undefined;
        await this.append(this.noteProgress(gathered), this.appender.addEntries(gathered));
      }),
    };
    for (const entry of entries) this.nextSave.entries.push(entry);
    return this.nextSave.done;
  }

  /** This is for readers, so it is tried once, and its failure does not end the run. */
  report(snapshot: () => Snapshot): Promise<void> {
    const { database } = this.deps.store;
    this.nextReport ??= this.inOrder(async () => {
      const { statements, committed } = this.appender.addSnapshot(snapshot(), false);
      if (statements.length === 0 || this.lost) return;
      if (!(await database.commit([writes.checkLease(database.dialect, this.lease), ...statements]))) committed();
    }).finally(() => {
      this.nextReport = undefined;
    });
    return this.nextReport;
  }

  suspend(run: Run, snapshot: Snapshot, alongside: Statement[]): Promise<void> {
    const bytes = toJson(run.waiting_for).length;
    const [inRow, bytesOutside] =
      bytes > mostQuestionBytesInRow ? [{ ...run, waiting_for: undefined }, bytes] : [run, 0];
    const usage = runUsageOf(run, snapshot.entries, this.clock.activeMs);
    const suspend = writes.suspendRun(this.lease, { run: toJson(inRow), usage }, bytesOutside, this.assignment.answers);
    const { tokens } = this.assignment;
    return this.close(run, () => [
      ...this.noteProgress(snapshot.entries),
      ...this.appender.addSnapshot(snapshot, false).statements,
      suspend,
      ...alongside,
      ...(tokens && !this.durable ? [writes.saveTokens(run.id, tokens)] : []),
    ]);
  }

  /** Leaves the run to whichever replica takes it next. */
  handBack(entries: Entry[]): Promise<void> {
    return this.close(undefined, () => [
      ...this.noteProgress(entries),
      ...this.appender.addEntries(entries).statements,
      writes.requeueRun(this.lease, 0),
    ]);
  }

  /** `alongside` is written in the same commit. */
  async finish(run: Run & { status: RunStatus }, snapshot: Snapshot, alongside: Statement[]): Promise<void> {
    this.isClosing = true;
    const written = toJsonInSlices(run);
    const json = typeof written === "string" ? written : await written;
    await this.close(run, () => {
      const usage = runUsageOf(run, snapshot.entries, this.clock.activeMs);
      // Its caller is given it from memory, so its content never reaches the disk.
      if (run.store === false && !this.hasRow) {
        const { intake, packedRequest, ...assignment } = this.assignment;
        const bare = { ...assignment, run: withoutContent(run), request: droppedRequest };
        return [...insertionOf(bare, { usage }), ...(intake?.releaseUploads() ?? [])];
      }
      const { whole: trace, statements } = this.appender.addSnapshot(snapshot, true);
      const hadEffects = run.had_effects ?? false;
      const ending = this.hasRow
        ? [writes.finishRun(this.lease, { status: run.status, run: json, usage, trace, hadEffects })]
        : insertionOf({ ...this.assignment, run }, { run: json, trace, usage });
      return [...ending, ...statements, ...alongside];
    });
  }

  /** Makes sure that the run has a row, and that it is still this execution's. */
  private noteProgress(entries: readonly Entry[]): Statement[] {
    const row = this.hasRow ? [] : insertionOf(this.assignment, { owner: this.deps.store.cluster.replica });
    this.hasRow = true;
    this.hadEffects ||= entries.some(mayHaveHadEffect);
    const gotOn = entries.some((entry) => isSettled(entry) && !isServiceFault(entry.error));
    return [...row, writes.noteProgress(this.lease, this.clock.activeMs, this.hadEffects, gotOn)];
  }

  private async append(guard: Statement[], { statements, committed }: Addition): Promise<void> {
    await this.commit([...guard, ...statements]);
    committed();
  }

  /** A run that comes to rest is put in the outbox by the same commit. */
  private close(rested: Run | undefined, statements: () => Statement[]): Promise<void> {
    const { webhook } = this.assignment.request;
    this.isClosing = true;
    return this.inOrder(async () => {
      if (!webhook || !rested) return this.commit(statements());
      await this.commit([...statements(), addWebhook(webhook, rested)]);
      this.deps.webhooks.wake();
    });
  }

  /** A write makes its statements when its turn comes, since they depend on what the earlier ones have stored. */
  private inOrder(write: () => Promise<void>): Promise<void> {
    const written = this.last ? this.last.then(write, write) : write();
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
