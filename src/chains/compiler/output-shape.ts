import type { JsonSchema, Values } from "../../../schemas/json.js";
import { jsonSize } from "../../base/bounded/json-size.js";
import type { Result } from "../engine/step.js";
import { eitherSchema } from "../json-schema/combine.js";

export interface AvailableValue {
  schema: JsonSchema;
  /** Whether every path gives it. */
  always: boolean;
}

/** Names that something makes readable. */
export interface AvailableValues {
  outputs: ReadonlyMap<string, AvailableValue>;
  /** It has faults, so what it gives is unknown, and nothing is blamed for reading from it. */
  unknown?: boolean;
}

/** What the checker knows of a chain's result. */
export interface OutputShape extends AvailableValues {
  main: JsonSchema;
  /** The main output's name, where it is the same on every path. */
  mainName: string | undefined;
  /** The fields that its spec declares beside the main output. */
  otherFields?: string[];
  /** It ends in `fail` on every path. */
  never?: boolean;
}

export const anything: JsonSchema = {};
export const aString: JsonSchema = { type: "string" };
export const unknownShape: OutputShape = { outputs: new Map(), unknown: true, main: anything, mainName: undefined };
export const neverShape: OutputShape = { ...unknownShape, never: true };

export function availableValues(schemas: Iterable<readonly [string, JsonSchema]>): AvailableValues {
  return { outputs: new Map(Array.from(schemas, ([name, schema]) => [name, { schema, always: true }])) };
}

/** `output`; else a signature's last field; else the only output; else nothing, which stands for all as one object. */
function mainNameAmong(names: string[], lastField?: string): string | undefined {
  if (names.includes("output")) return "output";
  return lastField ?? (names.length === 1 ? names[0] : undefined);
}

export function withMain({ outputs }: AvailableValues, lastField?: string): OutputShape {
  const mainName = mainNameAmong([...outputs.keys()], lastField);
  const named = mainName === undefined ? undefined : outputs.get(mainName);
  return {
    outputs,
    mainName,
    main: named?.always === false ? anything : (named?.schema ?? small(schemaOf({ outputs }))),
  };
}

/** The shape of a chain whose spec names its outputs, and so presumably wants them all. */
export function asTyped(shape: OutputShape): OutputShape {
  if (shape.mainName === undefined) return shape;
  return { ...shape, otherFields: [...shape.outputs.keys()].filter((name) => name !== shape.mainName) };
}

/** A chain that always gives these outputs. */
export function shapeOf(schemas: Record<string, JsonSchema>, lastField?: string): OutputShape {
  return withMain(availableValues(Object.entries(schemas)), lastField);
}

export function resultOf(outputs: Values, mainName: string | undefined): Result {
  return { outputs, main: mainName === undefined ? outputs : (outputs[mainName] ?? null), mainName };
}

/** Lays later outputs over earlier ones, in place. */
export function overlay(earlier: Map<string, AvailableValue>, later: AvailableValues): Map<string, AvailableValue> {
  for (const [name, provided] of later.outputs) {
    const under = provided.always ? undefined : earlier.get(name);
    earlier.set(
      name,
      under ? { schema: eitherSchema([under.schema, provided.schema]), always: under.always } : provided,
    );
  }
  return earlier;
}

/** What is given when exactly one of these paths is taken. One that ends in `fail` does not count. */
export function eitherShape(paths: OutputShape[]): OutputShape {
  const returning = paths.filter((path) => !path.never);
  const [first] = returning;
  if (!first) return neverShape;
  const byName = new Map<string, AvailableValue[]>();
  for (const [name, provided] of returning.flatMap((path) => [...path.outputs])) {
    byName.get(name)?.push(provided) ?? byName.set(name, [provided]);
  }
  const outputs = new Map<string, AvailableValue>();
  for (const [name, all] of byName) {
    const always = all.length === returning.length && all.every((provided) => provided.always);
    outputs.set(name, { schema: eitherSchema(all.map((provided) => provided.schema)), always });
  }
  return {
    outputs,
    unknown: returning.some((path) => path.unknown),
    main: eitherSchema(returning.map((path) => path.main)),
    mainName: returning.every((path) => path.mainName === first.mainName) ? first.mainName : undefined,
  };
}

/** The outputs as one object. */
export function schemaOf({ outputs }: AvailableValues): JsonSchema {
  const all = [...outputs];
  return {
    type: "object",
    properties: Object.fromEntries(all.map(([name, provided]) => [name, provided.schema])),
    required: all.filter(([, provided]) => provided.always).map(([name]) => name),
  };
}

const largestNestedSchema = { characters: 16_384, depth: 48 };

/** Steps that nest each other's outputs could double a schema at each one, so a large one keeps only its type. */
export function small(schema: JsonSchema): JsonSchema {
  if (Number.isFinite(jsonSize(schema, largestNestedSchema))) return schema;
  return schema.type === undefined ? anything : { type: schema.type };
}
