import type { Values } from "../../../../schemas/json.js";
import type { OrchestratorSpec } from "../../../../schemas/kinds/orchestrator.js";
import type { CompileContext } from "../../compiler/compile-context.js";
import type { ModelChoice } from "../../engine/call-model.js";
import type { Context } from "../../engine/context.js";

export interface Role {
  model: ModelChoice;
  instructions(inputs: Values, context: Context): string | undefined;
}

/** A role's own model fields lie over the orchestrator's. */
export function checkRole(spec: OrchestratorSpec, name: "planning" | "responding", compiler: CompileContext): Role {
  const role = spec[name] ?? {};
  const own = Object.entries(compiler.model(role, [name])).filter(([, value]) => value !== undefined);
  const instructions =
    role.instructions === undefined ? undefined : compiler.text(role.instructions, [name, "instructions"]);
  return {
    model: { ...compiler.model(spec), ...Object.fromEntries(own) },
    instructions: (inputs, context) => instructions?.render(inputs, context),
  };
}
