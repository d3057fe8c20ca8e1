import type { Batch, CaseResult } from "../../../schemas/batch.js";
import { toJson } from "../../../schemas/json-text.js";
import { type Page, type PageQuery, pageOf } from "../../../schemas/page.js";
import type { Rights } from "../../../schemas/rights.js";
import { hasEnded } from "../../../schemas/run.js";
import type { RunOptions } from "../../../schemas/run-request.js";
import { ChainyardError } from "../../base/errors.js";
import { type ResultRow, reopenIncompleteCases } from "../store/batch-cases.js";
import { queueBatch } from "../store/batches.js";
import { baselineCaseOf, endedCasesOf, pairWith } from "./baseline.js";
import type { BatchDeps } from "./batch-deps.js";
import { BatchDriver } from "./batch-driver.js";
import { Jobs, type Wait } from "./jobs.js";
import { baselineOf, batchOf, outcomeOf, planOf, resultOf, tallyOf } from "./record.js";
import { resultsAsCsv } from "./results-as-csv.js";
import { type BatchOrder, startBatch } from "./start-batch.js";
import { changeOf, countCase } from "./tally.js";

/** Batches, as the routes and the command line see them. An evaluation is a batch with scorers. */
export class Batches {
  readonly jobs: Jobs;

  constructor(private readonly deps: BatchDeps) {
    this.jobs = new Jobs(deps, "batch", (row) => new BatchDriver(deps, row));
  }

  /** Accepts a batch. Follow it with `get`. */
  async start(order: BatchOrder): Promise<Batch> {
    const row = await startBatch(this.deps, order);
    this.jobs.sweeper.wake();
    return batchOf(row);
  }

  async get(namespace: string, id: string, wait?: Wait): Promise<Batch> {
    return batchOf(await this.jobs.find(namespace, id, wait));
  }

  async list(namespace: string, { cursor, limit }: PageQuery): Promise<Page<Batch>> {
    return pageOf(await this.deps.batches.list(namespace, "batch", cursor, limit), (row) => row.id, batchOf);
  }

  async resultPage(
    namespace: string,
    id: string,
    { cursor, limit }: PageQuery,
    worse = false,
    against?: string,
  ): Promise<Page<CaseResult>> {
    const batch = await this.jobs.find(namespace, id);
    const other = against === undefined ? undefined : await this.jobs.find(namespace, against);
    const plan = planOf(batch);
    const page = await this.deps.cases.page(id, worse && !other ? "worse" : "all", Number(cursor ?? 0), limit);
    const paired = other ? await pairWith(endedCasesOf(this.deps, other), page.rows) : [];
    const scorers = plan.scorers.map(({ name }) => name);
    const shown = (row: ResultRow): CaseResult => {
      const [result, pair] = [resultOf(row, plan, batch.status), paired[page.rows.indexOf(row)]];
      if (!pair) return result;
      const scores = scorers.map((name) => result.scores[name] ?? {});
      return { ...result, paired_with: pair.case_id, ...changeOf(scores, baselineCaseOf(pair, scorers, false).scores) };
    };
    const results = pageOf(page, (row) => row.position, shown);
    return worse && other ? { ...results, data: results.data.filter((result) => result.worse) } : results;
  }

  /** All of its results in the cases' order, read a few at a time. */
  async *results(namespace: string, id: string, worse = false): AsyncGenerator<CaseResult> {
    const batch = await this.jobs.find(namespace, id);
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
    const plan = planOf(await this.jobs.find(namespace, id));
    const results = this.results(namespace, id, worse);
    return format === "csv" ? resultsAsCsv(results, plan) : asJsonLines(results);
  }

  async cancel(namespace: string, id: string, key?: Rights): Promise<Batch> {
    return batchOf(await this.jobs.cancel(namespace, id, key));
  }

  /** Runs again the cases that failed or were never run, and the scorers that failed. */
  async retry(
    namespace: string,
    id: string,
    { budget, tokens }: Pick<RunOptions, "budget" | "tokens">,
  ): Promise<Batch> {
    const { cases, store } = this.deps;
    const row = await this.jobs.findOwn(namespace, id);
    const unfinished = () => new ChainyardError("conflict", "The batch is still going. Retry it once it has ended.");
    if (!hasEnded(row.status)) throw unfinished();
    const [plan, tally] = [planOf(row), tallyOf(row)];
    for await (const incomplete of cases.each(id, "incomplete")) {
      const outcome = outcomeOf(incomplete);
      if (outcome) countCase(tally, outcome, baselineOf(incomplete)?.scores, -1);
    }
    const again = { ...row, tally: toJson(tally), request: toJson({ ...plan, budget: budget ?? plan.budget }) };
    if (await store.database.commit([queueBatch(again, tokens), reopenIncompleteCases(id)])) throw unfinished();
    this.jobs.sweeper.wake();
    return batchOf({ ...again, status: "queued" });
  }

  remove(namespace: string, id: string): Promise<void> {
    return this.jobs.remove(namespace, id);
  }

  /** Has each batch and optimization that would go on by itself fail at the next start, and gives their ids. */
  async abandon(): Promise<string[]> {
    const error = {
      code: "interrupted",
      message: "An operator abandoned the batch. It may have run cases that it does not show.",
    };
    const ids = (await this.deps.batches.active()).map(({ id }) => id);
    for (const id of ids) await this.deps.batches.askToStop(id, toJson(error));
    return ids;
  }
}

async function* asJsonLines(results: AsyncIterable<CaseResult>): AsyncGenerator<string> {
  for await (const result of results) yield `${toJson(result)}\n`;
}
