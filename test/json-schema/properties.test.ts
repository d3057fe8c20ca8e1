import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { areDisjoint, eitherSchema, fitsWithin } from "../../src/chains/json-schema/combine.js";
import { jsonTypes } from "../../src/chains/json-schema/json-types.js";
import { keywordShapes } from "../../src/chains/json-schema/keywords.js";
import { adoptSchema, checkSchema, validatorOf } from "../../src/chains/json-schema/user-schema.js";
import { tries } from "../support/tries.js";

const samples = [
  null,
  true,
  0,
  1,
  2,
  1.5,
  "",
  "a",
  "ab",
  "😀",
  [],
  [1],
  [1, 1],
  ["a", 1],
  [[1]],
  {},
  { a: 1 },
  { b: "a" },
  { a: "a", b: 2 },
  { a: { a: 1 } },
  { c: [1] },
];
const sample = fc.constantFrom(...samples);
const name = fc.constantFrom("a", "b");
const type = fc.constantFrom(...jsonTypes);

function schemas(levels, pattern = fc.constantFrom("^a", "b$")) {
  if (levels === 0) return fc.oneof(fc.record({ type }), fc.record({ pattern }), fc.constant({}));
  const part = fc.oneof({ weight: 6, arbitrary: schemas(levels - 1, pattern) }, fc.boolean());
  const some = (item) => fc.uniqueArray(item, { minLength: 1, maxLength: 2 });
  const named = (key, item) => fc.dictionary(key, item, { maxKeys: 2, noNullPrototype: true });
  const byShape = {
    ...{ types: fc.oneof(type, some(type)), values: some(sample), any: sample, flag: fc.boolean(), pattern },
    ...{ number: fc.nat(2), count: fc.nat(2), positive: fc.constantFrom(1, 2, 0.5), names: some(name) },
    ...{ schema: part, schemas: some(part), namedSchemas: named(name, part), namedNames: named(name, some(name)) },
  };
  const entries = [...keywordShapes]
    .filter(([keyword, shape]) => byShape[shape] && keyword !== "default")
    .map(([keyword, shape]) => fc.tuple(fc.constant(keyword), byShape[shape]));
  return fc.array(fc.oneof(...entries), { maxLength: 5 }).map(Object.fromEntries);
}

const fitting = (schema) => samples.filter((value) => !validatorOf(schema)(value));

test("the validator agrees with ajv", () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false, allErrors: true, code: { optimize: false } });
  // Its tracking of evaluated properties, which no keyword here needs, throws on some schemas.
  ajv.opts.unevaluated = false;
  const property = fc.property(schemas(2), (written) => {
    const { schema, faults } = checkSchema(written, "");
    expect(faults).toEqual([]);
    const reference = ajv.compile(written);
    expect(fitting(schema)).toEqual(samples.filter((value) => reference(value)));
  });
  fc.assert(property, tries(600));
});

test("what is said of two schemas holds for their values", () => {
  const property = fc.property(schemas(2), schemas(1), (a, other) => {
    for (const b of [other, { ...a, ...other }]) {
      const [ofA, ofB] = [fitting(a), fitting(b)];
      expect(fitting(eitherSchema([a, b]))).toEqual(expect.arrayContaining([...ofA, ...ofB]));
      if (fitsWithin(a, b)) expect(ofB).toEqual(expect.arrayContaining(ofA));
      if (fitsWithin(b, a)) expect(ofA).toEqual(expect.arrayContaining(ofB));
      if (areDisjoint(a, b)) expect(ofA.filter((value) => ofB.includes(value))).toEqual([]);
    }
  });
  fc.assert(property, tries(1000));
});

test("an adopted schema accepts whatever the original did", () => {
  const property = fc.property(schemas(2, fc.constant("^(?=a)")), (written) => {
    const equivalent = JSON.parse(JSON.stringify(written).replaceAll("^(?=a)", "^a"));
    expect(fitting(adoptSchema(written))).toEqual(expect.arrayContaining(fitting(equivalent)));
  });
  fc.assert(property, tries(1000));
});

test("any JSON is checked or adopted without a throw, into a schema that works", () => {
  const key = fc.constantFrom(...keywordShapes.keys(), "$ref", "nullable", "dependencies", "__proto__");
  const { junk } = fc.letrec((tie) => ({
    junk: fc.dictionary(key, fc.oneof({ maxDepth: 2 }, sample, type, fc.constant("#/items"), tie("junk")), {
      maxKeys: 4,
    }),
  }));
  const property = fc.property(junk, (written) => {
    const adopted = adoptSchema(written);
    const { schema, faults } = checkSchema(written, "");
    expect(fitting(schema)).toEqual(faults.length > 0 ? samples : fitting(adopted));
    expect(checkSchema(adopted, "").faults.filter(({ path }) => !path.includes("/default"))).toEqual([]);
  });
  fc.assert(property, tries(1000));
});
