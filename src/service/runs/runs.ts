import type { Feedback, FeedbackRequest } from "../../../schemas/feedback.js";
import type { Page, PageQuery } from "../../../schemas/page.js";
import { isAtRest, type Run } from "../../../schemas/run.js";
import type { AskedRun, ReplayRequest, ResumeRequest } from "../../../schemas/run-request.js";
import type { Step } from "../../../schemas/step.js";
import { ChainyardError } from "../../base/errors.js";
import type { Runnable } from "../catalog/catalog.js";
import { admitOrder } from "../keys/admit-order.js";
import { shownEvent, shownRefusal, shownRun } from "../keys/shown.js";
import { deleteRun } from "../store/run-writes.js";
import { answerApproval } from "./approvals.js";
import type { ChatOrder } from "./chat-order.js";
import type { Client } from "./client.js";
import { type Owner, runOfOwner } from "./client-turn.js";
import { cancelled, type Executor } from "./executor.js";
import { Feed, type RunReader } from "./feed.js";
import { giveFeedback } from "./feedback.js";
import { listRuns, type RunSelection } from "./list-runs.js";
import type { RunOrder } from "./order.js";
import { readRequest } from "./read-run.js";
import { found } from "./record.js";
import { replayOrder } from "./replay-order.js";
import { placeMessage } from "./resend.js";
import type { RunDeps } from "./run-deps.js";
import { startRun } from "./start-run.js";
import type { Started } from "./started.js";
import { pageOfSteps, stepsOf } from "./steps.js";
import { stopRun } from "./stop-run.js";
import { dropOnceDelivered } from "./unstored.js";
import type { Watcher } from "./watcher.js";

/** Runs, as the routes and the command line see them. Blocking, streaming and every other protocol read the same run. */
export class Runs {
  constructor(
    private readonly deps: RunDeps,
    private readonly executor: Executor,
    private readonly watcher: Watcher,
  ) {}

  /** Accepts a run. Follow it with `outcome` or `stream`, or leave it. */
  async start(asked: ChatOrder, client: Client): Promise<Started> {
    const { key } = client;
    const order: ChatOrder = key ? admitOrder(key, asked) : asked;
    const placed = order.named
      ? await placeMessage(this.deps, order, order.named, (id) => this.stop(order.namespace, id))
      : order;
    if ("run" in placed) return { ...placed, run: shownRun(key, placed.run) };
    const started = await startRun(this.deps, this.executor, placed, client).catch((error: unknown) => {
      throw shownRefusal(key, error);
    });
    const { live, done } = started.executing ?? {};
    if (live && (order.on_disconnect ?? (order.idempotencyKey === undefined ? "cancel" : "continue")) === "cancel") {
      client.onGone(() => {
        live.abort(cancelled("its caller hung up"));
        if (!live.assignment.durable)
          done?.then(
            (run) => run && this.drop(run),
            () => {},
          );
      });
    }
    // Earlier turns have gone into a run that has asked, so a hang-up cancels it only where the reply says so.
    if (started.isReply && order.on_disconnect === "cancel" && order.response_mode !== "background")
      client.onGone(() => this.cancelUnlessAtRest(started));
    started.run = shownRun(key, started.run);
    return started;
  }

  /** The run once it has ended or waits. */
  async outcome({ namespace, run, executing }: Started, client: Client): Promise<Run> {
    const rested = isAtRest(run.status)
      ? run
      : ((await executing?.done) ?? (await this.watcher.untilRest(namespace, run.id, client)));
    await this.deliver(rested, client);
    return shownRun(client.key, rested);
  }

  /** Sends the run's events until it ends or waits, or the client leaves. */
  async stream(
    { namespace, run, executing, firstEpoch }: Started,
    reader: RunReader,
    client: Client,
    lastEventId?: string,
  ): Promise<void> {
    let ended: Run | undefined;
    const show: RunReader = (event, id) => {
      if (event.type === "run.finished") ended = event.run;
      const shown = shownEvent(client.key, event);
      if (shown) reader(shown, id);
    };
    await this.watcher.follow(namespace, run.id, new Feed(show, lastEventId, firstEpoch), client, executing);
    if (ended) await this.deliver(ended, client);
  }

