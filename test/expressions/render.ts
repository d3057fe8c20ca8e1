import { compileData } from "../../src/chains/expressions/template.js";

export const untyped = () => ({});

export const bindingsOf = (values) => ({
  lookup: (name) => (Object.hasOwn(values, name) ? values[name] : undefined),
  now: () => Date.parse("2025-01-31T02:00:00Z"),
});

export const compile = (expression, schemas = {}) =>
  compileData(`{{ ${expression} }}`, "/output", (name) => schemas[name] ?? {});

export function evaluate(expression, values = {}) {
  const template = compile(expression);
  if (template.faults.length > 0) throw new Error(template.faults[0].message);
  return template.render(bindingsOf(values));
}

export function failureOf(expression, values = {}) {
  try {
    evaluate(expression, values);
  } catch (error) {
    return error;
  }
  throw new Error(`${expression} did not fail`);
}
