import fc from "fast-check";
import { expect, test } from "vitest";
import { atOnce } from "../../src/base/bounded/in-slices.js";
import { LongTexts } from "../../src/chains/engine/long-texts.js";

const unit = fc.constantFrom("a", "b", " ", '"', "\\", "\n", "\0", "é", "😀", "😁", "\ud83d", "\uffff");
const passage = fc
  .tuple(fc.string({ unit, minLength: 1, maxLength: 900, size: "max" }), fc.integer({ min: 1, max: 5 }))
  .map(([text, times]) => text.repeat(times));

test("values made of overlapping passages come back as they were, from the stored texts alone", () => {
  const cuts = fc.array(fc.array(fc.tuple(fc.nat(2), fc.nat(40), fc.boolean()), { maxLength: 5 }), { maxLength: 6 });
  const property = fc.property(fc.tuple(passage, passage, passage), cuts, (passages, recipes) => {
    const [texts, stored] = [new LongTexts(), new LongTexts()];
    for (const recipe of recipes) {
      const parts = recipe.map(([which, skipped]) => passages[which].slice(skipped));
      const value = recipe[0]?.[2] ? { parts } : parts.join("");
      const packed = atOnce(texts.pack(JSON.stringify(value)));
      for (const { text, digest } of texts.textsIn(packed)) stored.add(Buffer.from(text).toString(), true, digest);
      expect(JSON.parse(stored.jsonOf(JSON.parse(JSON.stringify(packed))))).toEqual(value);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
