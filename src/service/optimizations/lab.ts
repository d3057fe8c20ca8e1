import type { CaseResult } from "../../../schemas/batch.js";
import type { Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import type { Step } from "../../../schemas/step.js";
import { digestOfValue } from "../../base/digest.js";
import { ChainyardError, hasCode } from "../../base/errors.js";
import type { CheckedChain } from "../../chains/compiler/chain.js";
import type { BatchDeps } from "../batches/batch-deps.js";
import { replaced } from "../batches/plan-batch.js";
import type { BatchPlan } from "../batches/record.js";
import { addWarnings } from "../batches/tally.js";
import type { Runnable } from "../catalog/catalog.js";
import type { BatchRow } from "../store/batches.js";
import { Allowance, type Amounts, amountsWithTime, sum, type Work } from "./allowance.js";
import { type Edits, editedSpec } from "./edits.js";
import type { OptimizationPlan, Progress } from "./record.js";
import { type Role, rolesIn } from "./roles.js";
import { type Split, type SplitCase, splitCases } from "./split-cases.js";
import type { TrialBatch, TrialBatches, TrialOrder } from "./trial-batches.js";

/** One optimization, as its driver hands it to the search. */
export interface Job {
  deps: BatchDeps;
  row: BatchRow;
  plan: OptimizationPlan;
  batches: TrialBatches;
  progress: Progress;
}

export interface Candidate {
  edits: Edits;
  /** For the user. */
  spec: Values;
  /** For a trial: with the stand-ins, and with no held-out case as an example. */
  runnable: Runnable;
  /** By the list of cases that it ran. */
  batches: Map<readonly SplitCase[], TrialBatch>;
}

/** A case's mean over the scorers. It has none where one failed, or an answer could gain by breaking the strictest. */
export function scoreOf({ scores }: CaseResult): number | undefined {
  if (Object.values(scores).some(({ error }) => error)) return undefined;
  const given = Object.values(scores).flatMap(({ score }) => score ?? []);
  return given.length > 0 ? given.reduce((total, score) => total + score, 0) / given.length : undefined;
}

/** Builds candidates and runs them, within the budget. What to try is for others to decide. */
export class Lab {
  readonly allowance: Allowance;
  private schemas: string | undefined;

  private constructor(
    readonly job: Job,
    readonly split: Split,
    readonly roles: Role[],
  ) {
    this.allowance = new Allowance(job.plan.budget);
  }

  static async open(job: Job): Promise<Lab> {
    const { deps, row, plan } = job;
    const split = await splitCases(() => deps.cases.each(row.id, "all"), plan);
    const roles = await rolesIn(plan.original, plan.replace, (ref) => deps.catalog.pinnedSpec(row.namespace, ref));
    return new Lab(job, split, roles);
  }

  /** Rejects where the spec fails its check, or its schemas differ from those of the first that was built. */
  async build(edits: Edits): Promise<Candidate> {
    const { deps, row, plan } = this.job;
    const storedSpec = (ref: string) => deps.catalog.pinnedSpec(row.namespace, ref);
    const spec = await editedSpec(plan.original, edits, storedSpec);
    const schemas = schemasOf((await deps.catalog.runnable(row.namespace, spec)).chain);
    this.schemas ??= schemas;
    if (schemas !== this.schemas)
      throw new ChainyardError("invalid_chain", "It changes the chain's inputs or outputs.");
    const withheld = { dataset: plan.dataset ?? "", ids: this.split.withheld, roles: this.roles };
    const tried = await editedSpec(plan.original, edits, storedSpec, withheld);
    return {
      edits,
      spec,
      runnable: await replaced(deps, row.namespace, { spec: tried }, plan.replace),
      batches: new Map(),
    };
  }

  /** A candidate's batch on these cases, which is run once. It is nothing where the budget, less `kept`, is spent. */
  async run(
    candidate: Candidate,
    cases: SplitCase[],
    kept: Amounts,
    baseline?: Candidate,
  ): Promise<TrialBatch | undefined> {
    const { scorers, model } = this.job.plan;
    const reuse = baseline?.batches.get(cases)?.results;
    const batch =
      candidate.batches.get(cases) ??
      (await this.start(candidate.runnable, { scorers, model }, { cases, reuse }, kept));
    if (batch) candidate.batches.set(cases, batch);
    return batch;
  }

  /** One run of another chain, which is paid for from the same budget. */
  async ask(spec: Values, inputs: Values, kept: Amounts): Promise<CaseResult | undefined> {
    const { deps, row } = this.job;
    const runnable = await deps.catalog.runnable(row.namespace, spec);
    const room = this.allowance.roomForALesson(toJson([spec, inputs]).length);
    const order = { cases: [{ id: "1", inputs, user: null }] };
    const batch = await this.start(runnable, { scorers: [] }, order, sum(kept, room), "lesson");
    return batch?.isWhole ? batch.results[0] : undefined;
  }

  /** The first steps of a case's trace, or none where its run has been deleted. */
  async stepsOf({ run_id }: CaseResult): Promise<Step[]> {
    if (run_id === undefined) return [];
    try {
      return (await this.job.deps.runService.steps(this.job.row.namespace, run_id, { limit: 200 })).data;
    } catch (error) {
      if (hasCode(error, "not_found")) return [];
      throw error;
    }
  }

  private async start(
    { spec, chain }: Runnable,
    own: Pick<BatchPlan, "scorers" | "model">,
    order: Omit<TrialOrder, "plan">,
    kept: Amounts,
    kind: Work = "case",
  ): Promise<TrialBatch | undefined> {
    const budget = this.allowance.budgetLeaving(kept);
    if (!budget) return undefined;
    const { concurrency, callsForACase, metadata, keyId } = this.job.plan;
    const columns = { inputNames: chain.inputNames, outputNames: [...chain.outputShape.outputs.keys()] };
    const plan = {
      ...own,
      ...columns,
      chain: { spec },
      allowsEffects: false,
      concurrency,
      callsForACase,
      metadata,
      keyId,
      budget,
    };
    const batch = await this.job.batches.run({ ...order, plan });
    const ended = batch.results.filter(({ run_id }) => run_id !== undefined);
    this.allowance.spend(amountsWithTime(batch.usage, batch.elapsedMs), ended.length, kind);
    addWarnings(this.job.progress, batch.warnings);
    refuseEffects(batch.results);
    return batch;
  }
}

/** Such a case scores 0, so the search would learn to steer clear of the payment. */
function refuseEffects(results: CaseResult[]): void {
  const { case_id, error } = results.find(({ error }) => error?.needs === "allow_effects") ?? {};
  if (!error) return;
  const message = `The case "${case_id}" reached a call that may change something, or a question to a person, at ${error.path}. An optimization makes neither. Give the step a stand-in with replace, or \`read_only: true\` if it changes nothing.`;
  throw new ChainyardError("request_not_allowed", message, { path: error.path });
}

function schemasOf({ inputSchema, outputSchema }: CheckedChain): string {
  return digestOfValue([{ ...inputSchema, required: [inputSchema.required ?? []].flat().sort() }, outputSchema]);
}
