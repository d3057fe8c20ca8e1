import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { functions } from "../../src/chains/expressions/functions.js";
import { compileData, compileText } from "../../src/chains/expressions/template.js";
import { tries } from "../support/tries.js";
import { bindingsOf, compile, untyped } from "./render.js";

const fragment = fc.constantFrom(
  ..."{{ }} {{ }} { } ' \" ''' \\ // . .? a 1 ( ) [ ] , : ? + ! has( .map( b' \n \0 \ud800".split(" "),
  " ",
);
const soup = fc.array(fc.oneof(fragment, fragment, fc.string({ maxLength: 3 }))).map((parts) => parts.join(""));

/** Gives the result in a list, or an empty list for an ordinary failure. */
function attempt(template, values) {
  try {
    return template.faults.length > 0 ? [] : [template.render(bindingsOf(values))];
  } catch (error) {
    expect(["expression_failed", "missing_input"]).toContain(error.code);
    return [];
  }
}

test("any string compiles or has faults, and renders or fails cleanly", () => {
  const property = fc.property(
    fc.oneof(
      soup,
      soup.map((text) => `{{${text}}}`),
    ),
    (source) => {
      for (const text of attempt(compileText(source, "", untyped), { a: [1] })) expect(text).toBeTypeOf("string");
    },
  );
  fc.assert(property, tries(3000));
});

test("inserted values are never read as templates", () => {
  const template = compileData(["<{{a}}|{{b}}>", "{{a}}"], "", untyped);
  const property = fc.property(soup, soup, (a, b) => {
    expect(template.render(bindingsOf({ a, b }))).toEqual([`<${a}|${b}>`, a]);
  });
  fc.assert(property, tries(300));
});

test("split and replace agree with JavaScript's", () => {
  const letters = (minLength) =>
    fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength: minLength ? 2 : 8 });
  const template = compile("[a.split(b), a.replace(b, 'x'), a.lastIndexOf(b)]");
  const property = fc.property(letters(0), letters(1), (a, b) => {
    expect(template.render(bindingsOf({ a, b }))).toEqual([a.split(b), a.replaceAll(b, "x"), a.lastIndexOf(b)]);
  });
  fc.assert(property, tries(300));
});

test("a result is JSON and fits the derived schema", () => {
  const integer = { type: "integer" };
  const schemas = {
    n: integer,
    s: { enum: ["12", "b"] },
    xs: { type: "array", items: integer },
    pair: { type: "array", prefixItems: [{ type: "string" }], items: integer },
    o: { type: "object", properties: { a: integer }, additionalProperties: { type: "string" } },
    loose: { items: integer },
  };
  const values = { n: 1e308, s: "12", xs: [2, -1], pair: ["a", 1], o: { a: 1, b: "x" }, loose: { 0: "a" }, x: 0.5 };
  const leaf = fc.constantFrom(...Object.keys(values), "0", "1", "2.5", "'a'", "true", "null", "[]", "absent");
  const forms = ["A + B", "A - B", "A * B", "A / B", "A % B", "-A", "A == B", "A in B", "A || B", "A[B]", "A.a", "A.b"];
  forms.push("[A, B]", "{'a': A}", "{A: B}", "A == 1 ? A : B", "A.?a", "A[?0].orValue(B)", "cel.bind(x, A, B)");
  forms.push("A.map(x, B)", "A.map(x, x)", "A.filter(x, x != B)");
  for (const [name, { arity }] of functions) {
    for (const count of new Set(arity)) forms.push(`${name}(${["A", "B", "1", "1"].slice(0, count)})`);
  }
  const combine = (part) =>
    fc
      .tuple(fc.constantFrom(...forms), part, part)
      .map(([form, A, B]) => form.replace(/\b[AB]\b/g, (hole) => `(${{ A, B }[hole]})`));
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const validators = new Map();
  let results = 0;
  const property = fc.property(fc.oneof(combine(leaf), combine(fc.oneof(leaf, combine(leaf)))), (expression) => {
    const template = compile(expression, schemas);
    if (template.faults[0]?.message.includes("is not a time zone")) return;
    expect(template.faults).toEqual([]);
    for (const result of attempt(template, values)) {
      results++;
      const key = JSON.stringify(template.schema);
      if (!validators.has(key)) validators.set(key, ajv.compile(template.schema));
      expect(JSON.parse(JSON.stringify(result))).toEqual(result);
      expect(validators.get(key)(result), key).toBe(true);
    }
  });
  fc.assert(property, tries(4000));
  expect(results).toBeGreaterThan(600);
});
