import { isObject } from "../../schemas/json.js";
import type { CommonSpec } from "../../schemas/kinds/fields.js";
import { type ChainType, mapChildren, type Specs } from "../../schemas/spec.js";
import { runStep, type StepDefinition } from "../engine/step.js";
import { ChainyardError } from "../errors.js";
import { withAttempts } from "./attempts.js";
import type { Body, Chain } from "./chain.js";
import { checkDeclared } from "./declared.js";
import { givesUnknown } from "./gives.js";
import { compileIntake } from "./intake.js";
import { checkMemory, withDeclaredMemory } from "./memory.js";
import { addNeeds, type Need, type Needs } from "./needs.js";
import { withDeclaredOutputs } from "./outlet.js";
import { type Parsed, parseSpec } from "./parse-spec.js";
import { type Scope, untyped } from "./scope.js";
import { type Compilation, Site } from "./site.js";

/** Each kind: how it is checked and how it runs. */
export type Kinds = { [Type in ChainType]: (spec: Specs[Type], site: Site) => Body };

/** Stands in for a chain with faults, so that the check can go on around it. It is never run. */
export const brokenChain: Chain = {
  name: undefined,
  description: undefined,
  needs: new Map(),
  gives: givesUnknown,
  maxModelCalls: 0,
  unsafe: false,
  run: () => Promise.reject(new ChainyardError("invalid_chain", "The chain did not pass its check.")),
};

/** Checks and compiles one chain: its kind's own part, inside the fields that every chain has. */
export function compileChain(
  value: unknown,
  pointer: string,
  scope: Scope,
  kinds: Kinds,
  compilation: Compilation,
): Chain {
  const outside = new Site(compilation, pointer, scope);
  if (!countSteps(outside, 1, 1)) return brokenChain;
  const parsed = parseSpec(value, pointer, compilation.findings);
  if (!parsed) return checkChildrenOnly(value, outside, compilation);
  const spec: CommonSpec = parsed.spec;

  const intake = compileIntake(spec, outside);
  const keepsInputs = spec.type === "pipeline" || scope.depth === 0;
  const inside: Scope = {
    ...scope,
    typeOf: intake.typeOf,
    typeOfGiven: keepsInputs ? intake.typeOf : scope.typeOfGiven,
    thread: checkMemory(spec, outside),
  };
  const outputs = checkDeclared(spec.outputs, "outputs", outside);
  const site = new Site(compilation, pointer, inside, { inputs: intake.declared, outputs });

  let body = compileBody(parsed, site, kinds);
  if (parsed.partial) {
    // Its default prompt, which reads `input`, may only be standing in for one with a fault.
    site.needs.delete("input");
    body = { ...body, gives: { ...body.gives, unknown: true } };
  }
  if (outputs && !body.ownsOutputs) body = withDeclaredOutputs(body, outputs, site);
  body = withAttempts(body, spec, site);
  if (spec.memory) body = withDeclaredMemory(body, spec.memory, site);

  const { needs, prepare } = intake.close(keepsInputs ? withInputsAsNames(site.needs) : site.needs, site.typedInputs);
  compilation.findings.noteGiven(body.gives.outputs.keys());
  const { run } = body;
  const step: StepDefinition = {
    type: spec.type,
    pointer,
    prepare,
    run: keepsInputs ? (inputs, context) => run(inputs, { ...context, inputs }) : run,
  };
  return {
    name: spec.name,
    description: spec.description ?? body.description,
    needs,
    gives: body.gives,
    maxModelCalls: Math.min(body.maxModelCalls ?? 0, Number.MAX_SAFE_INTEGER),
    unsafe: site.hasUnsafeChild || (body.unsafe ?? false),
    run: (given, context) => runStep(step, given, context),
  };
}

function compileBody<Type extends ChainType>({ type, spec }: Parsed<Type>, site: Site, kinds: Kinds): Body {
  return kinds[type](spec, site);
}

/** Counts steps at this place against the limits on a spec, and says whether it is still within them. */
export function countSteps({ findings, environment, scope, pointer }: Site, steps: number, depth: number): boolean {
  const { spec_steps, spec_depth } = environment.settings.limits;
  const wasWithin = findings.size <= spec_steps;
  findings.size += steps;
  findings.depth = Math.max(findings.depth, scope.depth + depth);
  if (scope.depth + depth > spec_depth) {
    findings.error(
      pointer,
      "too_large",
      `is nested deeper than limits.spec_depth (${spec_depth}), with refs counted in.`,
    );
    return false;
  }
  if (wasWithin && findings.size > spec_steps) {
    findings.error(
      pointer,
      "too_large",
      `takes the spec past limits.spec_steps (${spec_steps}), with refs counted in.`,
    );
  }
  return findings.size <= spec_steps;
}

function checkChildrenOnly(value: unknown, { pointer, scope }: Site, compilation: Compilation): Chain {
  if (!isObject(value)) return brokenChain;
  const inside = { ...scope, typeOf: untyped, typeOfGiven: untyped, unknown: true, depth: scope.depth + 1 };
  mapChildren(value, pointer, (child, at) => compilation.compile(child, at, inside));
  return { ...brokenChain, name: typeof value.name === "string" ? value.name : undefined };
}

/** What is read as `inputs.NAME` inside the chain that `inputs` stands for is one of its inputs. */
function withInputsAsNames(needs: Needs): Needs {
  const renamed = Array.from(needs, ([name, need]): [string, Need] => [name.replace(/^inputs\./, ""), need]);
  return addNeeds(new Map(), renamed);
}
