import { toJson } from "../../../schemas/json-text.js";
import { methodSchema, type Optimization, type OptimizationRequest } from "../../../schemas/optimization.js";
import { type Page, type PageQuery, pageOf } from "../../../schemas/page.js";
import type { Rights } from "../../../schemas/rights.js";
import { ChainyardError } from "../../base/errors.js";
import type { BatchDeps } from "../batches/batch-deps.js";
import { Jobs, type Wait } from "../batches/jobs.js";
import { checkModel } from "../batches/plan-batch.js";
import type { BatchPlan } from "../batches/record.js";
import { startBatch } from "../batches/start-batch.js";
import { OptimizationDriver } from "./optimization-driver.js";
import { newProgress, type OptimizationPlan, optimizationOf } from "./record.js";
import { rolesIn } from "./roles.js";
import { splitCases } from "./split-cases.js";

export interface OptimizationOrder extends OptimizationRequest {
  namespace: string;
  keyId?: string;
  idempotencyKey?: string;
}

/** Optimizations, as the routes and the command line see them. Each is admitted as a batch is, and tries its candidates in batches. */
export class Optimizations {
  readonly jobs: Jobs;

  constructor(
    private readonly deps: BatchDeps,
    batches: Jobs,
  ) {
    this.jobs = new Jobs(deps, "optimization", (row) => new OptimizationDriver(deps, batches, row));
  }

  /** Accepts an optimization, or refuses it before it has cost anything. Follow it with `get`. */
  async start(order: OptimizationOrder): Promise<Optimization> {
    checkModel(order.teacher, "/teacher", this.deps.resources.models.names);
    const row = await startBatch(this.deps, { ...order, allow_effects: false }, async (id, plan) => ({
      request: toJson(await this.plan(order, id, plan)),
      tally: toJson(newProgress()),
    }));
    this.jobs.sweeper.wake();
    return optimizationOf(row);
  }

  async get(namespace: string, id: string, wait?: Wait): Promise<Optimization> {
    return optimizationOf(await this.jobs.find(namespace, id, wait));
  }

  async list(namespace: string, { cursor, limit }: PageQuery): Promise<Page<Optimization>> {
    const rows = await this.deps.batches.list(namespace, "optimization", cursor, limit);
    return pageOf(rows, (row) => row.id, optimizationOf);
  }

  async cancel(namespace: string, id: string, key?: Rights): Promise<Optimization> {
    return optimizationOf(await this.jobs.cancel(namespace, id, key));
  }

  remove(namespace: string, id: string): Promise<void> {
    return this.jobs.remove(namespace, id);
  }

  private async plan(order: OptimizationOrder, id: string, batch: BatchPlan): Promise<OptimizationPlan> {
    const { catalog, cases } = this.deps;
    const { namespace, chain, replace = {}, methods = methodSchema.options, teacher, seed = 0 } = order;
    if (batch.scorers.length === 0)
      throw refusal("/scorers", 'Nothing says which answers are good. Give the cases an "expected", or give a scorer.');
    const storedSpec = (ref: string) => catalog.pinnedSpec(namespace, ref);
    const original = batch.named
      ? await storedSpec(`${batch.named.name}@${batch.named.version}`)
      : ((await catalog.runnable(namespace, chain)).spec ?? {});
    if ((await rolesIn(original, replace, storedSpec)).length === 0)
      throw refusal("/chain", "The chain has no step that calls a model, so there is nothing to optimise.");
    const { counts } = await splitCases(() => cases.each(id, "all"), { ...batch, seed });
    return { ...batch, original, replace, methods, teacher, seed, split: counts };
  }
}

function refusal(path: string, message: string): ChainyardError {
  return new ChainyardError("invalid_request", message, { errors: [{ path, code: "invalid_field", message }] });
}
