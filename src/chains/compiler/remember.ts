import type { Values } from "../../../schemas/json.js";
import { suspendable } from "../../base/bounded/suspension.js";
import type { CompiledKind } from "./chain.js";
import type { CompileContext } from "./compile-context.js";

/** Applies `remember`: its templates read the chain's inputs, overlaid with its outputs. */
export function withRemember(kind: CompiledKind, remember: Values, compiler: CompileContext): CompiledKind {
  compiler.findings.usesState = true;
  const fields = Object.entries(remember).map(([name, value]) => ({
    name,
    template: compiler.data(value, ["remember", name], { available: kind.outputShape }),
  }));
  return {
    ...kind,
    async run(inputs, context) {
      const result = await kind.run(inputs, context);
      const known = { ...inputs, ...result.outputs };
      const render = () => fields.map(({ name, template }) => [name, template.render(known, context) ?? null]);
      const values = Object.fromEntries(await suspendable(render, context.signal));
      context.execution.state.remember(context.position.key, values);
      return result;
    },
  };
}
