import { isObject, type JsonSchema, pointerTo } from "../../../schemas/json.js";
import { isNumeric } from "../../../schemas/json-text.js";
import { JsonSet } from "../../base/bounded/json-equality.js";
import { compute } from "../../base/bounded/suspension.js";
import { OutOfBounds, Work } from "../../base/bounded/work.js";
import { computeElsewhere } from "../../base/threads/compute-elsewhere.js";
import { type Check, everyCheck, type Mismatch, mismatch } from "./check.js";
import { listChecks, objectChecks } from "./container-checks.js";
import { allowsType, describeValue, jsonTypeOf, quote, quoteSome, typePhrases, typesOf } from "./json-types.js";
import { asSchema, constraintsOf, listAt } from "./keywords.js";
import { numberChecks, stringChecks } from "./scalar-checks.js";

/** Gives the first mismatch: a JSON Pointer inside the value, and what is wrong there ("must be ..."). */
export type Validator = (value: unknown) => { path: string; message: string } | undefined;

const stepsForAMismatch = 6;
const onAnotherThread = { module: "src/chains/json-schema/validator.js", name: "validate" };

/** Kept for as long as the schema is, so a subschema that many schemas share is compiled once. */
const compiled = new WeakMap<JsonSchema, Check>();

/** For a checked or derived schema. Nothing is compiled before the first value, and no value is changed. */
export function validatorOf(schema: JsonSchema): Validator {
  return (value) =>
    compute(
      () => validate(schema, value),
      (signal) => computeElsewhere<ReturnType<Validator> | null>(onAnotherThread, [schema, value], signal),
    ) ?? undefined;
}

export function validate(schema: JsonSchema, value: unknown): ReturnType<Validator> {
  try {
    const found = checkOf(schema)(value, new Work(() => value));
    return found && { path: pointerTo("", ...found.trail.reverse()), message: found.explain() };
  } catch (error) {
    if (!(error instanceof OutOfBounds)) throw error;
    return { path: "", message: `cannot be checked against its schema: that ${error.reason}` };
  }
}

function checkOf(subschema: unknown): Check {
  const schema = asSchema(subschema);
  const known = compiled.get(schema);
  if (known) return known;
  const check = compile(schema);
  compiled.set(schema, check);
  return check;
}

function compile(schema: JsonSchema): Check {
  const checks: Check[] = [];
  if (schema.type !== undefined) checks.push(typeCheck(schema));
  if (Object.hasOwn(schema, "const")) checks.push(valuesCheck([schema.const]));
  if (schema.enum) checks.push(valuesCheck(listAt(schema, "enum")));
  const addFor = <Value>(applies: (value: unknown) => value is Value, own: Check<Value>[]) => {
    const check = everyCheck(own);
    if (own.length > 0) checks.push((value, work) => (applies(value) ? check(value, work) : undefined));
  };
  addFor((value) => typeof value === "string", stringChecks(schema));
  addFor(isNumeric, numberChecks(schema));
  addFor(Array.isArray, listChecks(schema, checkOf));
  addFor(isObject, objectChecks(schema, checkOf));
  for (const part of listAt(schema, "allOf")) checks.push(checkOf(part));
  if (schema.anyOf) checks.push(unionCheck(listAt(schema, "anyOf"), false));
  if (schema.oneOf) checks.push(unionCheck(listAt(schema, "oneOf"), true));
  if (schema.not !== undefined) checks.push(notCheck(asSchema(schema.not)));
  if (schema.if !== undefined) {
    const [test, then, otherwise] = [checkOf(schema.if), checkOf(schema.then), checkOf(schema.else)];
    checks.push((value, work) => (test(value, work) ? otherwise : then)(value, work));
  }
  const all = everyCheck(checks);
  return (value, work) => {
    const found = all(value, work);
    work.spend(found ? stepsForAMismatch : 1);
    return found;
  };
}

function typeCheck(schema: JsonSchema): Check {
  const types = typesOf(schema) ?? [];
  return (value) => (allowsType(types, jsonTypeOf(value)) ? undefined : wrongType([schema], value));
}

function wrongType(schemas: readonly unknown[], value: unknown): Mismatch {
  const explain = () => {
    const types = new Set(schemas.flatMap((schema) => typesOf(asSchema(schema)) ?? []));
    return `must be ${[...types].map((type) => typePhrases[type]).join(" or ")}, not ${describeValue(value)}`;
  };
  return { trail: [], explain, wrongType: true };
}

function valuesCheck(values: readonly unknown[]): Check {
  const allowed = new JsonSet();
  for (const value of values) allowed.add(value, new Work());
  return (value, work) => {
    if (allowed.has(value, work)) return undefined;
    return mismatch(() => `must be ${values.length > 1 ? "one of " : ""}${quoteSome(values)}, not ${brief(value)}`);
  };
}

const brief = (value: unknown) => (typeof value === "object" ? describeValue(value) : quote(value));

function notCheck(excluded: JsonSchema): Check {
  const check = checkOf(excluded);
  const message = constraintsOf(excluded).length === 0 ? "is not allowed" : 'must not fit the schema under "not"';
  return (value, work) => (check(value, work) ? undefined : mismatch(() => message));
}

function unionCheck(parts: readonly unknown[], exactlyOne: boolean): Check {
  const checks = parts.map(checkOf);
  const allTyped = parts.every((part) => asSchema(part).type !== undefined);
  return (value, work) => {
    let fitting = 0;
    let near = 0;
    let nearest: Mismatch | undefined;
    for (const check of checks) {
      const found = check(value, work);
      if (!found) {
        if (!exactlyOne) return undefined;
        fitting++;
      } else if (!found.wrongType || found.trail.length > 0) {
        near++;
        nearest ??= found;
      }
    }
    if (fitting === 1) return undefined;
    if (fitting > 1) return mismatch(() => `must fit exactly one of its alternatives, but fits ${fitting}`);
    if (near === 1) return nearest;
    if (near === 0 && allTyped) return wrongType(parts, value);
    return mismatch(() => `must fit one of its ${parts.length} alternatives${forInstance(nearest)}`);
  };
}

function forInstance(found: Mismatch | undefined): string {
  return found ? ` (for one, ${pointerTo("", ...found.trail.toReversed()) || "it"} ${found.explain()})` : "";
}
