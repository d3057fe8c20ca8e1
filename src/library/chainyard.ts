import type { CheckResult } from "../../schemas/chain.js";
import { isObject, type Values } from "../../schemas/json.js";
import { fromJson, toJson } from "../../schemas/json-text.js";
import { parseChainRef } from "../../schemas/names.js";
import type { PendingApproval, Run } from "../../schemas/run.js";
import type { Spec } from "../../schemas/spec.js";
import type { Step } from "../../schemas/step.js";
import { ChainyardError, hasCode } from "../base/errors.js";
import { refsIn } from "../service/catalog/refs.js";
import { readSettings } from "../service/settings/read-settings.js";
import { createLogger } from "../service/telemetry/logger.js";
import { functionModel, type ModelFunction } from "./function-model.js";
import { MemoryRun, type MemoryRunRequest } from "./memory-run.js";
import { openRuntime, type Runtime } from "./runtime.js";

export interface ChainyardOptions {
  /** Stands in for every model, as in a unit test. Left out, the settings say which models there are. */
  model?: ModelFunction;
  /** What `ref` steps may name. */
  chains?: Record<string, Spec>;
  /** The variables that the settings are read from. By default, the process's. */
  env?: Record<string, string | undefined>;
}

export interface RunOptions extends Omit<MemoryRunRequest, "inputs"> {
  /** Answers each approval. Left out, a run that needs one resolves as `waiting`. */
  approve?(approval: PendingApproval): Decision | Promise<Decision>;
}

export type Decision = boolean | { approved: boolean; outputs?: Values };

/** A run as the service gives it, with its trace. */
export type RunResult = Run & { steps: Step[] };

/** Checks and runs chains in this process. It keeps its connections and local models from run to run, until `close`. */
export class Chainyard {
  private readonly runtime: Runtime;
  private readonly named: Map<string, Spec>;
  private readonly added = new Map<string, Promise<unknown>>();

  constructor({ model, chains = {}, env = process.env }: ChainyardOptions = {}) {
    const settings = readSettings(env, process.cwd());
    const log = createLogger({ ...settings, log_level: env.LOG_LEVEL ? settings.log_level : "warn" }, process.stderr);
    this.runtime = openRuntime(settings, log, { models: model && functionModel(model) });
    this.named = new Map(Object.entries(chains));
  }

  /** What `POST /v1/check` gives. */
  async check(spec: unknown): Promise<CheckResult> {
    return this.runtime.catalog.check(await this.withRefsAdded(spec));
  }

  /** A run that fails resolves all the same. It rejects where the spec fails the check, or the inputs do not fit it. */
  async run(spec: Spec, inputs: Values = {}, { approve, vars, ...options }: RunOptions = {}): Promise<RunResult> {
    const { catalog, resources } = this.runtime;
    const runnable = await catalog.runnable(await this.withRefsAdded(spec));
    const request = { ...options, inputs: asJson(inputs, "inputs"), vars: vars && asJson(vars, "vars") };
    const memoryRun = new MemoryRun(runnable, request, resources);
    for (;;) {
      const run = await memoryRun.execute();
      if (!approve || !run.waiting_for) return { ...asJson(run, "run"), steps: memoryRun.steps };
      for (const approval of run.waiting_for) {
        const decision = await approve(approval);
        memoryRun.answer({ ...(typeof decision === "boolean" ? { approved: decision } : decision), id: approval.id });
      }
    }
  }

  close(): Promise<void> {
    return this.runtime.close();
  }

  /** The spec as JSON, once the `chains` that it names are in the catalog. `trail` holds those that lead to it. */
  private async withRefsAdded(given: unknown, trail: string[] = []): Promise<Values> {
    const spec = asJson(isObject(given) ? given : undefined, "spec");
    for (const { name } of refsIn(spec).map(parseChainRef)) {
      if (trail.includes(name))
        throw new ChainyardError("invalid_chain", `The chains refer to each other: ${[...trail, name].join(" → ")}.`);
      if (this.named.has(name) && !this.added.has(name)) this.added.set(name, this.add(name, [...trail, name]));
      await this.added.get(name);
    }
    return spec;
  }

  private async add(name: string, trail: string[]): Promise<void> {
    const spec = await this.withRefsAdded(this.named.get(name), trail);
    await this.runtime.catalog.put(name, spec).catch((error: unknown) => {
      if (!hasCode(error, "invalid_chain")) throw error;
      throw new ChainyardError(error.code, `In chains.${name}: ${error.message}`, error.details);
    });
  }
}

/** A copy as it would be after a trip over HTTP: a date is text, and what is `undefined` is gone. */
function asJson<Value extends object>(value: Value | undefined, name: string): Value {
  if (!isObject(value)) throw new ChainyardError("invalid_request", `The ${name} must be an object.`);
  return fromJson<Value>(toJson(value));
}
