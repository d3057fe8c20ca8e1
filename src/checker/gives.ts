import type { JsonSchema, Values } from "../../schemas/json.js";
import { jsonSize } from "../bounded/json-size.js";
import type { Result } from "../engine/step.js";
import { eitherSchema } from "../json-schema/combine.js";

export interface Give {
  schema: JsonSchema;
  /** Whether every path gives it. */
  always: boolean;
}

/** Names that something makes readable. */
export interface Offer {
  outputs: ReadonlyMap<string, Give>;
  /** It has faults, so what it gives is unknown, and nothing is blamed for reading from it. */
  unknown?: boolean;
}

/** What the checker knows of a chain's result. */
export interface Gives extends Offer {
  main: JsonSchema;
  /** The main output's name, where it is the same on every path. */
  mainName: string | undefined;
  /** It ends in `fail` on every path. */
  never?: boolean;
}

export const anything: JsonSchema = {};
export const aString: JsonSchema = { type: "string" };
export const givesUnknown: Gives = { outputs: new Map(), unknown: true, main: anything, mainName: undefined };
export const givesNothing: Gives = { ...givesUnknown, never: true };

export function offerOf(schemas: Iterable<readonly [string, JsonSchema]>): Offer {
  return { outputs: new Map(Array.from(schemas, ([name, schema]) => [name, { schema, always: true }])) };
}

/** `output`; else a signature's last field; else the only output; else nothing, which stands for all as one object. */
function mainNameAmong(names: string[], lastField?: string): string | undefined {
  if (names.includes("output")) return "output";
  return lastField ?? (names.length === 1 ? names[0] : undefined);
}

export function withMain({ outputs }: Offer, lastField?: string): Gives {
  const mainName = mainNameAmong([...outputs.keys()], lastField);
  const named = mainName === undefined ? undefined : outputs.get(mainName);
  return {
    outputs,
    mainName,
    main: named?.always === false ? anything : (named?.schema ?? small(schemaOf({ outputs }))),
  };
}

/** A chain that always gives these outputs. */
export function gives(schemas: Record<string, JsonSchema>, lastField?: string): Gives {
  return withMain(offerOf(Object.entries(schemas)), lastField);
}

export function resultOf(outputs: Values, mainName: string | undefined): Result {
  return { outputs, main: mainName === undefined ? outputs : (outputs[mainName] ?? null), mainName };
}

/** Lays later outputs over earlier ones, in place. */
export function overlay(earlier: Map<string, Give>, later: Offer): Map<string, Give> {
  for (const [name, give] of later.outputs) {
    const under = give.always ? undefined : earlier.get(name);
    earlier.set(name, under ? { schema: eitherSchema([under.schema, give.schema]), always: under.always } : give);
  }
  return earlier;
}

/** What is given when exactly one of these paths is taken. One that ends in `fail` does not count. */
export function givesEither(paths: Gives[]): Gives {
  const returning = paths.filter((path) => !path.never);
  const [first] = returning;
  if (!first) return givesNothing;
  const byName = new Map<string, Give[]>();
  for (const [name, give] of returning.flatMap((path) => [...path.outputs])) {
    byName.get(name)?.push(give) ?? byName.set(name, [give]);
  }
  const outputs = new Map<string, Give>();
  for (const [name, all] of byName) {
    const always = all.length === returning.length && all.every((give) => give.always);
    outputs.set(name, { schema: eitherSchema(all.map((give) => give.schema)), always });
  }
  return {
    outputs,
    unknown: returning.some((path) => path.unknown),
    main: eitherSchema(returning.map((path) => path.main)),
    mainName: returning.every((path) => path.mainName === first.mainName) ? first.mainName : undefined,
  };
}

/** The outputs as one object. */
export function schemaOf({ outputs }: Offer): JsonSchema {
  const all = [...outputs];
  return {
    type: "object",
    properties: Object.fromEntries(all.map(([name, give]) => [name, give.schema])),
    required: all.filter(([, give]) => give.always).map(([name]) => name),
  };
}

const largestNestedSchema = { characters: 16_384, depth: 48 };

/** Steps that nest each other's outputs could double a schema at each one, so a large one keeps only its type. */
export function small(schema: JsonSchema): JsonSchema {
  if (Number.isFinite(jsonSize(schema, largestNestedSchema))) return schema;
  return schema.type === undefined ? anything : { type: schema.type };
}
