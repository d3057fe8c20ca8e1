import type { Values } from "../../schemas/json.js";
import type { CommonSpec } from "../../schemas/kinds/fields.js";
import type { Context } from "../engine/context.js";
import { ChainyardError } from "../errors.js";
import type { TypeOf } from "../expressions/template.js";
import { areDisjoint, describeSchema } from "../json-schema/combine.js";
import { checkDeclared, guardOf, hasDefault, pick } from "./declared.js";
import { anything, offerOf } from "./gives.js";
import { addNeeds, inputNames, isPlainName, type Need, type Needs, supply } from "./needs.js";
import { typesWith } from "./scope.js";
import type { Schemas, Site } from "./site.js";

/** The way in to a chain: `with`, then `inputs`. */
export interface Intake {
  declared: Schemas | undefined;
  /** The types of names inside the chain. */
  typeOf: TypeOf;
  /** Given what the inside needs: what the chain needs from outside, and how it gets from the one to the other. */
  close(needs: Needs, typed: Schemas): { needs: Needs; prepare(given: Values, context: Context): Values };
}

/** `outside` is the chain's place as the enclosing chain sees it, which is where `with` is rendered. */
export function compileIntake(spec: CommonSpec, outside: Site): Intake {
  const declared = checkDeclared(spec.inputs, "inputs", outside);
  const overrides = Object.entries(spec.with ?? {})
    .filter(([name]) => outside.allowsInputName(name, ["with", name]))
    .map(([name, value]) => ({ name, ...outside.data(value, ["with", name], { offer: defaultsOnOffer(declared) }) }));
  const overridden = offerOf(overrides.map(({ name, schema }) => [name, schema]));
  const arriving = typesWith(outside.scope.typeOf, overridden);
  for (const [name, schema] of declared ?? []) {
    if (!areDisjoint(arriving(name), schema)) continue;
    const complaint = `is declared as ${describeSchema(schema)}, but is given ${describeSchema(arriving(name))}.`;
    outside.warn(["inputs", name], "invalid_input", complaint);
  }

  function close(inside: Needs, typed: Schemas): ReturnType<Intake["close"]> {
    const unmet = supply(inside, overridden);
    const passed = declared
      ? supply(declaredNeeds(unmet, declared, outside, overridden.outputs.keys()), overridden)
      : unmet;
    const needs = addNeeds(addNeeds(new Map(), passed), outside.needs);
    const defaults = [...(declared ?? [])].filter(([, schema]) => hasDefault(schema));
    for (const [name] of defaults) {
      const need = needs.get(name);
      if (need) Object.assign(need, { presence: "optional", readers: [] });
    }
    const [taken, required, kept] = [inputNames(needs), inputNames(needs, "always"), inputNames(passed)];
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
    return { needs, prepare };
  }

  const typeOf: TypeOf = (name) => {
    const schema = declared?.get(name);
    return schema && Object.keys(schema).length > 0 ? schema : arriving(name);
  };
  return { declared, typeOf, close };
}

/** A declared default may stand in for what `with` reads, so nothing is known of that name's type there. */
function defaultsOnOffer(declared: Schemas | undefined) {
  const names = [...(declared ?? [])].filter(([, schema]) => hasDefault(schema)).map(([name]) => name);
  return { outputs: new Map(names.map((name) => [name, { schema: anything, always: false }])) };
}

/** Where `inputs` is declared it is all that the chain takes, and a name that nothing provides is an error. */
function declaredNeeds(inside: Needs, declared: Schemas, site: Site, others: Iterable<string>): Needs {
  const known = [...declared.keys(), ...others];
  const needs = new Map<string, Need>();
  for (const [name, need] of inside) {
    if (!isPlainName(name)) needs.set(name, need);
    else if (!declared.has(name)) site.findings.missing(name, need.readers, known);
  }
  for (const [name, schema] of declared) {
    needs.set(name, { presence: "always", schema, readers: [{ pointer: site.at(["inputs", name]) }] });
  }
  return needs;
}
