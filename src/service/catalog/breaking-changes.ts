import type { Derived } from "../../../schemas/chain.js";
import { isObject, type JsonSchema, pointerTo } from "../../../schemas/json.js";
import type { Fault } from "../../base/errors.js";
import { describeSchema, fitsWithin } from "../../chains/json-schema/combine.js";

type Fields = Map<string, { schema: JsonSchema; required: boolean }>;

function fieldsOf({ properties, required }: JsonSchema): Fields {
  const isRequired = new Set(Array.isArray(required) ? required : []);
  const entries = Object.entries(isObject(properties) ? properties : {});
  return new Map(
    entries.map(([name, schema]) => [name, { schema: isObject(schema) ? schema : {}, required: isRequired.has(name) }]),
  );
}

/** What would break a caller of one version if it were sent to another. */
export function breakingChanges(from: Derived, to: Derived): Fault[] {
  const faults: Fault[] = [];
  const add = (side: "input" | "output", name: string, code: string, complaint: string) =>
    faults.push({ path: pointerTo(`/${side}s`, name), code, message: `The ${side} "${name}" ${complaint}.` });
  const changed = (before: JsonSchema, after: JsonSchema) => {
    const [was, is] = [describeSchema(before), describeSchema(after)];
    return was === is ? `has other constraints than before` : `was ${was}, and is now ${is}`;
  };

  const inputsBefore = fieldsOf(from.input_schema);
  for (const [name, after] of fieldsOf(to.input_schema)) {
    const before = inputsBefore.get(name);
    if (after.required && !before?.required) add("input", name, "newly_required", "is newly required");
    if (before && !fitsWithin(before.schema, after.schema))
      add("input", name, "changed_type", changed(before.schema, after.schema));
  }

  const outputsAfter = fieldsOf(to.output_schema);
  for (const [name, before] of fieldsOf(from.output_schema)) {
    const after = outputsAfter.get(name);
    if (!after) add("output", name, "lost_output", "is no longer given");
    else if (before.required && !after.required) add("output", name, "lost_output", "is no longer always given");
    else if (!fitsWithin(after.schema, before.schema))
      add("output", name, "changed_type", changed(before.schema, after.schema));
  }
  return faults;
}
