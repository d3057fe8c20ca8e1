import type { Values } from "../../../schemas/json.js";
import type { CommonSpec } from "../../../schemas/kinds/fields.js";
import { ChainyardError } from "../../base/errors.js";
import type { Context } from "../engine/context.js";
import type { TypeOf } from "../expressions/template.js";
import { areDisjoint, describeSchema } from "../json-schema/combine.js";
import type { CompileContext, Schemas } from "./compile-context.js";
import { checkDeclared, guardOf, hasDefault, pick } from "./declared.js";
import { anything, availableValues } from "./output-shape.js";
import {
  addRequirements,
  inputNames,
  isPlainName,
  type RequiredInput,
  type RequiredInputs,
  supply,
} from "./required-inputs.js";
import { typesWith } from "./scope.js";

/** The way in to a chain: `with`, then `inputs`. */
export interface CompiledInputs {
  declared: Schemas | undefined;
  /** The types of names inside the chain. */
  typeOf: TypeOf;
  /** Given what the inside needs: what the chain needs from outside, and how it gets from the one to the other. */
  close(
    requirements: RequiredInputs,
    typed: Schemas,
  ): { requirements: RequiredInputs; prepare(given: Values, context: Context): Values };
}

/** `outside` is the chain's place as the enclosing chain sees it, which is where `with` is rendered. */
export function compileInputs(spec: CommonSpec, outside: CompileContext): CompiledInputs {
  const declared = checkDeclared(spec.inputs, "inputs", outside);
  const overrides = Object.entries(spec.with ?? {})
    .filter(([name]) => outside.allowsInputName(name, ["with", name]))
    .map(([name, value]) => ({
      name,
      ...outside.data(value, ["with", name], { available: availableDefaults(declared) }),
    }));
  const overridden = availableValues(overrides.map(({ name, schema }) => [name, schema]));
  const arriving = typesWith(outside.scope.typeOf, overridden);
  for (const [name, schema] of declared ?? []) {
    if (!areDisjoint(arriving(name), schema)) continue;
    const complaint = `is declared as ${describeSchema(schema)}, but is given ${describeSchema(arriving(name))}.`;
    outside.warn(["inputs", name], "invalid_input", complaint);
  }

  function close(inside: RequiredInputs, typed: Schemas): ReturnType<CompiledInputs["close"]> {
    const unmet = supply(inside, overridden);
    const passed = declared
      ? supply(declaredRequirements(unmet, declared, outside, overridden.outputs.keys()), overridden)
      : unmet;
    const requirements = addRequirements(addRequirements(new Map(), passed), outside.requirements);
    const defaults = [...(declared ?? [])].filter(([, schema]) => hasDefault(schema));
    for (const [name] of defaults) {
      const requirement = requirements.get(name);
      if (requirement) Object.assign(requirement, { presence: "optional", readers: [] });
    }
    const [taken, required, kept] = [inputNames(requirements), inputNames(requirements, "always"), inputNames(passed)];
    const guards = [declared, typed].flatMap((schemas) => (schemas?.size ? [guardOf(schemas, "input")] : []));

    function prepare(given: Values, context: Context): Values {
      const values = pick(given, taken);
      for (const [name, schema] of defaults) if (!Object.hasOwn(values, name)) values[name] = schema.default;
      for (const name of required) {
        if (!Object.hasOwn(values, name)) throw new ChainyardError("missing_input", `The input "${name}" is missing.`);
      }
      const inputs = overrides.length === 0 ? values : pick(values, kept);
      for (const { name, render } of overrides) inputs[name] = render(values, context);
      for (const guard of guards) guard(inputs);
      return inputs;
    }
    return { requirements, prepare };
  }

  const typeOf: TypeOf = (name) => {
    const schema = declared?.get(name);
    return schema && Object.keys(schema).length > 0 ? schema : arriving(name);
  };
  return { declared, typeOf, close };
}

/** A declared default may stand in for what `with` reads, so nothing is known of that name's type there. */
function availableDefaults(declared: Schemas | undefined) {
  const names = [...(declared ?? [])].filter(([, schema]) => hasDefault(schema)).map(([name]) => name);
  return { outputs: new Map(names.map((name) => [name, { schema: anything, always: false }])) };
}

/** Where `inputs` is declared it is all that the chain takes, and a name that nothing provides is an error. */
function declaredRequirements(
  inside: RequiredInputs,
  declared: Schemas,
  compiler: CompileContext,
  others: Iterable<string>,
): RequiredInputs {
  const known = [...declared.keys(), ...others];
  const requirements = new Map<string, RequiredInput>();
  for (const [name, requirement] of inside) {
    if (!isPlainName(name)) requirements.set(name, requirement);
    else if (!declared.has(name)) compiler.findings.missing(name, requirement.readers, known);
  }
  for (const [name, schema] of declared) {
    requirements.set(name, { presence: "always", schema, readers: [{ pointer: compiler.at(["inputs", name]) }] });
  }
  return requirements;
}
