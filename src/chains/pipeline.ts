import type { Values } from "../../schemas/json.js";
import type { PipelineSpec } from "../../schemas/kinds/flow.js";
import type { Body, Chain } from "../checker/chain.js";
import { type Give, type Gives, givesNothing, givesUnknown, overlay, resultOf } from "../checker/gives.js";
import { supply } from "../checker/needs.js";
import type { Site } from "../checker/site.js";
import { enter } from "../engine/context.js";

/** Steps in order. Each sees the inputs overlaid with all earlier outputs, and the last main output as `input`. */
export function pipeline(spec: PipelineSpec, site: Site): Body {
  const steps = checkSteps(spec, site);
  const last = steps.at(-1);
  return {
    gives: steps.some((step) => step.gives.never) ? givesNothing : (last?.gives ?? givesUnknown),
    maxModelCalls: steps.reduce((calls, step) => calls + step.maxModelCalls, 0),
    passesMain: true,
    async run(inputs, context) {
      const values = { ...inputs };
      const memory = spec.memory ? context.memory : undefined;
      const earlier = { named: new Map<string, Values>(), outer: context.steps };
      let result = resultOf(inputs, undefined);
      for (const [index, step] of steps.entries()) {
        const speaks = context.speaks && step === last;
        result = await step.run(values, enter(context, step.name ?? index, index, { speaks, memory, steps: earlier }));
        Object.assign(values, result.outputs).input = result.main;
        if (step.name !== undefined) earlier.named.set(step.name, result.outputs);
      }
      return result;
    },
  };
}

function checkSteps(spec: PipelineSpec, site: Site): Chain[] {
  site.distinctNames(spec.steps, "steps");
  const offer = { outputs: new Map<string, Give>(), unknown: false };
  const earlier = { named: new Map<string, Gives>(), outer: site.scope.steps };
  return spec.steps.map((child, index) => {
    const step = site.child(child, ["steps", index], offer, { steps: earlier });
    site.need(supply(step.needs, offer));
    if (step.gives.never && index + 1 < spec.steps.length) {
      site.warn(["steps", index + 1], "unreachable", "never runs, because the step before it always fails.");
    }
    overlay(offer.outputs, step.gives).set("input", { schema: step.gives.main, always: true });
    offer.unknown ||= step.gives.unknown ?? false;
    if (step.name !== undefined) earlier.named.set(step.name, step.gives);
    return step;
  });
}
