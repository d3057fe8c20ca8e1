import { setTimeout as sleep } from "node:timers/promises";
import { isAtRest, type Run } from "../../../schemas/run.js";
import { ChainyardError } from "../../base/errors.js";
import { type Client, patientClient } from "./client.js";
import type { Executing, Executor } from "./executor.js";
import type { Feed } from "./feed.js";
import { readOutline, readRun, readTrace, type Trace } from "./read-run.js";
import { found } from "./record.js";
import type { RunDeps } from "./run-deps.js";

const forEver = Number.POSITIVE_INFINITY;
/** How often a reader on another replica gets a batch. */
const batchMs = 100;
const reportWaitMs = 500;

/** Reads a run wherever it is: from memory while it executes here, and from its row otherwise. */
export class Watcher {
  /** Set once this process has given up its runs: those who still wait are sent to another. */
  private isClosed = false;

  constructor(
    private readonly deps: RunDeps,
    private readonly executor: Executor,
  ) {}

  async get(namespace: string, id: string): Promise<Run> {
    return this.here(namespace, id)?.live.run ?? readRun(this.deps, found(await this.deps.runs.get(id), namespace, id));
  }

  /** The run once it has ended or waits, or as it stands when the time is up or the client has left. */
  async untilRest(namespace: string, id: string, client: Client, waitMs = forEver): Promise<Run> {
    let run: Run | undefined;
    const rested = await this.deps.changes.until(id, client, Date.now() + waitMs, async () => {
      run = await this.get(namespace, id);
      if (isAtRest(run.status) || (this.isClosed && waitMs !== forEver)) return run;
      if (this.isClosed) throw sentAway(id);
      return undefined;
    });
    return rested ?? run ?? this.get(namespace, id);
  }

  /** Feeds a reader until the run ends or waits, or the client leaves. `executing` is where it is known to start. */
  async follow(namespace: string, id: string, feed: Feed, client: Client, executing?: Executing): Promise<void> {
    const rested =
      (executing && (await this.followLive(executing, feed, client))) ??
      (client.gone
        ? undefined
        : await this.deps.changes.until(id, client, forEver, () => this.followOnce(namespace, id, feed, client)));
    if (rested) feed.close(rested);
  }

  /** The steps and calls so far. Another replica is first asked to save what it has. */
  async trace(namespace: string, id: string): Promise<Pick<Trace, "steps" | "entries">> {
    const { runs, changes, store } = this.deps;
    const executing = this.here(namespace, id);
    if (executing) return executing.live.trace;
    if (found(await runs.get(id), namespace, id).status === "running") {
      let looks = 0;
      await changes.until(id, patientClient, Date.now() + reportWaitMs, async () => {
        if (looks++ === 0) store.cluster.signal("report", id);
        return looks > 1 || undefined;
      });
    }
    return readTrace(this.deps, found(await runs.whole(id), namespace, id));
  }

  close(): void {
    this.isClosed = true;
    this.deps.changes.wakeAll();
  }

  private here(namespace: string, id: string): Executing | undefined {
    const executing = this.executor.get(id);
    return executing?.live.assignment.namespace === namespace ? executing : undefined;
  }

  private async followOnce(namespace: string, id: string, feed: Feed, client: Client): Promise<Run | undefined> {
    const executing = this.here(namespace, id);
    if (executing) return this.followLive(executing, feed, client);
    const row = found(await this.deps.runs.whole(id), namespace, id);
    const [run, trace] = [await readRun(this.deps, row), await readOutline(this.deps, row)];
    feed.open(run);
    feed.catchUp(trace.epoch, trace.steps, run.text ?? (isAtRest(run.status) ? "" : trace.text));
    if (isAtRest(run.status)) return run;
    if (this.isClosed) throw sentAway(id);
    if (run.status === "running" && !this.executor.holds(id)) {
      await sleep(batchMs);
      this.deps.store.cluster.signal("report", id);
    }
    return undefined;
  }

  private followLive({ live, done }: Executing, feed: Feed, client: Client): Promise<Run | undefined> {
    const { progress, trace, answer } = live.execution;
    feed.open(live.run);
    feed.catchUp(live.assignment.epoch, trace.steps, answer.text);
    const stopListening = progress.listen(feed.pass);
    return new Promise<Run | undefined>((resolve, reject) => {
      const stopWatchingClient = client.onGone(() => resolve(undefined));
      done.then(resolve, reject).finally(stopWatchingClient);
    }).finally(stopListening);
  }
}

function sentAway(runId: string): ChainyardError {
  const message = "This replica is shutting down. The run goes on: ask for it again.";
  return new ChainyardError("interrupted", message, { runId, retryAfterMs: 1000 });
}
