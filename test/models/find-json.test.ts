import fc from "fast-check";
import { expect, test } from "vitest";
import { findJsonObject } from "../../src/connectors/models/find-json.js";
import { tries } from "../support/tries.js";

test.each([
  ['{"a":1}', { a: 1 }],
  ['Sure!\n```json\n{\n  "a": "} \\" {"\n}\n```\nDone.', { a: '} " {' }],
  ['Fill in {name}, or a lone { like this: {"a":1}', { a: 1 }],
  ['{"a":1} and {"a":2}', { a: 1 }],
  ['{"a": oops} I mean {"a":2}', { a: 2 }],
  ['{"a": [1, {"b": ",]",},\n], }', { a: [1, { b: ",]" }] }],
  ['{"a": "one\r\n\ttwo \\" 🙂"}', { a: 'one\r\n\ttwo " 🙂' }],
  ['{"id": 7300000000000000123,}', { id: 7300000000000000123n }],
  ["nothing to say: {}", {}],
])("finds the object in %j", (text, object) => {
  expect(findJsonObject(text)).toEqual(object);
});

test.each([
  "",
  "no object",
  "[1, 2]",
  '{"a": 1',
  '{"plan": {"a": 1}, "more": "cut',
  '{"a": [,]}',
  '{"a": 1,,}',
  '{"a": [1, 2,',
])("finds none in %j", (text) => expect(findJsonObject(text)).toBeUndefined());

test("any object is found whole in prose, and no part of it is found once it is cut", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.nat(), (object, cut) => {
      const json = JSON.stringify(object);
      expect(findJsonObject(`Here "it is: ${json} }`)).toEqual(JSON.parse(json));
      expect(findJsonObject(json.slice(0, cut % json.length))).toBeUndefined();
    }),
    tries(100),
  );
});

test("a key named __proto__ stays data", () => {
  expect(Object.keys(findJsonObject('{"__proto__": {"a": 1}}') ?? {})).toEqual(["__proto__"]);
});

test("megabytes of nesting or of near misses are refused", () => {
  const deep = `{"a":${"[".repeat(500_000)}${"]".repeat(500_000)}}`;
  for (const text of [deep, '{"'.repeat(1e6), "{ ".repeat(1e6), '{"a"}'.repeat(400_000)]) {
    expect(findJsonObject(text)).toBeUndefined();
  }
});
