import fc from "fast-check";
import { expect, test } from "vitest";
import { parseSignature } from "../../src/chains/prompts/signature.js";
import { tries } from "../support/tries.js";

test("a signature gives its fields in order, with their types", () => {
  expect(parseSignature(" 问题 ,hint:list[ list[int] ]->sure: bool,\nanswer")).toEqual({
    inputs: [
      { name: "问题" },
      { name: "hint", schema: { type: "array", items: { type: "array", items: { type: "integer" } } } },
    ],
    outputs: [{ name: "sure", schema: { type: "boolean" } }, { name: "answer" }],
  });
});

test.each([
  ["question", /one "->"/],
  ["a -> b -> c", /one "->"/],
  ["a ->", /at least one output/],
  ["a, -> b", /where a field should be/],
  ["a -> my answer", /"my answer" where a field/],
  ["a -> b, b", /"b" twice/],
  ["a -> b: string", /types are str, int/],
  ["a -> b: constructor", /types are str, int/],
  ["a -> b: list[int", /types are str, int/],
])("%j is refused with the reason", (text, reason) => expect(parseSignature(text)).toMatch(reason));

test("any text is either read or refused, and what is read has distinct names", () => {
  const piece = fc.constantFrom("a", "b", "->", ",", ":", " ", "int", "list[", "]", "__proto__", "\n", "é");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const signature = parseSignature(pieces.join(""));
      if (typeof signature === "string") return signature.endsWith(".");
      return (
        new Set(signature.outputs.map(({ name }) => name)).size === signature.outputs.length &&
        signature.outputs.length > 0
      );
    }),
    tries(5000),
  );
});
