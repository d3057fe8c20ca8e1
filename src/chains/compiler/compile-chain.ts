import { isObject } from "../../../schemas/json.js";
import type { CommonSpec } from "../../../schemas/kinds/fields.js";
import { type ChainType, mapChildren, type Specs } from "../../../schemas/spec.js";
import { once, suspendable } from "../../base/bounded/suspension.js";
import { ChainyardError } from "../../base/errors.js";
import { runStep, type StepDefinition } from "../engine/step.js";
import { holdsFiles } from "../json-schema/file-type.js";
import { withAttempts } from "./attempts.js";
import type { Chain, CompiledKind } from "./chain.js";
import { type Compilation, CompileContext } from "./compile-context.js";
import { compileInputs } from "./compile-inputs.js";
import { checkDeclared } from "./declared.js";
import { withDeclaredOutputs } from "./declared-outputs.js";
import { withFanOut } from "./fan-out.js";
import { checkMemory, withDeclaredMemory } from "./memory.js";
import { asTyped, unknownShape } from "./output-shape.js";
import { type Parsed, parseSpec } from "./parse-spec.js";
import { withRemember } from "./remember.js";
import { addRequirements, type RequiredInput, type RequiredInputs } from "./required-inputs.js";
import { type Scope, untyped } from "./scope.js";

/** Each kind: how it is checked and how it runs. */
export type Kinds = { [Type in ChainType]: (spec: Specs[Type], compiler: CompileContext) => CompiledKind };

/** Stands in for a chain with faults, so that the check can go on around it. It is never run. */
export const brokenChain: Chain = {
  name: undefined,
  description: undefined,
  requirements: new Map(),
  outputShape: unknownShape,
  maxModelCalls: 0,
  unsafe: false,
  run: () => Promise.reject(new ChainyardError("invalid_chain", "The chain did not pass its check.")),
};

/**
 * Checks and compiles one chain: its kind's own part, inside the fields that every chain has. A long check is suspended and
 * starts again, so whatever counts or claims something in the findings is done `once`.
 */
export function compileChain(
  value: unknown,
  pointer: string,
  scope: Scope,
  kinds: Kinds,
  compilation: Compilation,
): Chain {
  const outside = new CompileContext(compilation, pointer, scope);
  if (!once(() => countSteps(outside, 1, 1))) return brokenChain;
  const parsed = once(() => parseSpec(value, pointer, compilation.findings));
  if (!parsed) return checkChildrenOnly(value, outside, compilation);
  const spec: CommonSpec = parsed.spec;

  const compiledInputs = compileInputs(spec, outside);
  const keepsInputs = spec.type === "pipeline" || scope.depth === 0;
  const inside: Scope = {
    ...scope,
    typeOf: compiledInputs.typeOf,
    typeOfGiven: keepsInputs ? compiledInputs.typeOf : scope.typeOfGiven,
    thread: once(() => checkMemory(spec, outside)),
  };
  const outputs = checkDeclared(spec.outputs, "outputs", outside);
  const compiler = new CompileContext(compilation, pointer, inside, { inputs: compiledInputs.declared, outputs });

  const { scopeReads } = compilation.findings;
  const readsBefore = once(() => scopeReads.length);
  let kind = compileKind(parsed, compiler, kinds);
  // Its default prompt, which reads `input`, may only be standing in for one with a fault.
  if (parsed.partial) compiler.requirements.delete("input");
  if (parsed.hidesOutputs) kind = { ...kind, outputShape: { ...kind.outputShape, unknown: true } };
  if (kind.fansOut && compiler.hasUnsafeChild) kind = withFanOut(kind, scopeReads.slice(readsBefore));
  for (const [name, schema] of kind.ownsOutputs ? (outputs ?? []) : []) {
    if (holdsFiles(schema)) compiler.error(["outputs", name], "invalid_field", "is a file, which no answer can be.");
  }
  if (outputs && !kind.ownsOutputs) kind = withDeclaredOutputs(kind, outputs, compiler);
  if (outputs || "signature" in spec) kind = { ...kind, outputShape: asTyped(kind.outputShape) };
  kind = withAttempts(kind, spec, compiler);
  if (spec.remember) kind = withRemember(kind, spec.remember, compiler);
  if (spec.memory) kind = withDeclaredMemory(kind, spec.memory, compiler);

  const { requirements, prepare } = compiledInputs.close(
    keepsInputs ? withInputsAsNames(compiler.requirements) : compiler.requirements,
    compiler.typedInputs,
  );
  compilation.findings.noteGiven(kind.outputShape.outputs.keys());
  const { run } = kind;
  const step: StepDefinition = {
    type: spec.type,
    pointer,
    prepare,
    run: keepsInputs ? (inputs, context) => run(inputs, { ...context, scope: { ...context.scope, inputs } }) : run,
  };
  return {
    name: spec.name,
    description: spec.description ?? kind.description,
    requirements,
    outputShape: kind.outputShape,
    maxModelCalls: Math.min(kind.maxModelCalls ?? 0, Number.MAX_SAFE_INTEGER),
    unsafe: compiler.hasUnsafeChild || (kind.unsafe ?? false),
    run: (given, context) => runStep(step, given, context),
  };
}

function compileKind<Type extends ChainType>(
  { type, spec }: Parsed<Type>,
  compiler: CompileContext,
  kinds: Kinds,
): CompiledKind {
  const kind = kinds[type](spec, compiler);
  return { ...kind, run: (inputs, context) => suspendable(() => kind.run(inputs, context), context.signal) };
}

/** Counts steps at this place against the limits on a spec, and says whether it is still within them. */
export function countSteps(
  { findings, environment, scope, pointer }: CompileContext,
  steps: number,
  depth: number,
): boolean {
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

function checkChildrenOnly(value: unknown, { pointer, scope }: CompileContext, compilation: Compilation): Chain {
  if (!isObject(value)) return brokenChain;
  const inside = { ...scope, typeOf: untyped, typeOfGiven: untyped, unknown: true, depth: scope.depth + 1 };
  mapChildren(value, pointer, (child, at) => compilation.compile(child, at, inside));
  return { ...brokenChain, name: typeof value.name === "string" ? value.name : undefined };
}

/** What is read as `inputs.NAME` inside the chain that `inputs` stands for is one of its inputs. */
function withInputsAsNames(requirements: RequiredInputs): RequiredInputs {
  const renamed = Array.from(requirements, ([name, requirement]): [string, RequiredInput] => [
    name.replace(/^inputs\./, ""),
    requirement,
  ]);
  return addRequirements(new Map(), renamed);
}
