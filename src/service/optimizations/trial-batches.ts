import type { CaseResult } from "../../../schemas/batch.js";
import { toJson } from "../../../schemas/json-text.js";
import { hasEnded, type RunError, type Usage } from "../../../schemas/run.js";
import { digestOfValue } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { baselineCaseOf, digestOfInputs } from "../batches/baseline.js";
import type { BatchDeps } from "../batches/batch-deps.js";
import { takenOver } from "../batches/batch-driver.js";
import type { Jobs } from "../batches/jobs.js";
import { type BatchPlan, planOf, resultOf, tallyOf } from "../batches/record.js";
import { addUsage, newTally } from "../batches/tally.js";
import { tokensOf } from "../runs/record.js";
import { type BatchRow, joinParent, queueBatch } from "../store/batches.js";
import { newId } from "../store/time-ids.js";
import { newProgress } from "./record.js";
import type { SplitCase } from "./split-cases.js";

const lookMs = 500;

export interface TrialOrder {
  plan: BatchPlan;
  cases: SplitCase[];
  /** Earlier results on the same cases, whose calls are reused. */
  reuse?: CaseResult[];
}

export interface TrialBatch {
  id: string;
  /** Whether the budget lasted for all of its cases. */
  isWhole: boolean;
  results: CaseResult[];
  usage: Usage;
  warnings: RunError[] | undefined;
  elapsedMs: number;
}

/**
 * The batches of one optimization, which are its journal. After a crash the search starts again and, since it depends only
 * on its seed and on these batches, asks for the same ones and finds them done.
 */
export class TrialBatches {
  private readonly usageById = new Map<string, Usage>();
  private unvisited = new Map<string | null, string>();
  private count = 0;

  constructor(
    private readonly deps: BatchDeps,
    private readonly batches: Jobs,
    private readonly parent: BatchRow,
    /** Is called again and again while a batch runs, and stops the wait by throwing. */
    private readonly onWaiting: () => Promise<void>,
  ) {}

  get usage(): Usage {
    const { usage } = newProgress();
    for (const each of this.usageById.values()) addUsage(usage, each);
    return usage;
  }

  async open(): Promise<void> {
    const parts = await this.deps.batches.partsOf(this.parent.id);
    this.unvisited = new Map(parts.map(({ request_digest, id }) => [request_digest, id]));
  }

  async run(order: TrialOrder): Promise<TrialBatch> {
    const digest = digestOfValue([this.count++, order.plan.chain, order.cases.map(({ id }) => id)]);
    const id = this.unvisited.get(digest) ?? (await this.start(order, digest));
    this.unvisited.delete(digest);
    const row = await this.untilEnd(id);
    const plan = planOf(row);
    const results: CaseResult[] = [];
    for await (const each of this.deps.cases.each(id, "all")) results.push(resultOf(each, plan, row.status));
    const [{ usage, warnings }, elapsedMs] = [tallyOf(row), row.changed_at - row.started_at];
    return { id, isWhole: row.status === "succeeded", results, usage, warnings, elapsedMs };
  }

  /** Ends those that are still going, and counts what all of them spent. */
  async stop(): Promise<void> {
    for (const { id } of await this.deps.batches.partsOf(this.parent.id)) {
      const row = await this.deps.batches.get(id);
      if (!row || row.status === "draft") throw takenOver();
      this.usageById.set(id, tallyOf(await this.batches.stop(row)).usage);
    }
  }

  private async untilEnd(id: string): Promise<BatchRow> {
    for (let ms = 0; ; ms = lookMs) {
      const row = await this.batches.find(this.parent.namespace, id, { ms });
      this.usageById.set(id, tallyOf(row).usage);
      if (hasEnded(row.status)) return row;
      await this.onWaiting();
    }
  }

  private async start({ plan, cases, reuse = [] }: TrialOrder, digest: string): Promise<string> {
    if (this.unvisited.size > 0) {
      const message =
        "It cannot go on after a restart: a chain, a data set or a run that it had read has been deleted.";
      throw new ChainyardError("conflict", message);
    }
    const { deps, parent } = this;
    const draft = { id: newId(), epoch: 0 };
    const scorers = plan.scorers.map(({ name }) => name);
    const rows = cases.map(({ user, ...one }, index) => {
      const earlier = reuse[index];
      return {
        position: index + 1,
        case_id: one.id,
        inputs_digest: digestOfInputs(one.inputs),
        user_id: user,
        baseline: earlier ? toJson(baselineCaseOf(earlier, scorers, true)) : null,
        data: toJson(one),
      };
    });
    const tally = newTally(
      cases.length,
      scorers.map(() => reuse.length > 0),
    );
    await deps.batches.draft(draft.id, parent.namespace, "batch");
    await deps.cases.add(draft.id, parent.namespace, rows);
    const queuing = queueBatch({ ...draft, request: toJson(plan), tally: toJson(tally) }, tokensOf(parent));
    if (await deps.store.database.commit([...joinParent(draft.id, parent, digest), queuing])) {
      await deps.batches.remove(draft);
      await this.onWaiting();
      throw takenOver();
    }
    this.batches.sweeper.wake();
    return draft.id;
  }
}
