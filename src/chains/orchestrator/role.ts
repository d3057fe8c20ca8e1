import type { Values } from "../../../schemas/json.js";
import type { OrchestratorSpec } from "../../../schemas/kinds/orchestrator.js";
import type { Site } from "../../checker/site.js";
import type { ModelChoice } from "../../engine/call-model.js";
import type { Context } from "../../engine/context.js";

export interface Role {
  model: ModelChoice;
  instructions(inputs: Values, context: Context): string | undefined;
}

/** A role's own model fields lie over the orchestrator's. */
export function checkRole(spec: OrchestratorSpec, name: "planning" | "responding", site: Site): Role {
  const role = spec[name] ?? {};
  const own = Object.entries(site.model(role, [name])).filter(([, value]) => value !== undefined);
  const instructions =
    role.instructions === undefined ? undefined : site.text(role.instructions, [name, "instructions"]);
  return {
    model: { ...site.model(spec), ...Object.fromEntries(own) },
    instructions: (inputs, context) => instructions?.render(inputs, context),
  };
}
