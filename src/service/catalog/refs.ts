import { datasetRefSchema } from "../../../schemas/dataset.js";
import { isObject, type Values } from "../../../schemas/json.js";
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

/** A copy of an unchecked spec with each data set of examples at the version that it stands for now, or at none. */
export async function pinDatasets(
  spec: Values,
  resolve: (name: string, version: number | undefined) => Promise<number | undefined>,
): Promise<Values> {
  const pinned = new Map<string, string>();
  const withPins = (one: Values): Values => {
    const copy = mapChildren(one, "", withPins);
    const ref = isObject(one.examples) ? datasetRefSchema.safeParse(one.examples.dataset).data : undefined;
    if (ref === undefined) return copy;
    if (!pinned.has(ref)) pinned.set(ref, ref);
    return { ...copy, examples: Object.assign({}, one.examples, { dataset: pinned.get(ref) }) };
  };
  withPins(spec);
  for (const ref of pinned.keys()) {
    const [name = ref, at] = ref.split("@");
    const version = await resolve(name, at === undefined ? undefined : Number(at));
    pinned.set(ref, version === undefined ? name : `${name}@${version}`);
  }
  return pinned.size > 0 ? withPins(spec) : spec;
}
