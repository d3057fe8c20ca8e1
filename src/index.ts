import type { CheckResult } from "../schemas/chain.js";
import type { Values } from "../schemas/json.js";
import type { Spec } from "../schemas/spec.js";
import { Chainyard, type ChainyardOptions, type RunOptions, type RunResult } from "./library/chainyard.js";

import type { Cases, EvaluateOptions, Evaluation } from "./library/evaluate.js";

export type { CaseResult } from "../schemas/batch.js";
export type { RunEvent } from "../schemas/event.js";
export type { PendingApproval, Run } from "../schemas/run.js";
export type { Step } from "../schemas/step.js";
export { ChainyardError } from "./base/errors.js";
export type { ModelReply, ModelRequest } from "./connectors/models/model.js";
export type { ModelFunction } from "./library/function-model.js";
export { type LocalFile, loadFile } from "./library/local-files.js";
export type { ChainyardOptions, CheckResult, EvaluateOptions, Evaluation, RunOptions, RunResult, Spec };
export { Chainyard };

/** Checks a spec, with no model call. It gives what `POST /v1/check` gives. */
export function check(spec: unknown, options: ChainyardOptions = {}): Promise<CheckResult> {
  return once(options, (chainyard) => chainyard.check(spec));
}

/** Runs a chain, with no server and no store. A run that fails resolves too, and a spec that fails the check rejects. */
export function run(spec: Spec, inputs?: Values, options: ChainyardOptions & RunOptions = {}): Promise<RunResult> {
  return once(options, (chainyard) => chainyard.run(spec, inputs, options));
}

/** Scores a chain on cases, as a batch does on a server. It uses a temporary store, which is loaded only now. */
export async function evaluate(spec: Spec, cases: Cases, options: EvaluateOptions = {}): Promise<Evaluation> {
  return (await import("./library/evaluate.js")).evaluate(spec, cases, options);
}

async function once<Result>(
  options: ChainyardOptions,
  use: (chainyard: Chainyard) => Promise<Result>,
): Promise<Result> {
  const chainyard = new Chainyard(options);
  try {
    return await use(chainyard);
  } finally {
    await chainyard.close();
  }
}
