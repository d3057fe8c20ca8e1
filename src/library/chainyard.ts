import type { Logger } from "pino";
import type { CheckResult } from "../../schemas/chain.js";
import { isObject, type Values } from "../../schemas/json.js";
import type { PendingApproval, Run } from "../../schemas/run.js";
import type { Settings } from "../../schemas/settings.js";
import type { Spec } from "../../schemas/spec.js";
import type { Step } from "../../schemas/step.js";
import { untilAborted } from "../base/bounded/until-aborted.js";
import { caseOf } from "../service/datasets/row.js";
import { readSettings } from "../service/settings/read-settings.js";
import { createLogger } from "../service/telemetry/logger.js";
import { functionModel, type ModelFunction } from "./function-model.js";
import { MemoryRun, type MemoryRunRequest } from "./memory-run.js";
import { asJson, NamedChains } from "./named-chains.js";
import { openRuntime, type Runtime } from "./runtime.js";

export interface ChainyardOptions {
  /** Stands in for every model, as in a unit test. Left out, the settings say which models there are. */
  model?: ModelFunction;
  /** What `ref` steps may name. */
  chains?: Record<string, Spec>;
  /** What `examples` may name: cases, each as a row of a data set. */
  datasets?: Record<string, readonly Values[]>;
  /** The variables that the settings are read from. By default, the process's. */
  env?: Record<string, string | undefined>;
}

export interface RunOptions extends Omit<MemoryRunRequest, "inputs"> {
  /** Answers each approval. Left out, a run that needs one resolves as `waiting`. */
  approve?(approval: PendingApproval): Decision | Promise<Decision>;
  /** Gives the user's reply to each question. Left out, a run that asks one resolves as `waiting`. */
  reply?(question: string): string | Promise<string>;
}

export type Decision = boolean | { approved: boolean; outputs?: Values };

/** A run as the service gives it, with its trace, and what its conversation would remember after it. */
export type RunResult = Run & { steps: Step[]; state: Values };

export function settingsOf(env: ChainyardOptions["env"] = process.env): { settings: Settings; log: Logger } {
  const settings = readSettings(env, process.cwd());
  const log_level = env.LOG_LEVEL ? settings.log_level : "warn";
  return { settings, log: createLogger({ ...settings, log_level }, process.stderr) };
}

/** Checks and runs chains in this process. It keeps its connections and local models from run to run, until `close`. */
export class Chainyard {
  private readonly runtime: Runtime;
  private readonly named: NamedChains;

  constructor({ model, chains = {}, datasets = {}, env }: ChainyardOptions = {}) {
    const { settings, log } = settingsOf(env);
    this.runtime = openRuntime(settings, log, { models: model && functionModel(model) });
    for (const [name, rows] of Object.entries(asJson(datasets, "datasets"))) {
      const cases = rows.map((value, at) => caseOf({ value, place: `datasets.${name}[${at}]` }, at + 1));
      this.runtime.datasets.set(name, cases);
    }
    this.named = new NamedChains(chains, (name, spec) => this.runtime.catalog.put(name, spec));
  }

  /** What `POST /v1/check` gives. */
  async check(spec: unknown): Promise<CheckResult> {
    return this.runtime.catalog.check(await this.named.withRefsAdded(spec));
  }

  /** A run that fails resolves all the same. It rejects where the spec fails the check, or the inputs do not fit it. */
  async run(
    spec: Spec,
    inputs: Values = {},
    { approve, reply, vars, ...options }: RunOptions = {},
  ): Promise<RunResult> {
    const { catalog, resources } = this.runtime;
    const runnable = await catalog.runnable(await this.named.withRefsAdded(spec));
    const { signal } = options;
    const request = {
      ...options,
      inputs: isObject(inputs) ? inputs : asJson(inputs, "inputs"),
      vars: vars && asJson(vars, "vars"),
    };
    const memoryRun = await MemoryRun.start(runnable, request, resources);
    for (;;) {
      const run = await memoryRun.execute();
      const answerable = (run.waiting_for ?? []).filter(({ type }) => (type === "ask" ? reply : approve));
      const state = run.status === "succeeded" ? memoryRun.state : (options.state ?? {});
      if (answerable.length === 0) return { ...asJson(run, "run"), steps: memoryRun.steps, state };
      const answering = answerAll(memoryRun, answerable, { approve, reply, signal });
      // The next execution reports the cancellation.
      await (signal ? untilAborted(answering, signal) : answering).catch((error: unknown) => {
        if (!signal?.aborted) throw error;
      });
    }
  }

  close(): Promise<void> {
    return this.runtime.close();
  }
}

async function answerAll(run: MemoryRun, all: PendingApproval[], { approve, reply, signal }: RunOptions) {
  for (const pending of all) {
    signal?.throwIfAborted();
    const given =
      pending.type === "ask" ? { outputs: { output: await reply?.(pending.message) } } : await approve?.(pending);
    run.answer({ ...(typeof given === "boolean" ? { approved: given } : given), id: pending.id });
  }
}
