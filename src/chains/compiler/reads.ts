import type { JsonSchema, Values } from "../../../schemas/json.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { Context } from "../engine/context.js";
import { findStep, stepNames } from "../engine/template-scope.js";
import type { Bindings, Read, Template, TypeOf } from "../expressions/template.js";
import type { Findings } from "./findings.js";
import { type AvailableValue, anything, aString, schemaOf, small } from "./output-shape.js";
import { addRequirements, type RequiredInput, type RequiredInputs } from "./required-inputs.js";
import type { Scope } from "./scope.js";

/** A template that is tied to its place in a spec. */
export interface Rendering<Value> {
  requirements: RequiredInputs;
  schema: JsonSchema;
  reads(name: string): boolean;
  render(values: Values, context: Context): Value;
}

const fieldsOf: Record<string, string[]> = {
  run: ["id", "user", "conversation_id", "state"],
  error: ["code", "message", "path"],
};

/** Compiles a template, checks what it reads of the reserved names, and gives its other reads as needs. */
export function bindTemplate<Value>(
  compile: (typeOf: TypeOf) => Template<Value>,
  scope: Scope,
  findings: Findings,
): Rendering<Value> {
  // Only the template says which parts of `steps` and `inputs` it reads, so one that reads them is typed again.
  const first = compile(typesFor([], scope));
  const isNested = ({ path }: Read) => path[0] === "steps" || path[0] === "inputs";
  const template = first.reads.some(isNested) ? compile(typesFor(first.reads, scope)) : first;
  findings.adopt(template.faults);
  const requirements = new Map<string, RequiredInput>();
  for (const read of template.reads) addRequirements(requirements, requirementOf(read, scope, findings));
  for (const read of template.reads)
    if (isNested(read) || read.path[0] === "error") findings.scopeReads.push(read.path);
  const readsState = template.reads.some(({ path }) => path[0] === "run" && path[1] === "state");
  findings.usesState ||= readsState;
  const stepsRead = fieldsRead(template.reads, "steps");
  return {
    requirements,
    schema: small(template.schema),
    reads: (name) => requirements.has(name),
    render: (values, context) => template.render(new RunBindings(values, context, stepsRead, readsState)),
  };
}

/** The fields that are read of a name, or nothing where it is read whole. */
function fieldsRead(reads: Read[], name: string): string[] | undefined {
  const fields = reads.filter(({ path }) => path[0] === name).map(({ path }) => path[1]);
  return fields.every((field) => field !== undefined) ? [...new Set(fields)] : undefined;
}

function typesFor(reads: Read[], scope: Scope): TypeOf {
  const objectOf = (fields: string[], typeOf: TypeOf) => {
    const outputs = new Map<string, AvailableValue>(
      fields.map((field) => [field, { schema: typeOf(field), always: false }]),
    );
    return schemaOf({ outputs });
  };
  const typeOfStep = (name: string) => {
    const step = findStep(scope.steps, name);
    return step ? schemaOf(step) : anything;
  };
  return (name) => {
    if (name === "steps") return objectOf(fieldsRead(reads, name) ?? [], typeOfStep);
    if (name === "inputs") return objectOf(fieldsRead(reads, name) ?? [], scope.typeOfGiven ?? (() => anything));
    if (name === "run" || name === "error")
      return objectOf(fieldsOf[name] ?? [], (field) => (field === "state" ? anything : aString));
    return name === "vars" ? anything : scope.typeOf(name);
  };
}

function requirementOf(read: Read, scope: Scope, findings: Findings): [string, RequiredInput][] {
  const { path, pointer, tested } = read;
  const [name = "", field] = path;
  const requirement = (key: string, isTested: boolean): [string, RequiredInput][] => [
    [key, { presence: isTested ? "optional" : "always", schema: anything, readers: isTested ? [] : [{ pointer }] }],
  ];
  const complaint = complaintAbout(read, scope);
  if (complaint) findings.error(pointer, "missing_input", complaint);
  if (complaint || name === "run" || name === "error" || name === "steps") return [];
  if (name === "vars" || name === "inputs")
    return field === undefined ? [] : requirement(`${name}.${field}`, tested >= 2);
  return requirement(name, tested >= 1);
}

function complaintAbout({ path, tested }: Read, scope: Scope): string | undefined {
  const [name, field, output] = path;
  if (name === "__proto__" || (name === "inputs" && field === "__proto__"))
    return 'reads "__proto__", which no input may be called.';
  if (name === "inputs" && !scope.typeOfGiven) return 'reads "inputs" before the chain has any. Read the name itself.';
  if (name === "error" && !scope.inFallback && !scope.unknown && tested === 0) {
    return 'reads "error", which only a fallback has. An output of that name is read as steps.NAME.error.';
  }
  if (field === undefined) return undefined;
  const fields = name === "run" || name === "error" ? fieldsOf[name] : undefined;
  if (fields && !fields.includes(field)) return `reads "${name}.${field}", but ${name} has only ${fields.join(", ")}.`;
  if (name !== "steps" || scope.unknown) return undefined;

  const step = findStep(scope.steps, field);
  if (!step)
    return `reads "steps.${field}", but no earlier step has that name.${didYouMean(field, stepNames(scope.steps))}`;
  if (output === undefined || step.unknown || tested >= 3) return undefined;
  const provided = step.outputs.get(output);
  const read = `steps.${field}.${output}`;
  if (!provided) return `reads "${read}", which that step does not give.${didYouMean(output, step.outputs.keys())}`;
  return provided.always
    ? undefined
    : `reads "${read}", which that step gives on some paths only. Test for it with has(${read}).`;
}

class RunBindings implements Bindings {
  constructor(
    private readonly values: Values,
    private readonly context: Context,
    private readonly stepsRead: string[] | undefined,
    private readonly readsState: boolean,
  ) {}

  lookup(name: string): unknown {
    const { execution, scope } = this.context;
    switch (name) {
      case "vars":
        return execution.facts.vars;
      case "run":
        // A template that shows all of `run` does not get the state, which it never asked for.
        return this.readsState ? { ...execution.facts.run, state: execution.state.found } : execution.facts.run;
      case "inputs":
        return scope.inputs;
      case "error":
        return scope.error;
      case "steps": {
        const steps = (this.stepsRead ?? stepNames(scope.steps)).map((step) => [step, findStep(scope.steps, step)]);
        return Object.fromEntries(steps.filter(([, outputs]) => outputs !== undefined));
      }
      default:
        return Object.hasOwn(this.values, name) ? this.values[name] : undefined;
    }
  }

  now(): number {
    return this.context.execution.facts.startedAt;
  }
}
