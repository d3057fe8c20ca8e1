import type { Batch, CaseResult } from "../../../schemas/batch.js";
import { toJson } from "../../../schemas/json-text.js";
import { type Page, type PageQuery, pageOf } from "../../../schemas/page.js";
import { hasEnded, isAtRest } from "../../../schemas/run.js";
import type { RunOptions } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { type Client, patientClient } from "../runs/client.js";
import { reopenIncompleteCases } from "../store/batch-cases.js";
import { type BatchRow, queueBatch } from "../store/batches.js";
import type { BatchDeps } from "./batch-deps.js";
import { BatchSweeper } from "./batch-sweeper.js";
import { baselineOf, batchOf, foundBatch, outcomeOf, planOf, resultOf, tallyOf } from "./record.js";
import { resultsAsCsv } from "./results-as-csv.js";
import { type BatchOrder, startBatch } from "./start-batch.js";
import { stopBatch } from "./stop-batch.js";
import { countCase } from "./tally.js";

const forEver = Number.POSITIVE_INFINITY;

/** Batches, as the routes, the command line and the optimiser see them. An evaluation is a batch with scorers. */
export class Batches {
  private readonly sweeper: BatchSweeper;
  private isClosed = false;

  constructor(private readonly deps: BatchDeps) {
    this.sweeper = new BatchSweeper(deps);
  }

  /** Accepts a batch. Follow it with `get`. */
  async start(order: BatchOrder): Promise<Batch> {
    const row = await startBatch(this.deps, order);
    this.sweeper.wake();
    return batchOf(row);
  }

  /** Given `wait`, the batch once it has ended or waits, or as it stands when the time is up or the client has left. */
  async get(namespace: string, id: string, wait?: { ms: number; client?: Client }): Promise<Batch> {
    const rested = wait && (await this.until(namespace, id, isAtRest, wait.client, wait.ms));
    return batchOf(rested ?? (await this.find(namespace, id)));
  }

  async list(namespace: string, { cursor, limit }: PageQuery): Promise<Page<Batch>> {
    return pageOf(await this.deps.batches.list(namespace, cursor, limit), (row) => row.id, batchOf);
  }

  async resultPage(
    namespace: string,
    id: string,
    { cursor, limit }: PageQuery,
    worse = false,
  ): Promise<Page<CaseResult>> {
    const batch = await this.find(namespace, id);
    const plan = planOf(batch);
    return pageOf(
      await this.deps.cases.page(id, worse ? "worse" : "all", Number(cursor ?? 0), limit),
      (row) => row.position,
      (row) => resultOf(row, plan, batch.status),
    );
  }

  /** All of its results in the cases' order, read a few at a time. */
  async *results(namespace: string, id: string, worse = false): AsyncGenerator<CaseResult> {
    const batch = await this.find(namespace, id);
    const plan = planOf(batch);
    for await (const row of this.deps.cases.each(id, worse ? "worse" : "all")) yield resultOf(row, plan, batch.status);
  }

  /** Its results as the lines of a file. */
  async resultFile(
    namespace: string,
    id: string,
    format: "jsonl" | "csv",
    worse = false,
  ): Promise<AsyncIterable<string>> {
    const plan = planOf(await this.find(namespace, id));
    const results = this.results(namespace, id, worse);
    return format === "csv" ? resultsAsCsv(results, plan) : asJsonLines(results);
  }

  /** Gives the batch once it is cancelled. One that has ended otherwise is a conflict. */
  async cancel(namespace: string, id: string): Promise<Batch> {
    const row = await this.stop(namespace, id);
    if (row.status === "cancelled") return batchOf(row);
    throw new ChainyardError("conflict", `The batch has ended already (${row.status}).`);
  }

  /** Runs again the cases that failed or were never run, and the scorers that failed. */
  async retry(
    namespace: string,
    id: string,
    { budget, tokens }: Pick<RunOptions, "budget" | "tokens">,
  ): Promise<Batch> {
    const { cases, store } = this.deps;
    const row = await this.find(namespace, id);
    const unfinished = () => new ChainyardError("conflict", "The batch is still going. Retry it once it has ended.");
    if (!hasEnded(row.status)) throw unfinished();
    const [plan, tally] = [planOf(row), tallyOf(row)];
    for await (const incomplete of cases.each(id, "incomplete")) {
      const outcome = outcomeOf(incomplete);
      if (outcome) countCase(tally, outcome, baselineOf(incomplete)?.scores, -1);
    }
    const again = { ...row, tally: toJson(tally), request: toJson({ ...plan, budget: budget ?? plan.budget }) };
    if (await store.database.commit([queueBatch(again, tokens), reopenIncompleteCases(id)])) throw unfinished();
    this.sweeper.wake();
    return batchOf({ ...again, status: "queued" });
  }

  /** Deletes a batch with its results and its runs, cancelling it if need be. */
  async remove(namespace: string, id: string): Promise<void> {
    while (!(await this.deps.batches.remove(await this.stop(namespace, id))));
  }

  /** Has each batch that would go on by itself fail at the next start, and gives their ids. */
  async abandon(): Promise<string[]> {
    const error = {
      code: "interrupted",
      message: "An operator abandoned the batch. It may have run cases that it does not show.",
    };
    const ids = (await this.deps.batches.active()).map(({ id }) => id);
    for (const id of ids) await this.deps.batches.askToStop(id, toJson(error));
    return ids;
  }

  /** Goes on with what an earlier process left, and starts taking new batches. */
  open(): void {
    this.sweeper.start();
  }

  /** Hands its batches back, and lets go of those who wait for one. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.sweeper.stop();
  }

  private async find(namespace: string, id: string): Promise<BatchRow> {
    return foundBatch(await this.deps.batches.get(id), namespace, id);
  }

  private until(
    namespace: string,
    id: string,
    isReached: (status: string) => boolean,
    client = patientClient,
    waitMs = forEver,
  ): Promise<BatchRow | undefined> {
    return this.deps.changes.until(id, client, Date.now() + waitMs, async () => {
      const row = await this.find(namespace, id);
      return isReached(row.status) || this.isClosed ? row : undefined;
    });
  }

  private async stop(namespace: string, id: string): Promise<BatchRow> {
    const row = await this.find(namespace, id);
    if (hasEnded(row.status)) return row;
    await stopBatch(this.deps, row, new ChainyardError("cancelled", "The batch was cancelled: a caller asked for it."));
    this.sweeper.wake();
    const ended = await this.until(namespace, id, hasEnded);
    if (ended && hasEnded(ended.status)) return ended;
    throw new ChainyardError("interrupted", "This replica is shutting down. The batch stops all the same.", {
      retryAfterMs: 1000,
    });
  }
}

async function* asJsonLines(results: AsyncIterable<CaseResult>): AsyncGenerator<string> {
  for await (const result of results) yield `${toJson(result)}\n`;
}
