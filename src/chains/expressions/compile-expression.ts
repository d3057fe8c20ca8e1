import { isObject, type Values } from "../../../schemas/json.js";
import { didYouMean } from "../../base/text/suggest.js";
import { describeValue, quote } from "../json-schema/json-types.js";
import {
  asBoolean,
  asKey,
  type Evaluate,
  type Evaluation,
  EvaluationFailure,
  fail,
  memberOf,
  setField,
  wrongValue,
} from "./evaluation.js";
import type { Expression, Macro } from "./expression.js";

const stepsForAFailure = 1000;
const stepsForAnAllocation = 16;

/** Turns an expression into a closure. Only a macro repeats anything, so only it pays for the nodes that it runs. */
export function compileExpression(expression: Expression): Evaluate {
  switch (expression.kind) {
    case "literal": {
      const { value } = expression;
      return () => value;
    }
    case "name": {
      const { name } = expression;
      return (evaluation) => {
        const value = evaluation.bindings.lookup(name);
        if (value === undefined) throw new EvaluationFailure(() => `${quote(name)} was not given`, name);
        return value;
      };
    }
    case "variable": {
      const { slot } = expression;
      return (evaluation) => evaluation.variables[slot];
    }
    case "member": {
      const [containerOf, keyOf] = [compileExpression(expression.container), compileKey(expression.key)];
      return (evaluation) => {
        const container = containerOf(evaluation);
        const key = keyOf(evaluation);
        const member = memberOf(container, key);
        return member === undefined ? lacks(container, key) : member;
      };
    }
    case "list": {
      const items = expression.items.map(compileExpression);
      return (evaluation) => {
        evaluation.spend(stepsForAnAllocation);
        return items.map((item) => item(evaluation));
      };
    }
    case "object":
      return compileObject(expression.entries);
    case "call": {
      const { apply } = expression.operation;
      const [a, b, c, d] = expression.operands.map(compileExpression);
      return (evaluation) => apply(evaluation, a?.(evaluation), b?.(evaluation), c?.(evaluation), d?.(evaluation));
    }
    case "logic":
      return compileLogic(
        expression.decidedBy,
        compileExpression(expression.left),
        compileExpression(expression.right),
      );
    case "conditional": {
      const test = compileExpression(expression.test);
      const [whenTrue, whenFalse] = [compileExpression(expression.whenTrue), compileExpression(expression.whenFalse)];
      return (evaluation) => (asBoolean(test(evaluation)) ? whenTrue(evaluation) : whenFalse(evaluation));
    }
    case "has": {
      const options = expression.options.map(compileProbe);
      return (evaluation) => options.some((option) => option(evaluation) !== undefined);
    }
    case "optional": {
      const options = expression.options.map(compileProbe);
      const otherwise = compileExpression(expression.otherwise);
      return (evaluation) => {
        for (const option of options) {
          const value = option(evaluation);
          if (value !== undefined) return value;
        }
        return otherwise(evaluation);
      };
    }
    case "bind": {
      const [value, body] = [compileExpression(expression.value), compileExpression(expression.body)];
      return (evaluation) => {
        evaluation.variables[expression.slot] = value(evaluation);
        return body(evaluation);
      };
    }
    case "macro":
      return compileMacro(expression);
  }
}

/** A path that gives undefined, instead of failing, when any part of it is absent. */
function compileProbe(expression: Expression): Evaluate {
  if (expression.kind === "name") return (evaluation) => evaluation.bindings.lookup(expression.name);
  if (expression.kind !== "member") return compileExpression(expression);
  const [container, key] = [compileProbe(expression.container), compileKey(expression.key)];
  return (evaluation) => memberOf(container(evaluation), key(evaluation));
}

/** A computed key is hashed, which costs its length. */
function compileKey(expression: Expression): Evaluate {
  const keyOf = compileExpression(expression);
  if (expression.kind === "literal") return keyOf;
  return (evaluation) => {
    const key = keyOf(evaluation);
    if (typeof key === "string") evaluation.spend(8 + (key.length >> 2));
    return key;
  };
}

function lacks(container: unknown, key: unknown): never {
  return fail(() => {
    const wanted = typeof key === "object" ? describeValue(key) : quote(key);
    if (Array.isArray(container)) return `a list of ${container.length} has no item ${wanted}`;
    if (!isObject(container)) return `${describeValue(container)} has no field ${wanted}`;
    const advice = didYouMean(String(key), Object.keys(container));
    return `the object has no field ${wanted}.${advice || " Test for one that may be absent with has()."}`;
  });
}

function compileObject(written: [Expression, Expression][]): Evaluate {
  const entries = written.map(([key, value]) => [compileKey(key), compileExpression(value)] as const);
  const cost = written.reduce((sum, [key]) => sum + (key.kind === "literal" ? 6 : 150), stepsForAnAllocation);
  return (evaluation) => {
    evaluation.spend(cost);
    const object: Values = {};
    for (const [keyOf, value] of entries) {
      const key = asKey(keyOf(evaluation));
      if (Object.hasOwn(object, key)) fail(() => `the key ${quote(key)} is repeated`);
      setField(object, key, value(evaluation));
    }
    return object;
  };
}

/** A condition's answer, or its failure as a value. Going past a bound is never absorbed. */
function attempt(condition: Evaluate, evaluation: Evaluation): boolean | EvaluationFailure {
  try {
    return asBoolean(condition(evaluation));
  } catch (error) {
    if (!(error instanceof EvaluationFailure)) throw error;
    evaluation.spend(stepsForAFailure);
    return error;
  }
}

function compileLogic(decidedBy: boolean, left: Evaluate, right: Evaluate): Evaluate {
  return (evaluation) => {
    const first = attempt(left, evaluation);
    if (first === decidedBy) return decidedBy;
    if (typeof first === "boolean") return asBoolean(right(evaluation));
    if (attempt(right, evaluation) === decidedBy) return decidedBy;
    throw first;
  };
}

function compileMacro(macro: Macro): Evaluate {
  const { name, slot } = macro;
  const cost = macro.cost + 1;
  const range = compileExpression(macro.range);
  const test = macro.test ? compileExpression(macro.test) : () => true;
  const result = compileExpression(macro.result ?? { kind: "variable", slot });

  const itemsOf = (evaluation: Evaluation): unknown[] => {
    const value = range(evaluation);
    evaluation.spend(stepsForAnAllocation);
    if (Array.isArray(value)) return value;
    return isObject(value) ? evaluation.keysOf(value) : wrongValue(`a list or an object for "${name}"`, value);
  };
  const collect = (evaluation: Evaluation) => {
    const items = itemsOf(evaluation);
    evaluation.spend(items.length * (cost + 1));
    const results: unknown[] = [];
    for (const item of items) {
      evaluation.variables[slot] = item;
      if (asBoolean(test(evaluation))) results.push(result(evaluation));
    }
    return results;
  };
  if (name === "map" || name === "filter") return collect;
  if (name === "exists_one") return (evaluation) => collect(evaluation).length === 1;

  const decidedBy = name === "exists";
  return (evaluation) => {
    let failure: EvaluationFailure | undefined;
    for (const item of itemsOf(evaluation)) {
      evaluation.spend(cost);
      evaluation.variables[slot] = item;
      const answer = attempt(test, evaluation);
      if (answer === decidedBy) return decidedBy;
      if (typeof answer !== "boolean") failure ??= answer;
    }
    if (failure) throw failure;
    return !decidedBy;
  };
}
