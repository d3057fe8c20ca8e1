import fc from "fast-check";
import { expect, it } from "vitest";
import { chunkBlocks } from "../../src/connectors/documents/chunk-blocks.js";
import { tries } from "../support/tries.js";

const heading = (level, text) => ({ kind: "heading", level, text });
const prose = (text, page?) => ({ kind: "paragraph", text, page });
const contents = (blocks, size, overlap = 0) => [...chunkBlocks(blocks, { size, overlap })].map((one) => one.content);

it("starts each chunk with the headings above it, and loses no heading", () => {
  const blocks = [
    heading(1, "Shop"),
    heading(2, "Fees"),
    prose("Ten."),
    heading(2, "Soon"),
    heading(1, "Jobs"),
    prose("None."),
  ];
  expect(contents(blocks, 100)).toEqual(["Shop > Fees\nTen.", "Shop\nSoon", "Jobs\nNone."]);
});

it("cuts between sentences, and repeats the whole ones that fit in the overlap", () => {
  expect(contents([prose("One is 1.5 m. Two here. Three here. Four.")], 25, 12)).toEqual([
    "One is 1.5 m. Two here.",
    "Two here. Three here.",
    "Three here. Four.",
  ]);
  expect(contents([prose("退货期限为三十天。运费由买家承担。")], 12)).toEqual([
    "退货期限为三十天。",
    "运费由买家承担。",
  ]);
});

it("keeps a chunk on one page", () => {
  expect([...chunkBlocks([prose("One.", 1), prose("Two.", 2)], { size: 100, overlap: 20 })]).toEqual([
    { content: "One.", page: 1 },
    { content: "Two.", page: 2 },
  ]);
});

it("keeps rows whole, a few together, without overlap", () => {
  const rows = ["a: 1. | b: 2", "a: 3. | b: 4", "a: 5. | b: 6"].map((text) => ({ kind: "row", text }));
  expect(contents(rows, 100, 50)).toEqual(["a: 1. | b: 2\na: 3. | b: 4", "a: 5. | b: 6"]);
});

it("loses no character, splits none, and never exceeds the size", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "word", " ", ". ", "\n", "。", "😀"), size: "medium" });
  const visible = (texts) => texts.join("").replace(/\s/g, "");
  const property = fc.property(fc.array(text), fc.integer({ min: 10, max: 80 }), (texts, size) => {
    const blocks = texts.map((one) => prose(one));
    expect(visible(contents(blocks, size))).toBe(visible(texts));
    for (const chunk of contents([heading(1, "😀".repeat(30)), ...blocks], size, size >> 1)) {
      expect(chunk.length).toBeLessThanOrEqual(size);
      expect(chunk).not.toMatch(/\p{Surrogate}/u);
    }
  });
  fc.assert(property, tries(100));
});
