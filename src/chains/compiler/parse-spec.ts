import type { ZodType } from "zod";
import { isObject, pointerTo, type Values } from "../../../schemas/json.js";
import { type ChainType, isChainType, type Specs, specSchemas } from "../../../schemas/spec.js";
import { didYouMean, nearestName } from "../../base/text/suggest.js";
import { faultsOf } from "../../base/text/zod-faults.js";
import type { Findings } from "./findings.js";

export interface Parsed<Type extends ChainType = ChainType> {
  type: Type;
  spec: Specs[Type];
  /** Fields with faults were left out of it, so that the rest can still be checked. */
  partial: boolean;
  /** One of them, or what it was meant to be, has a say in which outputs it gives. */
  hidesOutputs: boolean;
}

const schemas: { [Type in ChainType]: ZodType<Specs[Type]> } = specSchemas;

const outputFields = new Set([
  ...["outputs", "signature", "fallback", "name", "response_headers", "candidates", "strategy"],
  ...["picker", "choices", "tools", "choice_key", "prep_picker_output", "ignore_keys", "emit_io_info"],
]);

/** One chain's own fields, with their defaults. It gives nothing where too much is wrong to go on. */
export function parseSpec(value: unknown, pointer: string, findings: Findings): Parsed | undefined {
  if (!isObject(value)) {
    findings.error(pointer, "invalid_field", 'must be a chain: an object with a "type".');
    return undefined;
  }
  const { type } = value;
  if (!isChainType(type)) {
    const kinds = Object.keys(schemas);
    const hint = (typeof type === "string" && didYouMean(type, kinds)) || ` The kinds are ${kinds.join(", ")}.`;
    const [code, complaint] =
      type === undefined ? ["missing_field", "is required"] : ["invalid_field", "is not a kind of chain"];
    findings.error(pointerTo(pointer, "type"), code, `${complaint}.${hint}`);
    return undefined;
  }
  refuseProto(value, pointer, findings);
  const schema = schemas[type];
  const whole = schema.safeParse(value);
  if (whole.success) return { type, spec: whole.data, partial: false, hidesOutputs: false };

  findings.adopt(faultsOf(schema, value, whole.error, pointer));
  const wrong = new Set(
    whole.error.issues.flatMap((issue) => issue.path[0] ?? (issue.code === "unrecognized_keys" ? issue.keys : [])),
  );
  const rest = schema.safeParse(Object.fromEntries(Object.entries(value).filter(([field]) => !wrong.has(field))));
  const hidesOutputs = [...wrong].some((field) => shapesOutputs(String(field), type));
  return rest.success ? { type, spec: rest.data, partial: true, hidesOutputs } : undefined;
}

function shapesOutputs(field: string, type: ChainType): boolean {
  const fields = Object.keys(specSchemas[type].shape);
  const meant = fields.includes(field) ? field : nearestName(field, fields);
  return meant !== undefined && outputFields.has(meant);
}

/** As the name of an input, an output or a label, `__proto__` would be lost without a word. */
function refuseProto(spec: Values, pointer: string, findings: Findings): void {
  for (const [field, value] of Object.entries(spec)) {
    if (field === "body" || !isObject(value) || !Object.hasOwn(value, "__proto__")) continue;
    findings.error(pointerTo(pointer, field, "__proto__"), "reserved_name", "is a reserved name. Choose another.");
  }
}
