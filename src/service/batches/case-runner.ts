import type { CaseScore } from "../../../schemas/batch.js";
import type { Case } from "../../../schemas/dataset.js";
import type { Values } from "../../../schemas/json.js";
import { fromJson, toJson } from "../../../schemas/json-text.js";
import type { Run, RunError, Usage } from "../../../schemas/run.js";
import { ChainyardError, hasCode, toChainyardError } from "../../base/errors.js";
import { isServiceFault, toRunError } from "../../chains/engine/entry.js";
import { limitReachedIn } from "../../chains/engine/spending.js";
import type { Runnable } from "../catalog/catalog.js";
import { exchangesOf } from "../datasets/history.js";
import { endFromOutside } from "../runs/end-from-outside.js";
import type { RunOrder } from "../runs/order.js";
import { tokensOf } from "../runs/record.js";
import { type BatchCaseRow, linkRun } from "../store/batch-cases.js";
import { type Drive, Postponed } from "./drive.js";
import { match } from "./match.js";
import { type BaselineCase, baselineOf, type CaseOutcome, outcomeOf, type RunIds } from "./record.js";
import { scoreInMemory } from "./score-in-memory.js";
import { asksNobody, mainOutputOf, scoreOf, scorerInputs } from "./scorers.js";
import { addUsage } from "./tally.js";

/** How one of a case's runs ended, or why there is none. */
type Ending = Pick<Run, "status" | "text" | "outputs" | "error"> & { id?: string };

/** Takes one case from wherever it stands through its run and its scorers. */
export class CaseRunner {
  readonly usage: Usage = { model_calls: 0, input_tokens: 0, output_tokens: 0 };
  readonly warnings: RunError[] = [];
  readonly baseline: BaselineCase | undefined;
  private readonly case: Case;
  private readonly runs: RunIds;
  private readonly beforeRetry: CaseOutcome | undefined;
  private readonly hadEffects: RunIds;

  constructor(
    private readonly drive: Drive,
    private readonly row: BatchCaseRow,
  ) {
    this.case = fromJson(row.data);
    this.runs = fromJson(row.runs ?? "[]");
    this.baseline = baselineOf(row);
    this.beforeRetry = outcomeOf(row);
    this.hadEffects = this.beforeRetry?.hadEffects ?? [];
  }

  async run(): Promise<CaseOutcome> {
    const { beforeRetry, hadEffects } = this;
    const { chain, scorers } = this.drive.chains;
    const { id, status, text, outputs, error } =
      beforeRetry?.status === "succeeded"
        ? { ...beforeRetry, id: beforeRetry.run_id }
        : await this.finishRun(0, chain, this.case.inputs, beforeRetry?.status === "failed");
    const scores: CaseScore[] = [];
    for (const [index, scorer] of scorers.entries()) {
      const earlier = beforeRetry?.status === "succeeded" ? beforeRetry.scores[index] : undefined;
      if (status === "cancelled" || (!scorer && this.case.expected === undefined)) scores.push({});
      else if (status === "failed") scores.push({ score: 0 });
      else if (earlier && !earlier.error) scores.push(earlier);
      else scores.push(await this.score(index + 1, scorer, { text, outputs }, earlier !== undefined));
    }
    return { run_id: id, status, text, outputs, error, scores, hadEffects };
  }

  private async score(
    slot: number,
    scorer: Runnable | undefined,
    answer: Pick<Run, "text" | "outputs">,
    failedBefore: boolean,
  ): Promise<CaseScore> {
    const { outputs = {} } = answer;
    const output = mainOutputOf(answer, this.drive.chains.chain.chain);
    if (!scorer) return match(output, outputs, this.case.expected);
    const { chain } = scorer;
    const { vars = {} } = this.case;
    const inputs = scorerInputs(this.case, output, outputs, chain);
    try {
      chain.admit(inputs, vars);
    } catch (error) {
      return { error: toRunError(toChainyardError(error)) };
    }
    if (chain.maxModelCalls === 0 && !chain.unsafe && !chain.files.takesFiles) {
      const { batch, plan, deps, client } = this.drive;
      const facts = {
        namespace: batch.namespace,
        run: { id: batch.id },
        vars,
        tokens: tokensOf(batch),
        startedAt: batch.started_at,
        refusesEffects: !plan.allowsEffects,
      };
      return scoreInMemory(chain, inputs, facts, deps.resources, client);
    }
    const ended = await this.finishRun(slot, scorer, inputs, failedBefore);
    return { ...scoreOf(ended, chain), run_id: ended.id };
  }

