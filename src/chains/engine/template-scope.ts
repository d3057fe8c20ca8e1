import type { Values } from "../../../schemas/json.js";
import type { RunError } from "../../../schemas/run.js";

/** The named steps that have run so far in a pipeline, which adds each as it ends, and in those around it. */
export interface EarlierSteps<Value> {
  named: Map<string, Value>;
  outer: EarlierSteps<Value> | undefined;
}

/** What templates read as `steps`, `inputs` and `error` at some place in a run. */
export interface TemplateScope {
  readonly steps: EarlierSteps<Values> | undefined;
  readonly inputs: Values;
  readonly error: RunError | undefined;
}

export const emptyScope: TemplateScope = { steps: undefined, inputs: {}, error: undefined };

export function findStep<Value>(steps: EarlierSteps<Value> | undefined, name: string): Value | undefined {
  return steps && (steps.named.get(name) ?? findStep(steps.outer, name));
}

export function stepNames(steps: EarlierSteps<unknown> | undefined): string[] {
  return steps ? [...stepNames(steps.outer), ...steps.named.keys()] : [];
}
