import { getLlama, type Llama } from "node-llama-cpp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { grammarOf } from "../../src/connectors/models/local/runtime/json-grammar.js";

let llama: Llama;
beforeAll(async () => {
  llama = await getLlama({ build: "never", skipDownload: true });
});
afterAll(() => llama.dispose());

const integer = { type: "integer" };
const fields = { a: integer, b: integer, c: integer };
const nested = (depth: number) =>
  depth === 0 ? integer : { type: "object", additionalProperties: nested(depth - 1), anyOf: [{}, { title: "other" }] };

test.each([
  [{ type: "object", properties: fields }, [{}, { b: 1 }, { a: 1, c: 2 }], [{ d: 1 }, { a: "1" }]],
  [{ properties: fields, required: ["b"] }, [{ b: 1 }, { a: 1, b: 2, c: 3 }], [{}, { a: 1, c: 2 }]],
  [{ type: "object" }, [{}, { any: [1.5, null, { thing: "é\n" }] }], [[]]],
  [{ type: "object", additionalProperties: false }, [{}], [{ a: 1 }]],
  [{ anyOf: [integer, { type: "string", maxLength: 2 }] }, [-3, "ab"], [null, 1.5, "abc"]],
  [{ type: ["boolean", "null"] }, [true, null], [0]],
  [
    { allOf: [{ properties: { a: integer } }, { properties: { b: {} }, required: ["b"] }] },
    [{ a: 1, b: [] }],
    [{ a: 1 }],
  ],
  [{ enum: ['"\\\n', "退款🙂", { a: 1 }] }, ['"\\\n', "退款🙂", { a: 1 }], ["other"]],
  [{ type: "array", items: integer, maxItems: 1 }, [[], [1]], [[1, 2]]],
  [{ type: "array", minItems: 2, maxItems: 1e6 }, [[1, "2", 3]], [[], [1]]],
  [{ type: "array", prefixItems: [integer, { const: "x" }] }, [[1, "x"]], [[1, 2]]],
  [nested(40), [{ a: {} }], [{ a: 1 }]],
])("llama.cpp takes what a schema allows, and nothing else (%#)", async (schema, allowed, refused) => {
  const grammar = await llama.createGrammar({ grammar: grammarOf((ruleFor) => ruleFor(schema)) });
  // The library's own check of a text against a grammar, which its types leave out.
  const takes = (value: unknown) => Object(grammar)._testText(JSON.stringify(value));
  expect(allowed.filter(takes)).toEqual(allowed);
  expect(refused.filter(takes)).toEqual([]);
});
