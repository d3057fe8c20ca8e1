import { expect, test } from "vitest";
import {
  areDisjoint,
  describeSchema,
  eitherSchema,
  fitsWithin,
  sameSchema,
} from "../../src/chains/json-schema/combine.js";

const [integer, number, string] = [{ type: "integer" }, { type: "number" }, { type: "string" }];
const object = (properties, required = []) => ({ type: "object", properties, required });

test.each([
  [[{ enum: ["a"] }, { enum: ["a"] }], { enum: ["a"] }],
  [[{ enum: ["a"] }, { ...string, minLength: 1 }], string],
  [[integer, number], number],
  [[integer, string], {}],
  [[], {}],
])("either of %j is %j", (schemas, expected) => {
  expect(eitherSchema(schemas)).toEqual(expected);
});

test.each([
  [integer, string, true],
  [integer, number, false],
  [{}, string, false],
  [{ const: 1.5 }, integer, true],
  [{ enum: ["a", "b"] }, { const: "c" }, true],
  [{ enum: [{ a: 1 }] }, { const: { a: 1 } }, false],
])("%j and %j are disjoint: %s", (a, b, expected) => {
  expect([areDisjoint(a, b), areDisjoint(b, a)]).toEqual([expected, expected]);
});

test.each([
  [integer, number],
  [{ enum: ["a"] }, { enum: ["a", "b"] }],
  [
    { ...integer, minimum: 2 },
    { ...integer, exclusiveMinimum: 1 },
  ],
  [{ type: ["string", "null"] }, { anyOf: [string, integer, { type: "null" }] }],
  [
    { type: "array", items: integer },
    { type: "array", items: number },
  ],
  [object({ a: integer, b: string }, ["a", "b"]), object({ a: number }, ["a"])],
  [{ ...object({ a: integer }), additionalProperties: false }, object({ a: integer, b: string })],
])("%j fits within %j, and not the other way", (narrow, wide) => {
  expect([fitsWithin(narrow, wide), fitsWithin(wide, narrow)]).toEqual([true, false]);
});

test("annotations do not count for fitting", () => {
  expect(fitsWithin({ ...string, description: "a" }, { ...string, description: "b", default: "c" })).toBe(true);
});

test("shared structure is compared once", () => {
  const tower = (leaf) => Array.from({ length: 60 }).reduce((below) => object({ a: below, b: below }), leaf);
  expect(sameSchema(tower(integer), tower({ ...integer }))).toBe(true);
  expect(sameSchema(tower(integer), tower(number))).toBe(false);
  expect(fitsWithin(tower(integer), tower(number))).toBe(true);
});

test.each([
  [integer, "integer"],
  [{ type: "array", items: string }, "list of string"],
  [{ ...string, enum: ["a", "b"] }, 'one of "a", "b"'],
  [{ anyOf: [string, { type: "array" }] }, "string or list"],
  [{}, "any value"],
])("%j is described as %s", (schema, phrase) => {
  expect(describeSchema(schema)).toBe(phrase);
});
