import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const manifest = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

test("every pinned dependency has its reason, and no reason outlives its pin", () => {
  const ranges = Object.entries({ ...manifest.dependencies, ...manifest.devDependencies });
  const pinned = ranges.filter(([, range]) => !range.startsWith("^")).map(([name]) => name);
  expect(Object.keys(manifest.whyPinned).sort()).toEqual([...pinned, "overrides"].sort());
});
