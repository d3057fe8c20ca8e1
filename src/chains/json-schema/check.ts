import type { JsonSchema } from "../../../schemas/json.js";
import type { Work } from "../../base/bounded/work.js";

/** Most mismatches are discarded by an `anyOf` or a `not`, so one is put into words only when it is reported. */
export interface Mismatch {
  /** The way to the value, innermost key first. */
  trail: (string | number)[];
  explain(): string;
  /** The value is of another type altogether, so this says least about what was meant. */
  wrongType?: boolean;
}

export type Check<Value = unknown> = (value: Value, work: Work) => Mismatch | undefined;

/** Turns a subschema into its check. */
export type CompileCheck = (subschema: unknown) => Check;

export function mismatch(explain: () => string): Mismatch {
  return { trail: [], explain };
}

export function inside(key: string | number, found: Mismatch): Mismatch {
  found.trail.push(key);
  return found;
}

export function everyCheck<Value>(checks: Check<Value>[]): Check<Value> {
  return (value, work) => {
    work.spend(checks.length);
    for (const check of checks) {
      const found = check(value, work);
      if (found) return found;
    }
    return undefined;
  };
}

/** The checks of a pair such as `minItems` and `maxItems`. */
export function countChecks<Value>(
  schema: JsonSchema,
  suffix: "Length" | "Items" | "Properties",
  [one, several]: [string, string],
  countOf: (value: Value, work: Work) => number,
): Check<Value>[] {
  const least = Number(schema[`min${suffix}`] ?? 0);
  const most = Number(schema[`max${suffix}`] ?? Number.POSITIVE_INFINITY);
  if (least === 0 && most === Number.POSITIVE_INFINITY) return [];
  return [
    (value, work) => {
      const count = countOf(value, work);
      if (count >= least && count <= most) return undefined;
      const [side, bound] = count < least ? ["least", least] : ["most", most];
      return mismatch(() => `must have at ${side} ${bound} ${bound === 1 ? one : several}, not ${count}`);
    },
  ];
}
