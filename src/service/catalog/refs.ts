import type { Values } from "../../../schemas/json.js";
import { chainRefSchema } from "../../../schemas/names.js";
import { mapChildren } from "../../../schemas/spec.js";

/** A copy of an unchecked spec with each ref's target replaced. */
export function mapRefs(spec: Values, replace: (ref: string) => string): Values {
  const copy = mapChildren(spec, "", (child) => mapRefs(child, replace));
  const ref = spec.type === "ref" ? chainRefSchema.safeParse(spec.chain).data : undefined;
  return ref === undefined ? copy : { ...copy, chain: replace(ref) };
}

export function refsIn(spec: Values): string[] {
  const refs = new Set<string>();
  mapRefs(spec, (ref) => {
    refs.add(ref);
    return ref;
  });
  return [...refs];
}
