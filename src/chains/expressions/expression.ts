import type { JsonSchema } from "../../../schemas/json.js";
import type { Evaluation } from "./evaluation.js";

/** An operator or a function. `a.f(b)` and `f(a, b)` are the same call. */
export interface Operation {
  /** The least and the most arguments, a receiver counted in. */
  arity: readonly [number, number];
  /** What any result fits, given what the arguments fit. It may assume that the call succeeded. */
  gives: JsonSchema | ((...schemas: JsonSchema[]) => JsonSchema);
  apply(evaluation: Evaluation, first: unknown, second: unknown, third: unknown, fourth: unknown): unknown;
}

export const macroNames = ["all", "exists", "exists_one", "filter", "map"] as const;

export interface Macro {
  kind: "macro";
  name: (typeof macroNames)[number];
  range: Expression;
  slot: number;
  /** Which items count. Only `map` may lack it. */
  test?: Expression;
  /** What `map` makes of an item. */
  result?: Expression;
  /** The nodes in `test` and `result`: the steps that one item costs. */
  cost: number;
}

/** A parsed expression, with every function and variable resolved. */
export type Expression =
  | { kind: "literal"; value: string | number | bigint | boolean | null }
  | { kind: "name"; name: string }
  | { kind: "variable"; slot: number }
  | { kind: "member"; container: Expression; key: Expression }
  | { kind: "list"; items: Expression[] }
  | { kind: "object"; entries: [Expression, Expression][] }
  | { kind: "call"; name: string; operation: Operation; operands: Expression[] }
  /** `||` is decided by a true operand, and `&&` by a false one. */
  | { kind: "logic"; decidedBy: boolean; left: Expression; right: Expression }
  | { kind: "conditional"; test: Expression; whenTrue: Expression; whenFalse: Expression }
  | { kind: "has"; options: Expression[] }
  /** The first of the options that is present. */
  | { kind: "optional"; options: Expression[]; otherwise: Expression }
  | { kind: "bind"; slot: number; value: Expression; body: Expression }
  | Macro;

/** The text of a string literal. */
export function literalText(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && typeof expression.value === "string" ? expression.value : undefined;
}

/** Why an expression cannot be compiled, and where in it. The template turns it into a fault. */
export class SyntaxProblem {
  constructor(
    readonly message: string,
    readonly offset: number,
  ) {}
}
