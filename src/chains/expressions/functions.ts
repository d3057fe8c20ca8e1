import { isObject, type JsonSchema } from "../../../schemas/json.js";
import { isLargeInteger, isNumeric } from "../../../schemas/json-text.js";
import { countCodePoints } from "../../base/bounded/code-points.js";
import { JsonSet } from "../../base/bounded/json-equality.js";
import { eitherSchema } from "../json-schema/combine.js";
import { type JsonType, jsonTypeOf } from "../json-schema/json-types.js";
import { asNumeric, integerOf, minus, plus } from "./arithmetic.js";
import { asIndex, asList, asNumber, type Evaluation, fail, finite, wrongValue } from "./evaluation.js";
import type { Operation } from "./expression.js";
import { compare } from "./operators.js";
import { itemsOf, listOf, soleType, typed, wholeIfAllAre } from "./result-schemas.js";
import { split, stringFunctions } from "./string-functions.js";
import { timeFunctions } from "./time-functions.js";

/** CEL's names for JSON's types. */
export const typeNames: Record<JsonType, string> = {
  string: "string",
  integer: "int",
  number: "double",
  boolean: "bool",
  null: "null_type",
  array: "list",
  object: "map",
};

const decimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const unary = (gives: Operation["gives"], apply: Operation["apply"]): Operation => ({ arity: [1, 1], gives, apply });
const sameItems = (list: JsonSchema) => listOf(itemsOf(list));

const conversions: Record<string, Operation> = {
  int: unary(typed.integer, (evaluation, value) => {
    if (isLargeInteger(value)) return value;
    const digits = digitsIn(evaluation, value);
    if (digits !== undefined) return integerOf(evaluation, digits);
    const whole = typeof value === "number" ? Math.trunc(value) : toNumber(evaluation, value);
    return Number.isSafeInteger(whole) ? finite(whole) : wrongValue("a whole number, written out in digits", value);
  }),
  double: unary(typed.number, toNumber),
  string: unary(typed.string, (evaluation, value) => evaluation.text(value)),
  bool: unary(typed.boolean, (_, value) => {
    const text = typeof value === "string" || typeof value === "boolean" ? String(value) : "";
    if (/^(1|t|true)$/i.test(text)) return true;
    return /^(0|f|false)$/i.test(text) ? false : wrongValue('"true" or "false"', value);
  }),
  dyn: unary({}, (_, value) => value),
  type: unary(typed.string, (_, value) => typeNames[jsonTypeOf(value)]),
  json: unary(typed.string, (evaluation, value) => evaluation.json(value)),
};

const numberFunctions: Record<string, Operation> = {
  abs: unary(wholeIfAllAre, (evaluation, value) => (asNumeric(value) < 0 ? minus(evaluation, 0, value) : value)),
  floor: unary(typed.integer, (_, value) => (isLargeInteger(value) ? value : finite(Math.floor(asNumber(value))))),
  ceil: unary(typed.integer, (_, value) => (isLargeInteger(value) ? value : finite(Math.ceil(asNumber(value))))),
  round: {
    arity: [1, 2],
    gives: (...schemas) => (schemas.length === 1 ? typed.integer : typed.number),
    apply(_, value, places = 0) {
      const scale = 10 ** asIndex(places);
      if (typeof value === "bigint" || Number.isInteger(value)) return value;
      const number = asNumber(value);
      return finite((Math.sign(number) * Math.round(Math.abs(number) * scale)) / scale);
    },
  },
  min: extreme(-1),
  max: extreme(1),
};

const listFunctions: Record<string, Operation> = {
  size: unary(typed.integer, (evaluation, value) => {
    if (typeof value === "string") return countCodePoints(value, evaluation);
    if (Array.isArray(value)) return value.length;
    return isObject(value) ? evaluation.keysOf(value).length : wrongValue("a string, a list or an object", value);
  }),
  sum: unary(
    (list) => wholeIfAllAre(itemsOf(list)),
    (evaluation, list) => paidList(evaluation, list).reduce((sum, item) => plus(evaluation, sum, item), 0),
  ),
  slice: {
    arity: [2, 3],
    gives: sameItems,
    apply: (evaluation, list, start, end) =>
      paidList(evaluation, asList(list).slice(asIndex(start), end === undefined ? undefined : asIndex(end))),
  },
  flatten: unary(typed.array, (evaluation, value) => {
    const list = paidList(evaluation, value);
    for (const item of list) evaluation.spend(8 * (Array.isArray(item) ? item.length : 1));
    return list.flat();
  }),
  distinct: unary(sameItems, (evaluation, list) => {
    const seen = new JsonSet();
    return paidList(evaluation, list).filter((item) => seen.add(item, evaluation));
  }),
  sort: unary(sameItems, (evaluation, list) =>
    paidList(evaluation, list).toSorted((left, right) => {
      evaluation.spend(3);
      return compare(evaluation, left, right);
    }),
  ),
  reverse: unary(
    (value) => (soleType(value) === "array" ? sameItems(value) : soleType(value) === "string" ? typed.string : {}),
    (evaluation, value) =>
      typeof value === "string"
        ? split(evaluation, value, "", -1).reverse().join("")
        : paidList(evaluation, value).toReversed(),
  ),
};

export const functions: ReadonlyMap<string, Operation> = new Map(
  Object.entries({ ...conversions, ...numberFunctions, ...listFunctions, ...stringFunctions, ...timeFunctions }),
);

function paidList(evaluation: Evaluation, value: unknown): unknown[] {
  const list = asList(value);
  evaluation.spend(8 + list.length);
  return list;
}

/** The digits of a string that holds an integer. */
function digitsIn(evaluation: Evaluation, value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  evaluation.scan(value.length);
  return /^([+-]?\d+)(?:\.0*)?$/.exec(value.trim())?.[1];
}

function toNumber(evaluation: Evaluation, value: unknown): number {
  const digits = digitsIn(evaluation, value);
  if (digits !== undefined) return asNumber(integerOf(evaluation, digits));
  if (isNumeric(value)) return asNumber(value);
  evaluation.spend(12 + (typeof value === "string" ? value.length : 0));
  const text = typeof value === "string" ? value.trim() : "";
  return decimal.test(text) ? finite(Number(text)) : wrongValue("a number, or a string that holds one", value);
}

/** `max(list)` or `max(a, b)`. */
function extreme(sign: 1 | -1): Operation {
  return {
    arity: [1, 2],
    gives: (first, second) => (second ? eitherSchema([first, second]) : itemsOf(first)),
    apply(evaluation, first, second) {
      const list = second === undefined ? paidList(evaluation, first) : [first, second];
      if (list.length === 0) fail(() => "the list is empty");
      return list.reduce((best, item) => (sign * compare(evaluation, item, best) > 0 ? item : best));
    },
  };
}