  /** Starts the run in this slot unless the case has it already, and waits for its end. */
  private async finishRun(slot: number, runnable: Runnable, inputs: Values, failedBefore: boolean): Promise<Ending> {
    const { budget } = this.drive;
    const { maxModelCalls } = runnable.chain;
    let used: Usage = { model_calls: 0 };
    let share = this.runs[slot] ? budget.hold() : undefined;
    try {
      // A run that outgrows its share is replayed with a larger one.
      for (let outgrown = 0; ; outgrown += 1) {
        if (!share) {
          const replay = await this.replayOf(slot, runnable, failedBefore);
          share = await budget.draw(maxModelCalls, replay !== undefined, outgrown);
          await this.start(slot, runnable, { inputs, replay, budget: share.budget });
        }
        // One that is left waiting may yet make all of its calls.
        used = { model_calls: maxModelCalls };
        const run = await this.untilRest(this.runs[slot] ?? "");
        used = { ...run.usage, ...used };
        if (run.status === "waiting") throw new Postponed("an answer");
        addUsage(this.usage, run.usage);
        this.warnings.push(...(run.warnings ?? []));
        if (run.had_effects) this.hadEffects[slot] = run.id;
        const { hasAllOf } = share;
        share.settle(run.usage);
        [share, used] = [undefined, { model_calls: 0 }];
        const reached = limitReachedIn(run.error);
        if (!reached) return { ...run, status: await this.statusOf(run) };
        if (hasAllOf.includes(reached)) budget.exhaust([reached]);
        if (budget.exhausted) throw budget.exhausted;
      }
    } catch (error) {
      if (!(error instanceof ChainyardError) || error.code === "internal_error" || isServiceFault(error)) throw error;
      // A run that was deleted under way may have made unsafe calls that nobody knows of.
      if (runnable.chain.unsafe && this.drive.plan.allowsEffects)
        this.hadEffects[slot] = this.runs[slot] ?? this.hadEffects[slot];
      const status = error.code === "budget_exceeded" || error.code === "cancelled" ? "cancelled" : "failed";
      return { id: this.runs[slot] ?? undefined, status, error: toRunError(error) };
    } finally {
      share?.settle(used);
    }
  }

  /** What the batch itself cut short says nothing about the chain, so it is no failure and gets no score. */
  private async statusOf({ status }: Run): Promise<string> {
    if (status === "succeeded") return status;
    return status === "cancelled" && (await this.drive.isStopping()) ? "cancelled" : "failed";
  }

  /** A retry replays the run that made unsafe calls. It does not reuse the baseline's calls, which may be why it failed. */
  private async replayOf(slot: number, runnable: Runnable, failedBefore: boolean): Promise<RunOrder["replay"]> {
    const id = this.runs[slot] ?? this.hadEffects[slot] ?? (failedBefore ? undefined : this.baseline?.runs[slot]);
    if (!id) return undefined;
    const replay = await this.drive.deps.runService.reuseOf(
      this.drive.batch.namespace,
      id,
      runnable,
      this.row.user_id ?? undefined,
    );
    if (replay || !this.hadEffects[slot]) return replay;
    const message = `The case's run ${id} made unsafe calls and has been deleted since, so a retry might repeat them.`;
    throw new ChainyardError("conflict", message);
  }

  private async start(
    slot: number,
    runnable: Runnable,
    more: Pick<RunOrder, "inputs" | "replay" | "budget">,
  ): Promise<void> {
    const { deps, batch, plan, client, isStopping } = this.drive;
    const { inputs, vars, history } = this.case;
    const withRun = (id: string) => Object.assign([...this.runs], { [slot]: id });
    const order: RunOrder = {
      ...more,
      namespace: batch.namespace,
      chain: "",
      tokens: tokensOf(batch),
      response_mode: "background",
      vars,
      history: history && [["", exchangesOf(history)]],
      user: this.row.user_id ?? undefined,
      metadata: plan.metadata,
      key: { id: plan.keyId, scopes: [] },
      batch: {
        id: batch.id,
        runnable,
        facts: {
          defaultModel: slot === 0 ? plan.model : undefined,
          refusesEffects: !plan.allowsEffects || undefined,
          hasStrictBudget: more.budget && true,
          evaluatedCase: plan.scorers.length > 0 ? { inputs } : undefined,
        },
        link: (id) => linkRun(batch, this.row, id, toJson(withRun(id))),
      },
    };
    try {
      const { id } = (await deps.runService.start(order, client)).run;
      this.runs[slot] = id;
      this.row.last_run_id = id;
    } catch (error) {
      if (!hasCode(error, "conflict")) throw error;
      if (!(await isStopping())) throw new Postponed("the next pass");
      throw new ChainyardError("cancelled", "The batch was stopped first.");
    }
  }

  private async untilRest(id: string): Promise<Run> {
    const { deps, batch, plan, client } = this.drive;
    for (;;) {
      const run = await deps.runService.get(batch.namespace, id, { ms: Number.POSITIVE_INFINITY, client });
      if (client.gone) throw new Postponed("the next pass");
      if (run.status !== "waiting" || plan.allowsEffects) return run;
      const row = await deps.runs.whole(id);
      if (row?.status === "waiting") await endFromOutside(deps, row, asksNobody(run.waiting_for?.[0]?.path));
    }
  }
}
