import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const filesWithProperties = readdirSync(import.meta.dirname, { recursive: true })
  .map((file) => join(import.meta.dirname, file))
  .filter((file) => file.endsWith(".test.ts") && readFileSync(file, "utf8").includes("/support/tries.js"));

export default defineConfig({
  test: {
    include: filesWithProperties,
    env: { FUZZ_SCALE: process.env.FUZZ_SCALE ?? "20" },
    testTimeout: 10 * 60_000,
    hookTimeout: 30_000,
  },
});
