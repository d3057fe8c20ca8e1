import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { referencePages } from "../../scripts/reference-pages.mjs";

test.each(Object.entries(referencePages()))("docs/reference/%s is what the schemas say", (name, text) => {
  const page = readFileSync(new URL(`../../docs/reference/${name}`, import.meta.url), "utf8");
  expect(page, "It is stale: run npm run generate").toBe(text);
});
