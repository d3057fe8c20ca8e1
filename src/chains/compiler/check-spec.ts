import { isObject } from "../../../schemas/json.js";
import { once } from "../../base/bounded/suspension.js";
import type { Fault } from "../../base/errors.js";
import { rootMemory } from "../engine/history.js";
import { admissionOf } from "./admission.js";
import type { Chain, CheckedChain, Environment } from "./chain.js";
import { compileChain, type Kinds } from "./compile-chain.js";
import type { Compilation } from "./compile-context.js";
import { Findings } from "./findings.js";
import { nearMissOf } from "./near-miss.js";
import { schemaOf } from "./output-shape.js";
import { inputNames, inputSchemaOf, isPlainName, type RequiredInput, type RequiredInputs } from "./required-inputs.js";
import { rootScope } from "./scope.js";

export type Verdict =
  { chain: CheckedChain; errors?: undefined } | { chain?: undefined; errors: Fault[]; warnings: Fault[] };

/** Checks a whole spec, with no I/O, and compiles it if nothing is wrong. */
export function checkSpec(spec: unknown, kinds: Kinds, environment: Environment): Verdict {
  const findings = once(() => new Findings());
  findings.readHistory("", isObject(spec) && spec.memory !== undefined ? 0 : rootMemory.window);
  const compilation: Compilation = {
    environment,
    findings,
    compile: (child, pointer, scope) => once(() => compileChain(child, pointer, scope, kinds, compilation)),
  };
  const chain = compilation.compile(spec, "", rootScope);
  const requirements = publicRequirements(
    chain,
    isObject(spec) && isObject(spec.inputs) ? Object.keys(spec.inputs) : undefined,
    findings,
  );

  const { run_model_calls } = environment.settings.limits;
  if (chain.maxModelCalls > run_model_calls) {
    const complaint = `may make ${chain.maxModelCalls} model calls, but a run ends at limits.run_model_calls (${run_model_calls}).`;
    findings.warn("", "budget_exceeded", complaint);
  }
  const { errors, warnings, size, depth, windows, usesState, files, takesClientTools } = findings;
  if (errors.length > 0) return { errors, warnings };
  const schemas = {
    inputSchema: inputSchemaOf(requirements),
    outputSchema: schemaOf(chain.outputShape),
    inputNames: inputNames(requirements),
  };
  return {
    chain: {
      ...chain,
      ...schemas,
      requirements,
      warnings,
      size,
      depth,
      windows,
      usesState,
      files,
      takesClientTools,
      admit: admissionOf(requirements),
    },
  };
}

/** What a caller may provide. Whatever else is still needed here will never come. */
function publicRequirements(
  { requirements }: Chain,
  declared: string[] | undefined,
  findings: Findings,
): RequiredInputs {
  const offered = new Map<string, RequiredInput>();
  for (const [name, requirement] of requirements) {
    const isUndeclared = declared !== undefined && isPlainName(name) && !declared.includes(name);
    if (isUndeclared) findings.missing(name, requirement.readers, declared);
    else if (requirement.presence !== "always")
      findings.missing(
        name,
        requirement.readers.filter(({ conditional }) => conditional),
        [],
      );
    if (!isUndeclared && requirement.presence !== "hidden") offered.set(name, requirement);
  }
  if (!declared) warnOfNearMisses(offered, findings);
  return offered;
}

const mostCompared = 200;

/** A misspelt name becomes an input, and would otherwise be found only when a run is refused for the lack of it. */
function warnOfNearMisses(inputs: RequiredInputs, findings: Findings): void {
  const byUse = inputNames(inputs)
    .slice(0, mostCompared)
    .map((name) => ({ name, readers: inputs.get(name)?.readers ?? [] }))
    .sort((a, b) => b.readers.length - a.readers.length);
  const earlier = ["input"];
  for (const { name, readers } of byUse) {
    const like = nearMissOf(name, earlier);
    earlier.push(name);
    for (const { pointer, meant = like } of readers) {
      if (meant === undefined) continue;
      const complaint = `reads "${name}", which becomes an input that callers must give. Did you mean "${meant}"? If not, declare it in inputs.`;
      findings.warn(pointer, "suspect_input", complaint);
    }
  }
}
