import { isObject } from "../../schemas/json.js";
import { rootMemory } from "../engine/context.js";
import type { Fault } from "../errors.js";
import { admissionOf } from "./admission.js";
import type { Chain, CheckedChain, Environment } from "./chain.js";
import { compileChain, type Kinds } from "./compile-chain.js";
import { Findings } from "./findings.js";
import { schemaOf } from "./gives.js";
import { inputNames, inputSchemaOf, isPlainName, type Need, type Needs } from "./needs.js";
import { rootScope } from "./scope.js";
import type { Compilation } from "./site.js";

export type Verdict =
  { chain: CheckedChain; errors?: undefined } | { chain?: undefined; errors: Fault[]; warnings: Fault[] };

/** Checks a whole spec, with no I/O, and compiles it if nothing is wrong. */
export function checkSpec(spec: unknown, kinds: Kinds, environment: Environment): Verdict {
  const findings = new Findings();
  findings.readHistory("", isObject(spec) && spec.memory !== undefined ? 0 : rootMemory.window);
  const compilation: Compilation = {
    environment,
    findings,
    compile: (child, pointer, scope) => compileChain(child, pointer, scope, kinds, compilation),
  };
  const chain = compilation.compile(spec, "", rootScope);
  const needs = publicNeeds(
    chain,
    isObject(spec) && isObject(spec.inputs) ? Object.keys(spec.inputs) : undefined,
    findings,
  );

  const { run_model_calls } = environment.settings.limits;
  if (chain.maxModelCalls > run_model_calls) {
    const complaint = `may make ${chain.maxModelCalls} model calls, but a run ends at limits.run_model_calls (${run_model_calls}).`;
    findings.warn("", "budget_exceeded", complaint);
  }
  const { errors, warnings, size, depth, windows } = findings;
  if (errors.length > 0) return { errors, warnings };
  const schemas = {
    inputSchema: inputSchemaOf(needs),
    outputSchema: schemaOf(chain.gives),
    inputNames: inputNames(needs),
  };
  return { chain: { ...chain, ...schemas, needs, warnings, size, depth, windows, admit: admissionOf(needs) } };
}

/** What a caller may provide. Whatever else is still needed here will never come. */
function publicNeeds({ needs }: Chain, declared: string[] | undefined, findings: Findings): Needs {
  const offered = new Map<string, Need>();
  for (const [name, need] of needs) {
    const isUndeclared = declared !== undefined && isPlainName(name) && !declared.includes(name);
    if (isUndeclared) findings.missing(name, need.readers, declared);
    else if (need.presence !== "always")
      findings.missing(
        name,
        need.readers.filter(({ unlucky }) => unlucky),
        [],
      );
    if (!isUndeclared && need.presence !== "hidden") offered.set(name, need);
  }
  return offered;
}
