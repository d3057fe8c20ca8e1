import {
  exactInteger,
  isLargeInteger,
  isNumeric,
  mostDigits,
  type Numeric,
  writtenInteger,
} from "../../../schemas/json-text.js";
import { asNumber, type Evaluation, fail, finite, wrongValue } from "./evaluation.js";

type Calculate = (evaluation: Evaluation, left: unknown, right: unknown) => Numeric;

export const plus = calculation(
  (a, b) => a + b,
  (a, b) => a + b,
);
export const minus = calculation(
  (a, b) => a - b,
  (a, b) => a - b,
);
export const times = calculation(
  (a, b) => a * b,
  (a, b) => a * b,
);
export const remainder = calculation(
  (a, b) => a % asDivisor(b),
  (a, b) => a % asDivisor(b),
);
export const divide = calculation(
  (a, b) => a / asDivisor(b),
  (a, b) => (a % asDivisor(b) === 0n ? a / b : undefined),
);

export const asNumeric = (value: unknown) => (isNumeric(value) ? value : wrongValue("a number", value));

/** Integers give an exact integer wherever there is one. Anything else is floating point, which takes no `bigint`. */
function calculation(
  ofNumbers: (left: number, right: number) => number,
  ofIntegers: (left: bigint, right: bigint) => bigint | undefined,
): Calculate {
  return (evaluation, left, right) => {
    if (typeof left === "number" && typeof right === "number" && !isLargeInteger(left) && !isLargeInteger(right)) {
      const result = finite(ofNumbers(left, right));
      if (Math.abs(result) <= Number.MAX_SAFE_INTEGER) return result;
    }
    const [first, second] = [writtenInteger(asNumeric(left)), writtenInteger(asNumeric(right))];
    const exact = first === undefined || second === undefined ? undefined : ofIntegers(first, second);
    if (exact === undefined) return finite(ofNumbers(asNumber(left), asNumber(right)));
    evaluation.spend(String(first).length + String(second).length);
    return integerOf(evaluation, String(exact));
  };
}

export function integerOf(evaluation: Evaluation, digits: string): Numeric {
  if (digits.replace(/^[+-]/, "").length > mostDigits) fail(() => `the result has more than ${mostDigits} digits`);
  evaluation.spend(12 + 2 * digits.length);
  const integer = exactInteger(digits);
  return typeof integer === "number" ? finite(integer) : integer;
}

function asDivisor<Value extends Numeric>(value: Value): Value {
  return Number(value) === 0 ? fail(() => "it divides by zero") : value;
}
