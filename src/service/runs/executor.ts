import type { Run } from "../../../schemas/run.js";
import { TransientMap } from "../../base/bounded/transient-map.js";
import { ChainyardError, hasCode, toChainyardError } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import { isRecorded } from "../../chains/engine/entry.js";
import { LongTexts } from "../../chains/engine/long-texts.js";
import type { RunSignal } from "../store/cluster.js";
import { claimRun } from "../store/run-writes.js";
import type { Assignment } from "./assignment.js";
import { drain } from "./drain.js";
import { LiveRun } from "./live-run.js";
import { readRequest, readTrace } from "./read-run.js";
import { runOf, tokensOf } from "./record.js";
import type { RunDeps } from "./run-deps.js";
import { reopenOrSetAside } from "./set-aside.js";

export interface Executing {
  live: LiveRun;
  /** The run at rest, or nothing where it is no longer this process's. It rejects if the outcome could not be stored. */
  done: Promise<Run | undefined>;
}

export function cancelled(why: string): ChainyardError {
  return new ChainyardError("cancelled", `The run was cancelled: ${why}.`);
}

/** The runs that this process executes. */
export class Executor {
  private readonly executing = new TransientMap<string, Executing>();
  /** Runs whose row is being written as this replica's, and which are about to execute. */
  private readonly starting = new TransientMap<string, Promise<unknown>>();
  draining = false;

  constructor(private readonly deps: RunDeps) {
    deps.store.cluster.listen({
      signalled: (signal, runId) => this.obey(signal, runId),
      reconnected: () => {
        for (const { live } of this.all()) if (live.writer.isOnDisk) this.obey("changed", live.assignment.run.id);
      },
    });
  }

  get size(): number {
    return this.executing.size + this.starting.size;
  }

  get(id: string): Executing | undefined {
    return this.executing.get(id);
  }

  /** As `get`, but it does not miss an execution that is about to begin. */
  async find(id: string): Promise<Executing | undefined> {
    await this.starting.get(id)?.catch(() => {});
    return this.executing.get(id);
  }

  all(): Executing[] {
    return this.executing.values();
  }

  holds(id: string): boolean {
    return this.executing.has(id) || this.starting.has(id);
  }

  /** Throws unless there is room for one more run that a caller waits for. */
  requireRoom(): void {
    const { live_runs } = this.deps.limits;
    if (this.draining) throw new ChainyardError("overloaded", "The service is shutting down. Try again.");
    if (this.size < live_runs) return;
    throw new ChainyardError(
      "overloaded",
      `The service has limits.live_runs (${live_runs}) runs going. Try again, or run it in the background.`,
    );
  }

  /** Holds a run's place while its row is written, so that it counts as live and no sweep takes it for lost. */
  async whileStarting<Value>(id: string, start: () => Promise<Value>): Promise<Value> {
    const starting = start();
    this.starting.set(id, starting);
    try {
      return await starting;
    } finally {
      this.starting.delete(id);
    }
  }

  begin(assignment: Assignment, chain: CheckedChain, streams: boolean): Executing {
    const { id } = assignment.run;
    const live = new LiveRun(this.deps, assignment, streams);
    const release = (run?: Run) => {
      live.observer.ended(run, streams ? live.execution.answer.firstTextAt : undefined);
      if (this.executing.get(id)?.live === live) this.executing.delete(id);
      if (live.writer.isOnDisk) this.deps.changes.announce(id);
    };
    const done = live.execute(chain).then(
      (run) => {
        release(run);
        return run;
      },
      (thrown: unknown) => {
        release();
        if (hasCode(thrown, "interrupted")) return undefined;
        const error = toChainyardError(thrown);
        this.deps.log.error({ err: error, run_id: id }, "A run's outcome could not be stored");
        throw error.with({ runId: live.writer.isOnDisk ? id : undefined, hadEffects: live.execution.hadEffects });
      },
    );
    // Its caller may have left, and the failure has been logged.
    done.catch(() => {});
    const executing = { live, done };
    this.executing.get(id)?.live.abandon();
    this.executing.set(id, executing);
    return executing;
  }

  /** What the queue calls. A run that is not queued, or that another replica claims first, is left alone. */
  async executeQueued(id: string, { background = true } = {}): Promise<void> {
    while (this.starting.has(id)) await this.find(id);
    const executing = await this.whileStarting(id, () => this.claim(id, background));
    await executing?.done.catch(() => {});
  }

  drain(): Promise<void> {
    this.draining = true;
    return drain(this, this.deps.limits.shutdown_ms);
  }

  /** Cancels the runs that match and are about to be deleted, with no webhook, and waits for their end. Some have no row yet. */
  async cancelForErasure(namespace: string, matches: (run: Run) => boolean): Promise<void> {
    const cancelAll = () =>
      this.all().flatMap(({ live, done }) => {
        const { assignment } = live;
        if (assignment.namespace !== namespace || !matches(assignment.run)) return [];
        assignment.request.webhook = undefined;
        live.abort(cancelled("its conversation or its user was deleted"));
        return [done];
      });
    const justStarted = this.starting.values().map((starting) => starting.then(() => Promise.all(cancelAll())));
    await Promise.allSettled([...cancelAll(), ...justStarted]);
  }

  private async claim(id: string, background: boolean): Promise<Executing | undefined> {
    const { runs, store, changes } = this.deps;
    const row = await runs.whole(id);
    if (row?.status !== "queued") return undefined;
    const texts = new LongTexts();
    const [run, request] = [await runOf(row), await readRequest(this.deps, row, texts)];
    const runnable = await reopenOrSetAside(this.deps, row, { stored: run.chain, spec: request.spec });
    if (!runnable || (await store.database.commit([claimRun(row, store.cluster.replica)]))) return undefined;
    const earlier = row.epoch === 0 ? undefined : await readTrace(this.deps, row, texts);
    const assignment: Assignment = {
      namespace: row.namespace,
      run: { ...run, status: "running", warnings: undefined, differences: undefined },
      request,
      tokens: tokensOf(row),
      epoch: row.epoch + 1,
      durable: true,
      background,
      stored: true,
      texts,
      earlier,
      entries: earlier?.entries.filter(isRecorded) ?? [],
      activeMs: row.active_ms,
      answers: row.answers,
    };
    // A reader may come at any time, so the answer is always written as it arrives.
    const executing = this.begin(assignment, runnable.chain, true);
    changes.announce(id);
    return executing;
  }

  private obey(signal: RunSignal, id: string): void {
    if (!this.holds(id)) return;
    const { runs, log } = this.deps;
    const act = async () => {
      const live = (await this.find(id))?.live;
      if (!live) return;
      if (signal === "cancel") live.abort(cancelled("a caller asked for it"));
      else if (signal === "report") await live.report();
      else if ((await runs.get(id))?.epoch !== live.assignment.epoch && !live.writer.isClosing) live.abandon();
    };
    act().catch((err: unknown) => log.debug({ err, run_id: id }, "A signal about a run could not be acted on"));
  }
}
