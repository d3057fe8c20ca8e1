import type { JsonSchema, Values } from "../../../schemas/json.js";
import { pointerTo } from "../../../schemas/json.js";
import { once } from "../../base/bounded/suspension.js";
import { ChainyardError, type Fault } from "../../base/errors.js";
import { holdsFiles } from "../json-schema/file-type.js";
import { checkSchema, validatorOf } from "../json-schema/user-schema.js";
import type { CompileContext, Schemas } from "./compile-context.js";

/** A chain's `inputs` or `outputs`, each schema checked. */
export function checkDeclared(
  declared: Values | undefined,
  field: "inputs" | "outputs",
  compiler: CompileContext,
): Schemas | undefined {
  if (!declared) return undefined;
  const schemas = new Map<string, JsonSchema>();
  for (const [name, given] of Object.entries(declared)) {
    const { schema, faults } = once(() => checkSchema(given, compiler.at([field, name])));
    compiler.findings.adopt(faults);
    compiler.findings.files.takesFiles ||= holdsFiles(schema);
    if (field === "outputs" || compiler.allowsInputName(name, [field, name])) schemas.set(name, schema);
  }
  return schemas;
}

export function hasDefault(schema: JsonSchema | undefined): boolean {
  return schema !== undefined && "default" in schema;
}

/** Finds where values do not fit their schemas. A value that is absent is not its concern. */
export function mismatchFinder(schemas: Schemas, code: string): (values: Values) => Fault[] {
  const validators = Array.from(schemas, ([name, schema]) => ({ name, validate: validatorOf(schema) }));
  return (values) => {
    const faults: Fault[] = [];
    for (const { name, validate } of validators) {
      const mismatch = Object.hasOwn(values, name) ? validate(values[name]) : undefined;
      if (!mismatch) continue;
      const message = `"${name}${mismatch.path}" ${mismatch.message}.`;
      faults.push({ path: pointerTo("", name) + mismatch.path, code, message });
    }
    return faults;
  };
}

/** Throws unless the values fit their schemas. */
export function guardOf(schemas: Schemas, side: "input" | "output"): (values: Values) => void {
  const code = `invalid_${side}` as const;
  const findMismatches = mismatchFinder(schemas, code);
  return (values) => {
    const [first] = findMismatches(values);
    if (first) throw new ChainyardError(code, `The ${side} ${first.message}`);
  };
}

/** The declared names of these values, with the defaults of those that are absent. */
export function project(values: Values, schemas: Schemas): Values {
  const projected: Values = {};
  for (const [name, schema] of schemas) {
    if (Object.hasOwn(values, name)) projected[name] = values[name];
    else if (hasDefault(schema)) projected[name] = schema.default;
  }
  return projected;
}

/** Those of the values that have one of these names. */
export function pick(values: Values, names: Iterable<string>): Values {
  const picked: Values = {};
  for (const name of names) if (Object.hasOwn(values, name)) picked[name] = values[name];
  return picked;
}
