import { expect, it } from "vitest";
import { indexTerms, queryTerms } from "../../src/connectors/search/terms.js";

it("keeps the terms that stored indexes were built with", () => {
  expect(indexTerms("The IT team’s Cafés aren't returning ＡＢ-12 (退货单) in Größe XL")).toEqual(
    "it team cafe return ab 12 退 货 单 退货 货单 gross xl".split(" "),
  );
});

it.each(["What is it that they don't have?", "WHAT IS IT?", "这是什么？", "これは何ですか", '* "" ()'])(
  "finds nothing to look for in %s",
  (query) => expect(queryTerms(query)).toEqual([]),
);

it("cuts a question without spaces into its words", () => {
  expect(queryTerms("请问公司的年假有多少天")).toEqual(["公司", "年假", "天"]);
  expect(queryTerms("返品の期限はいつですか")).toEqual(["返品", "期限"]);
});

it("bounds a long query", () => {
  expect(queryTerms(Array.from({ length: 100_000 }, (_, index) => `w${index}`).join(" "))).toHaveLength(128);
});
