import type { BinaryOperator, UnaryOperator } from "@marcbachmann/cel-js";
import { isObject, type JsonSchema } from "../../../schemas/json.js";
import { compareNumbers, isNumeric } from "../../../schemas/json-text.js";
import { areEqual } from "../../base/bounded/json-equality.js";
import { eitherSchema } from "../json-schema/combine.js";
import { describeValue } from "../json-schema/json-types.js";
import { divide, minus, plus, remainder, times } from "./arithmetic.js";
import { asBoolean, type Evaluation, fail, memberOf, requireRoom, wrongValue } from "./evaluation.js";
import type { Operation } from "./expression.js";
import { itemsOf, listOf, soleType, typed, wholeIfAllAre } from "./result-schemas.js";

const binary = (gives: Operation["gives"], apply: Operation["apply"]): Operation => ({ arity: [2, 2], gives, apply });

export const operators: Record<BinaryOperator | UnaryOperator, Operation> = {
  "!_": { arity: [1, 1], gives: typed.boolean, apply: (_, value) => !asBoolean(value) },
  "-_": { arity: [1, 1], gives: wholeIfAllAre, apply: (evaluation, value) => minus(evaluation, 0, value) },
  "==": binary(typed.boolean, (evaluation, left, right) => areEqual(left, right, evaluation)),
  "!=": binary(typed.boolean, (evaluation, left, right) => !areEqual(left, right, evaluation)),
  "<": binary(typed.boolean, (evaluation, left, right) => compare(evaluation, left, right) < 0),
  "<=": binary(typed.boolean, (evaluation, left, right) => compare(evaluation, left, right) <= 0),
  ">": binary(typed.boolean, (evaluation, left, right) => compare(evaluation, left, right) > 0),
  ">=": binary(typed.boolean, (evaluation, left, right) => compare(evaluation, left, right) >= 0),
  in: binary(typed.boolean, isIn),
  "+": binary(sumSchema, add),
  "-": binary(wholeIfAllAre, minus),
  "*": binary(wholeIfAllAre, times),
  "/": binary(typed.number, divide),
  "%": binary(wholeIfAllAre, remainder),
};

export function compare(evaluation: Evaluation, left: unknown, right: unknown): number {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  if (typeof left === "boolean" && typeof right === "boolean") return Number(left) - Number(right);
  if (typeof left !== "string" || typeof right !== "string") {
    return fail(() => `${describeValue(left)} cannot be compared with ${describeValue(right)}`);
  }
  evaluation.scan(left.length + right.length);
  return left === right ? 0 : left < right ? -1 : 1;
}

export function isIn(evaluation: Evaluation, wanted: unknown, container: unknown): boolean {
  if (Array.isArray(container)) return container.some((item) => areEqual(wanted, item, evaluation));
  if (!isObject(container)) return wrongValue("a list or an object (for text, use contains)", container);
  if (typeof wanted === "string") evaluation.scan(wanted.length);
  return memberOf(container, wanted) !== undefined;
}

function add(evaluation: Evaluation, left: unknown, right: unknown): unknown {
  if (isNumeric(left) && isNumeric(right)) return plus(evaluation, left, right);
  if (typeof left === "string" && typeof right === "string") {
    requireRoom(left.length + right.length);
    evaluation.scan(left.length + right.length);
    return left + right;
  }
  if (Array.isArray(left) && Array.isArray(right)) {
    evaluation.spend(8 + left.length + right.length);
    return left.concat(right);
  }
  const advice = typeof left === "string" || typeof right === "string" ? "; convert one with string() or double()" : "";
  return fail(() => `${describeValue(right)} cannot be added to ${describeValue(left)}${advice}`);
}

/** `+` converts nothing, so one operand of a known type is enough. */
function sumSchema(left: JsonSchema, right: JsonSchema): JsonSchema {
  const type = soleType(left) ?? soleType(right);
  if (type === "array") return listOf(eitherSchema([itemsOf(left), itemsOf(right)]));
  if (type === "integer" || type === "number") return wholeIfAllAre(left, right);
  return type === "string" ? typed.string : {};
}
