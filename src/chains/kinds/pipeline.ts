import type { Values } from "../../../schemas/json.js";
import type { PipelineSpec } from "../../../schemas/kinds/flow.js";
import type { Chain, CompiledKind } from "../compiler/chain.js";
import type { CompileContext } from "../compiler/compile-context.js";
import {
  type AvailableValue,
  neverShape,
  type OutputShape,
  overlay,
  resultOf,
  unknownShape,
} from "../compiler/output-shape.js";
import { supply } from "../compiler/required-inputs.js";
import { enter } from "../engine/context.js";
import { withoutMemory } from "../engine/history.js";

/** Steps in order. Each sees the inputs overlaid with all earlier outputs, and the last main output as `input`. */
export function pipeline(spec: PipelineSpec, compiler: CompileContext): CompiledKind {
  const steps = checkSteps(spec, compiler);
  warnOfUnreadFields(steps, compiler);
  const last = steps.at(-1);
  return {
    outputShape: steps.some((step) => step.outputShape.never) ? neverShape : (last?.outputShape ?? unknownShape),
    maxModelCalls: steps.reduce((calls, step) => calls + step.maxModelCalls, 0),
    passesMain: true,
    async run(inputs, context) {
      const values = { ...inputs };
      const history = spec.memory ? context.history : withoutMemory(context.history);
      const earlier = { named: new Map<string, Values>(), outer: context.scope.steps };
      const scope = { ...context.scope, steps: earlier };
      let result = resultOf(inputs, undefined);
      for (const [index, step] of steps.entries()) {
        const streamsAnswer = context.streamsAnswer && step === last;
        result = await step.run(values, enter(context, step.name ?? index, index, { streamsAnswer, history, scope }));
        Object.assign(values, result.outputs).input = result.main;
        if (step.name !== undefined) earlier.named.set(step.name, result.outputs);
      }
      return result;
    },
  };
}

function checkSteps(spec: PipelineSpec, compiler: CompileContext): Chain[] {
  compiler.distinctNames(spec.steps, "steps");
  const available = { outputs: new Map<string, AvailableValue>(), unknown: false };
  const earlier = { named: new Map<string, OutputShape>(), outer: compiler.scope.steps };
  return spec.steps.map((child, index) => {
    const step = compiler.child(child, ["steps", index], available, { steps: earlier });
    compiler.require(supply(step.requirements, available));
    if (step.outputShape.never && index + 1 < spec.steps.length) {
      compiler.warn(["steps", index + 1], "unreachable", "never runs, because the step before it always fails.");
    }
    overlay(available.outputs, step.outputShape).set("input", { schema: step.outputShape.main, always: true });
    available.unknown ||= step.outputShape.unknown ?? false;
    if (step.name !== undefined) earlier.named.set(step.name, step.outputShape);
    return step;
  });
}

/** A step with no name, whose fields no later step reads, reaches the next one only through `input`. */
function warnOfUnreadFields(steps: Chain[], compiler: CompileContext): void {
  const readLater = new Set<string>();
  for (const [index, step] of [...steps.entries()].reverse()) {
    const isRead = step.name !== undefined || [...step.outputShape.outputs.keys()].some((name) => readLater.has(name));
    if (!isRead && steps[index + 1]?.requirements.has("input")) compiler.keepsMainOf(step, ["steps", index]);
    for (const name of step.requirements.keys()) readLater.add(name);
  }
}
