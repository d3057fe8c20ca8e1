import { digestOfValue } from "../../base/digest.js";
import { findStep, stepNames, type TemplateScope } from "../engine/template-scope.js";
import type { CompiledKind } from "./chain.js";

/**
 * Marks the lanes of a kind that runs unsafe children side by side, so that a retry can tell whether they were given
 * the same values as before. `scopeReads` are the paths that its templates read of `steps`, `inputs` and `error`.
 */
export function withFanOut(kind: CompiledKind, scopeReads: readonly (readonly string[])[]): CompiledKind {
  return {
    ...kind,
    run(inputs, context) {
      const { position, scope } = context;
      if (!position.retryScope) return kind.run(inputs, context);
      const { stepKey } = position;
      let known: string | undefined;
      const digest = () => {
        known ??= digestOfValue([stepKey, inputs, scopeReads.map((path) => valueAt(path, scope))]).slice(0, 16);
        return known;
      };
      const fanOut = { stepKey, digest, outer: position.fanOut };
      return kind.run(inputs, { ...context, position: { ...position, fanOut } });
    },
  };
}

function valueAt([name, field]: readonly string[], { steps, inputs, error }: TemplateScope): unknown {
  if (name === "error") return error;
  if (name === "inputs") return field === undefined ? inputs : inputs[field];
  return (field === undefined ? stepNames(steps) : [field]).map((step) => findStep(steps, step));
}
