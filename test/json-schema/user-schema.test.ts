import { describe, expect, test } from "vitest";
import { adoptSchema, checkSchema, validatorOf } from "../../src/chains/json-schema/user-schema.js";

const [integer, string] = [{ type: "integer" }, { type: "string" }];

function doubling(levels) {
  const $defs = { 0: integer };
  for (let level = 1; level <= levels; level++) {
    $defs[level] = { allOf: [{ $ref: `#/$defs/${level - 1}` }, { $ref: `#/$defs/${level - 1}` }] };
  }
  return { type: "object", properties: { a: { $ref: `#/$defs/${levels}` } }, $defs };
}

describe("checking a schema", () => {
  test.each([
    [
      { $schema: "x", $id: "y", "x-order": 1, ...string, nullable: true, example: "a" },
      { type: ["string", "null"], examples: ["a"] },
    ],
    [{ items: { $ref: "#/definitions/a~1b%20c" }, definitions: { "a/b c": integer } }, { items: integer }],
    [
      { $ref: "#/$defs/n", description: "d", $defs: { n: integer } },
      { ...integer, description: "d" },
    ],
    [
      { $ref: "#/$defs/n", minimum: 1, $defs: { n: integer } },
      { minimum: 1, allOf: [integer] },
    ],
    [
      { items: [integer], additionalItems: false },
      { prefixItems: [integer], items: false },
    ],
    [{ minimum: 0, exclusiveMinimum: true }, { exclusiveMinimum: 0 }],
    [{ dependencies: { a: ["b"] } }, { dependentRequired: { a: ["b"] } }],
    [{ default: { $ref: "data" } }, { default: { $ref: "data" } }],
    [true, {}],
  ])("%j is accepted", (written, schema) => {
    expect(checkSchema(written, "")).toEqual({ schema, faults: [] });
  });

  test.each([
    [{ typ: "string" }, "/typ", 'Did you mean "type"?'],
    [{ items: { type: "int" } }, "/items/type", 'Did you mean "integer"?'],
    ["string", "", '{"type": "string"}'],
    [{ properties: { a: { required: true } } }, "/properties/a/required", "list of property names"],
    [{ properties: { a: { ...integer, default: "x" } } }, "/properties/a/default", "must be an integer"],
    [{ pattern: "(a)\\1" }, "/pattern", "not RE2"],
    [{ $ref: "https://example.com/a.json" }, "/$ref", "nothing is fetched"],
    [{ $ref: "#/$defs/constructor", $defs: {} }, "/$ref", "points to nothing"],
    [{ items: { $ref: "#" } }, "/items/$ref", "cycles"],
    [{ unevaluatedProperties: false }, "/unevaluatedProperties", "subset"],
    [doubling(25), "", "written out"],
  ])("fault %# names its place and cause", (written, path, cause) => {
    expect(checkSchema(written, "/inputs/a")).toEqual({
      schema: {},
      faults: [{ path: `/inputs/a${path}`, code: "invalid_schema", message: expect.stringContaining(cause) }],
    });
  });
});

describe("a third party's schema is only ever loosened", () => {
  test.each([
    [null, {}],
    [{ ...string, pattern: "(?=a)", vendor: 1 }, string],
    [
      { type: "array", items: { $ref: "#" } },
      { type: "array", items: {} },
    ],
    [{ not: { pattern: "(?=a)" } }, {}],
    [{ oneOf: [{ pattern: "(?=a)" }, string] }, { anyOf: [{}, string] }],
    [{ patternProperties: { "(?=a)": {} }, additionalProperties: false }, {}],
    [doubling(25), { type: "object", properties: { a: {} } }],
  ])("case %#", (written, schema) => {
    expect(adoptSchema(written)).toEqual(schema);
  });
});

describe("validating a value", () => {
  test.each([
    [integer, "x", "", 'must be an integer, not the string "x"'],
    [{ enum: ["a", "b"] }, "c", "", 'must be one of "a", "b", not "c"'],
    [{ properties: { "a/b": { items: { minimum: 1 } } } }, { "a/b": [1, 0] }, "/a~1b/1", "must be at least 1, not 0"],
    [{ required: ["constructor"] }, {}, "", 'must have the property "constructor"'],
    [
      JSON.parse('{"properties": {"__proto__": false}}'),
      JSON.parse('{"__proto__": 1}'),
      "/__proto__",
      "is not allowed",
    ],
    [
      { properties: { name: {} }, additionalProperties: false },
      { nme: 1 },
      "/nme",
      'is not a known property; did you mean "name"?',
    ],
    [{ anyOf: [string, { type: "null" }] }, 1, "", "must be a string or null, not the number 1"],
    [{ anyOf: [{ ...string, minLength: 2 }, integer] }, "😀", "", "must have at least 2 characters, not 1"],
    [
      { uniqueItems: true },
      [
        { a: 1, valueOf: 2 },
        { valueOf: 2, a: 1 },
      ],
      "/1",
      "must not repeat an earlier item",
    ],
    [{ format: "date" }, "2025-02-30", "", 'must be a date such as 2025-01-31, not "2025-02-30"'],
  ])("%j refuses %j", (schema, value, path, message) => {
    expect(validatorOf(schema)(value)).toEqual({ path, message });
  });

  test.each([
    [{ multipleOf: 0.01 }, 19.99],
    [{ properties: { constructor: string } }, {}],
    [{ pattern: "^\\u00e9\\p{L}$" }, "éa"],
    [{ format: "date-time" }, "2025-01-31T09:30:00.5+01:00"],
    [{ format: "colour" }, "any"],
  ])("%j accepts %j", (schema, value) => {
    expect(validatorOf(schema)(value)).toBeUndefined();
  });

  test("a long list is checked for repeats and against a long enum", () => {
    const ids = Array.from({ length: 20_000 }, (_, id) => ({ id }));
    expect(validatorOf({ uniqueItems: true, items: { enum: ids } })(ids.toReversed())).toBeUndefined();
  });

  test("a schema that multiplies the work is refused on a large value, even under not", () => {
    const { schema } = checkSchema(doubling(11), "");
    const found = validatorOf({ not: { items: schema } })(Array(10_000).fill({ a: 1 }));
    expect(found.message).toContain("steps of work");
  });
});