  /** Notes that the client is being given the run. One with `store: false` goes once whoever started it has had it. */
  async deliver(run: Run, { gone, key }: Client): Promise<void> {
    if (run.store !== false || gone) return;
    if (run.key_id === key?.id || key?.user !== undefined) await this.drop(run);
  }

  get(namespace: string, id: string, wait?: { ms: number; client: Client }): Promise<Run> {
    return wait ? this.watcher.untilRest(namespace, id, wait.client, wait.ms) : this.watcher.get(namespace, id);
  }

  list(namespace: string, filter: RunSelection, metadata: [string, string][]): Promise<Page<Run>> {
    return listRuns(this.deps, namespace, filter, metadata);
  }

  async steps(namespace: string, id: string, page: PageQuery): Promise<Page<Step>> {
    return pageOfSteps(stepsOf(await this.watcher.trace(namespace, id)), page);
  }

  /** What the run was asked. One that has no row yet is read from this process. */
  async request(namespace: string, id: string): Promise<AskedRun> {
    const assignment = this.executor.get(id)?.live.assignment;
    const { inputs, vars, message, files } =
      assignment?.namespace === namespace
        ? assignment.request
        : await readRequest(this.deps, found(await this.deps.runs.whole(id), namespace, id));
    return { inputs, vars, message, files };
  }

  /** Gives the run once it is cancelled. One that has ended otherwise is a conflict. */
  async cancel(namespace: string, id: string): Promise<Run> {
    const run = await this.stop(namespace, id);
    if (run.status === "cancelled") return run;
    throw new ChainyardError("conflict", `The run has ended already (${run.status}).`, { runId: id });
  }

  async remove(namespace: string, id: string): Promise<void> {
    await this.stop(namespace, id);
    await this.deps.store.database.commit([deleteRun(id)]);
  }

  async resume(namespace: string, id: string, answer: ResumeRequest, keyName: string | undefined): Promise<Run> {
    await answerApproval(this.deps, namespace, id, answer, keyName);
    return this.watcher.get(namespace, id);
  }

  giveFeedback(namespace: string, id: string, feedback: FeedbackRequest, fromUser: boolean): Promise<Feedback> {
    return giveFeedback(this.deps, this.watcher, namespace, id, feedback, fromUser);
  }

  async replayOrder(
    namespace: string,
    id: string,
    { chain, offline, allow_effects, tokens }: ReplayRequest,
  ): Promise<RunOrder> {
    return { ...(await replayOrder(this.deps, namespace, id, { chain, offline, allow_effects })), tokens };
  }

  /** The run, if it is of this chain and this user, and the key may read it. */
  ofOwner(namespace: string, id: string, owner: Owner): Promise<Run | undefined> {
    return runOfOwner(this.deps, namespace, id, owner);
  }

  /** What has another run reuse this one's calls, and make those that differ. It is nothing where this one is gone. */
  async reuseOf(
    namespace: string,
    id: string,
    runnable: Runnable,
    user: string | undefined,
  ): Promise<RunOrder["replay"]> {
    const row = await this.deps.runs.whole(id);
    if (row?.namespace !== namespace) return undefined;
    const first = (await readRequest(this.deps, row)).replay?.as.id ?? id;
    return { of: id, runnable, rules: { allow_effects: true, as: { id: first, ...(user !== undefined && { user }) } } };
  }

  private cancelUnlessAtRest({ namespace, run: { id } }: Started): void {
    this.watcher
      .get(namespace, id)
      .then((run) => (isAtRest(run.status) ? run : this.stop(namespace, id)))
      .catch((err: unknown) => this.deps.log.warn({ err, run_id: id }, "A run whose caller hung up was not cancelled"));
  }

  /** The caller gets its answer even if this fails: a sweep then does it. */
  private drop(run: Run): Promise<void> {
    return dropOnceDelivered(this.deps, run).catch((err: unknown) =>
      this.deps.log.warn({ err, run_id: run.id }, "A run's content could not be dropped yet"),
    );
  }

  private stop(namespace: string, id: string): Promise<Run> {
    return stopRun(this.deps, this.executor, this.watcher, namespace, id);
  }
}
