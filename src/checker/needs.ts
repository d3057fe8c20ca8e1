import type { JsonSchema } from "../../schemas/json.js";
import { sameSchema } from "../json-schema/combine.js";
import { anything, type Offer } from "./gives.js";

/**
 * How much a chain needs a name, in rising order. A `hidden` one is used if it is there, but an earlier step may give
 * it, so it is never inferred as an input. `sometimes` is needed by some branches only.
 */
const presences = ["hidden", "optional", "sometimes", "always"] as const;
export type Presence = (typeof presences)[number];

/** A place in the spec that fails without the name. */
export interface Reader {
  pointer: string;
  /** An earlier step gives the name on some paths only. */
  unlucky?: boolean;
}

export interface Need {
  presence: Presence;
  schema: JsonSchema;
  readers: Reader[];
}

/** By name. A field of `vars` or of `inputs` is needed under its dotted name, which no input may have. */
export type Needs = ReadonlyMap<string, Need>;

export const reservedNames = ["vars", "run", "steps", "inputs", "error"];

export function isPlainName(name: string): boolean {
  return !name.startsWith("vars.") && !name.startsWith("inputs.");
}

function stronger(a: Presence, b: Presence): Presence {
  return presences.indexOf(a) > presences.indexOf(b) ? a : b;
}

function saysNothing(schema: JsonSchema): boolean {
  return Object.keys(schema).length === 0;
}

/** A run that has what the result asks for is never refused for nothing: only a sure reader's schema binds the others. */
function mergedSchema(a: Need, b: Need): JsonSchema {
  const sure = [a, b].filter((need) => need.presence === "always");
  if (sure.length > 0) return sure.find((need) => !saysNothing(need.schema))?.schema ?? anything;
  return sameSchema(a.schema, b.schema) ? a.schema : anything;
}

/** Adds, in place, the needs of something that runs as well. */
export function addNeeds(needs: Map<string, Need>, more: Iterable<readonly [string, Need]>): Map<string, Need> {
  for (const [name, need] of more) {
    const known = needs.get(name);
    if (!known) needs.set(name, { ...need, readers: [...need.readers] });
    else {
      known.schema = mergedSchema(known, need);
      known.presence = stronger(known.presence, need.presence);
      for (const reader of need.readers) known.readers.push(reader);
    }
  }
  return needs;
}

/** The needs of something that may not run. */
export function perhaps(needs: Needs): Needs {
  const weaken = (need: Need): Need => (need.presence === "always" ? { ...need, presence: "sometimes" } : need);
  return new Map(Array.from(needs, ([name, need]) => [name, weaken(need)]));
}

/** The needs of branches of which one runs. */
export function needsEither(branches: Needs[]): Needs {
  const needs = new Map<string, Need>();
  for (const branch of branches) addNeeds(needs, perhaps(branch));
  for (const [name, need] of needs) {
    if (branches.every((branch) => branch.get(name)?.presence === "always")) need.presence = "always";
  }
  return needs;
}

/** What is still needed from outside once these names are on offer. */
export function supply(needs: Needs, offer: Offer): Needs {
  const left = new Map<string, Need>();
  for (const [name, need] of needs) {
    const give = offer.outputs.get(name);
    if (give?.always || (offer.unknown && isPlainName(name))) continue;
    const readers = give && need.readers.map(({ pointer }) => ({ pointer, unlucky: true }));
    left.set(name, readers ? { presence: "hidden", schema: anything, readers } : need);
  }
  return left;
}

/** The names that a chain takes as inputs. */
export function inputNames(needs: Needs, presence?: Presence): string[] {
  const wanted = ([name, need]: [string, Need]) => isPlainName(name) && (!presence || need.presence === presence);
  return [...needs].filter(wanted).map(([name]) => name);
}

/** `input` if the chain takes it; else its only required input that is not among those given. */
export function mainInputOf(needs: Needs, isGiven: (name: string) => boolean = () => false): string | undefined {
  if (needs.has("input")) return "input";
  const open = inputNames(needs, "always").filter((name) => !isGiven(name));
  return open.length === 1 ? open[0] : undefined;
}

/** The inputs as one object. */
export function inputSchemaOf(needs: Needs): JsonSchema {
  const shown = [...needs].filter(([name, need]) => isPlainName(name) && need.presence !== "hidden");
  return {
    type: "object",
    properties: Object.fromEntries(shown.map(([name, need]) => [name, need.schema])),
    required: inputNames(needs, "always"),
  };
}
