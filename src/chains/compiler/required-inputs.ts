import type { JsonSchema } from "../../../schemas/json.js";
import { sameSchema } from "../json-schema/combine.js";
import { nearMissOf } from "./near-miss.js";
import { type AvailableValues, anything } from "./output-shape.js";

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
  conditional?: boolean;
  /** A name that can be read there, and that it may have meant. */
  meant?: string;
}

export interface RequiredInput {
  presence: Presence;
  schema: JsonSchema;
  readers: Reader[];
}

/** By name. A field of `vars`, `inputs` or `run` is needed under its dotted name, which no input may have. */
export type RequiredInputs = ReadonlyMap<string, RequiredInput>;

export const reservedNames = ["vars", "run", "steps", "inputs", "error"];

export function isPlainName(name: string): boolean {
  return !/^(vars|inputs|run)\./.test(name);
}

function stronger(a: Presence, b: Presence): Presence {
  return presences.indexOf(a) > presences.indexOf(b) ? a : b;
}

function saysNothing(schema: JsonSchema): boolean {
  return Object.keys(schema).length === 0;
}

/** A run that has what the result asks for is never refused for nothing: only a sure reader's schema binds the others. */
function mergedSchema(a: RequiredInput, b: RequiredInput): JsonSchema {
  const sure = [a, b].filter((requirement) => requirement.presence === "always");
  if (sure.length > 0) return sure.find((requirement) => !saysNothing(requirement.schema))?.schema ?? anything;
  return sameSchema(a.schema, b.schema) ? a.schema : anything;
}

/** Adds, in place, the needs of something that runs as well. */
export function addRequirements(
  requirements: Map<string, RequiredInput>,
  more: Iterable<readonly [string, RequiredInput]>,
): Map<string, RequiredInput> {
  for (const [name, requirement] of more) {
    const known = requirements.get(name);
    if (!known) requirements.set(name, { ...requirement, readers: [...requirement.readers] });
    else {
      known.schema = mergedSchema(known, requirement);
      known.presence = stronger(known.presence, requirement.presence);
      for (const reader of requirement.readers) known.readers.push(reader);
    }
  }
  return requirements;
}

/** The needs of something that may not run. */
export function asOptional(requirements: RequiredInputs): RequiredInputs {
  const weaken = (requirement: RequiredInput): RequiredInput =>
    requirement.presence === "always" ? { ...requirement, presence: "sometimes" } : requirement;
  return new Map(Array.from(requirements, ([name, requirement]) => [name, weaken(requirement)]));
}

/** The needs of branches of which one runs. */
export function requiredByEither(branches: RequiredInputs[]): RequiredInputs {
  const requirements = new Map<string, RequiredInput>();
  for (const branch of branches) addRequirements(requirements, asOptional(branch));
  for (const [name, requirement] of requirements) {
    if (branches.every((branch) => branch.get(name)?.presence === "always")) requirement.presence = "always";
  }
  return requirements;
}

/** What is still needed from outside once these names are on offer. */
export function supply(requirements: RequiredInputs, available: AvailableValues): RequiredInputs {
  const left = new Map<string, RequiredInput>();
  for (const [name, requirement] of requirements) {
    const provided = available.outputs.get(name);
    if (provided?.always || (available.unknown && isPlainName(name))) continue;
    const readers = provided && requirement.readers.map(({ pointer }) => ({ pointer, conditional: true }));
    left.set(
      name,
      readers ? { presence: "hidden", schema: anything, readers } : withMeant(name, requirement, available),
    );
  }
  return left;
}

function withMeant(name: string, requirement: RequiredInput, { outputs }: AvailableValues): RequiredInput {
  const meant = nearMissOf(name, outputs.keys());
  return meant ? { ...requirement, readers: requirement.readers.map((reader) => ({ meant, ...reader })) } : requirement;
}

/** The names that a chain takes as inputs. */
export function inputNames(requirements: RequiredInputs, presence?: Presence): string[] {
  const wanted = ([name, requirement]: [string, RequiredInput]) =>
    isPlainName(name) && (!presence || requirement.presence === presence);
  return [...requirements].filter(wanted).map(([name]) => name);
}

/** `input` if the chain takes it; else its only required input that is not among those given. */
export function mainInputOf(
  requirements: RequiredInputs,
  isGiven: (name: string) => boolean = () => false,
): string | undefined {
  if (requirements.has("input")) return "input";
  const open = inputNames(requirements, "always").filter((name) => !isGiven(name));
  return open.length === 1 ? open[0] : undefined;
}

/** The inputs as one object. */
export function inputSchemaOf(requirements: RequiredInputs): JsonSchema {
  const shown = [...requirements].filter(
    ([name, requirement]) => isPlainName(name) && requirement.presence !== "hidden",
  );
  return {
    type: "object",
    properties: Object.fromEntries(shown.map(([name, requirement]) => [name, requirement.schema])),
    required: inputNames(requirements, "always"),
  };
}
